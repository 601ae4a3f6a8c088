import { expect, test } from 'vitest';
import { hasRemoteApp, isRemote } from '../../src/jobs/context.js';

const runWith = (urls, remote) => ({
  apps: Object.fromEntries(
    Object.entries(urls).map(([side, url]) => [side, { info: { url, kind: 'external' } }]),
  ),
  scenario: Object.fromEntries(Object.keys(urls).map((side) => [side, { remote }])),
});

test('an app on this machine may be written to', () => {
  expect(hasRemoteApp(runWith({ target: 'http://localhost:3000/' }, false))).toBe(false);
});

test('`remote` on a local address is a tunnel, for forms as for requests', () => {
  expect(hasRemoteApp(runWith({ target: 'http://localhost:3000/' }, true))).toBe(true);
});

test('a remote source keeps forms from being submitted, and leaves the target local', () => {
  const run = runWith({ target: 'http://localhost:3000/', source: 'https://shop.example/' }, true);
  expect([hasRemoteApp(run), isRemote(run, 'target')]).toEqual([true, false]);
});
