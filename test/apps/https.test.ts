import { createServer } from 'node:https';
import { expect, test } from 'vitest';
import { selfSignedCertificate } from '../../src/browser/proxy/certificate.js';
import { begin, listen, nodeApp } from './harness.js';

const certificate = selfSignedCertificate();

test('a self-signed certificate needs `insecure`, and the error names that key', async () => {
  const { port } = await listen((_, response) => response.end(), '127.0.0.1', 0, createServer(certificate));
  const url = `https://localhost:${port}`;
  const error = await begin({ target: { url, ready: '/' } }).failure();
  expect(error.message).toMatch(
    /certificate is not trusted \(self-signed certificate\), and `insecure` is not set/,
  );
  expect(error.fix).toContain('target.insecure: true');
  expect((await begin({ target: { url, insecure: true } }).apps).target.insecure).toBe(true);
});

test('a started app is found to speak HTTPS', async () => {
  const code = `require('https').createServer(${JSON.stringify(certificate)}, (q, r) => r.end()).listen(process.env.PORT, '127.0.0.1')`;
  expect((await begin({ target: nodeApp(code) }).failure()).fix).toContain('target.insecure: true');
  const { target } = await begin({ target: nodeApp(code, { insecure: true }) }).apps;
  expect(target.info.url).toMatch(/^https:\/\/localhost:\d+\/$/);
});

test('https:// for a plain server is named as the fault', async () => {
  const { port } = await listen((_, response) => response.end());
  expect((await begin({ target: { url: `https://localhost:${port}` } }).failure()).fix).toContain('http://');
});
