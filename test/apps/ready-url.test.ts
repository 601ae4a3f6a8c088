import { expect, test } from 'vitest';
import { readyUrl } from '../../src/apps/probe.js';

test.each([
  ['/health', 'http://localhost:3001/shop/health'],
  ['http://localhost:9000/health', 'http://localhost:9000/health'],
  ['http://localhost:{port}/health', 'http://localhost:3001/health'],
])('`ready: %s` asks %s', (ready, asked) => {
  expect(readyUrl('http://localhost:3001/shop/', { ready })).toBe(asked);
});
