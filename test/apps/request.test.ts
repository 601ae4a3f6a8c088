import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { request } from '../../src/http/request.js';
import { freePort, get, listen, textAt } from './harness.js';

const urlOf = async (handler) => `http://localhost:${(await listen(handler)).port}/`;
const endless = (_, response) => response.write('0123456789');

test('sends a method, headers and a body', async () => {
  const url = await urlOf((incoming, response) => {
    void text(incoming).then((body) => response.end(`${incoming.method} ${incoming.headers.accept} ${body}`));
  });
  expect(await textAt(url, { method: 'DELETE', headers: { Accept: 'a/b' }, body: 'é' })).toBe('DELETE a/b é');
});

test('follows no redirect', async () => {
  const url = await urlOf((_, response) => response.writeHead(302, { location: '/next' }).end());
  expect(await get(url)).toMatchObject({ status: 302, headers: { location: '/next' }, truncated: false });
});

test('reads no body unless asked, and no more than the cap', async () => {
  const url = await urlOf(endless);
  expect((await request(url, { timeoutMs: 10_000 })).body.length).toBe(0);
  expect(await get(url, { maxBodyBytes: 4 })).toMatchObject({ body: Buffer.from('0123'), truncated: true });
});

test('a body that never ends meets the time limit or the signal', async () => {
  const url = await urlOf(endless);
  await expect(get(url, { timeoutMs: 200 })).rejects.toMatchObject({ failure: 'timeout' });
  await expect(get(url, { signal: AbortSignal.timeout(200) })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
});

test('tells a refused connection from a broken one', async () => {
  await expect(get(`http://localhost:${await freePort()}`)).rejects.toMatchObject({ failure: 'refused' });
  await expect(get(await urlOf((incoming) => incoming.socket.destroy()))).rejects.toMatchObject({
    failure: 'broken',
  });
});
