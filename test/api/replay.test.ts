import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bytesOf } from '../../src/browser/request-type.js';
import { interceptorFor } from '../../src/capture/interception.js';
import { cwd, load, refusal, TARGET } from '../scenario/project.js';

const APP = 'http://localhost:4000/';

function entry(line, text, { sent, mimeType = 'application/json', status = 200, ...more } = {}) {
  const [method, path] = line.split(' ');
  return {
    request: { method, url: `https://api.example.org${path}`, postData: sent && { text: sent } },
    response: { status, headers: [{ name: 'Content-Encoding', value: 'gzip' }], content: { mimeType, text } },
    ...more,
  };
}

function loadHar(har) {
  writeFileSync(join(cwd, 'calls.har'), typeof har === 'string' ? har : JSON.stringify(har));
  return load(`${TARGET}network: { replay: calls.har }`);
}

/** A visit, as a function from a call to its reply. */
async function visitTo(entries, place = { route: '/' }) {
  const notReplayed = new Set();
  const intercept = interceptorFor((await loadHar({ log: { entries } })).network, APP, {
    place,
    notReplayed,
  });
  const call = (line, body, type = 'api') => {
    const [method, path] = line.split(' ');
    const decision = intercept({ method, url: new URL(path, APP).href, type, body });
    return typeof decision === 'string' ? decision : bytesOf(decision).toString();
  };
  return Object.assign(call, { notReplayed });
}

test('repeated calls get their replies in order, and then the last', async () => {
  const call = await visitTo([entry('GET /job', 'queued'), entry('GET /job', 'done')]);
  expect([call('GET /job'), call('GET /job'), call('GET /job')]).toEqual(['queued', 'done', 'done']);
});

test('a read after a write gets what followed the write', async () => {
  const reads = [entry('GET /todos', 'none'), entry('GET /todos', 'none')];
  const call = await visitTo([...reads, entry('POST /todos', 'ok'), entry('GET /todos', 'one')]);
  expect([call('GET /todos'), call('POST /todos'), call('GET /todos')]).toEqual(['none', 'ok', 'one']);
});

test('volatile parameters are ignored, and others are not', async () => {
  const call = await visitTo([entry('GET /list?page=1&_=1700000000000&since=2024-01-01T10:00:00Z', 'first')]);
  expect(call('GET /list?since=2031-05-05T09:00:00Z&page=1&_=5')).toBe('first');
  expect(call('GET /list?page=2')).toBe('continue');
  expect([...call.notReplayed]).toEqual([`GET ${APP}list?page=2`]);
});

test('GraphQL calls are told apart by their bodies, however they are laid out', async () => {
  const ask = (query, id) => JSON.stringify({ query, variables: { id } });
  const call = await visitTo(
    [1, 2].map((id) => entry('POST /graphql', `user ${id}`, { sent: ask('{ user { name } }', id) })),
  );
  expect(call('POST /graphql', ask('{user{name __typename}}', 2))).toBe('user 2');
  expect(call('POST /graphql', ask('{ user { name } }', 3))).toBe('continue');
  expect(call('POST /graphql', undefined)).toBe('continue');
});

test("a user gets that user's replies, and a redacted value stands for any", async () => {
  const entries = ['ada', 'bob'].map((_user) =>
    entry('GET /me/[redacted]?token=[redacted]', _user, { _user }),
  );
  expect((await visitTo(entries, { route: '/', as: 'bob' }))('GET /me/77?token=abc')).toBe('bob');
});

test("the app's own documents, markup and scripts are never replayed", async () => {
  const call = await visitTo([entry('GET /part', '<p>', { mimeType: 'text/html' }), entry('GET /data', '1')]);
  expect([call('GET /part'), call('GET /data', undefined, 'document')]).toEqual(['continue', 'continue']);
});

test.each([
  ['{"log":', /network.replay: .* is not valid JSON/],
  [{ entries: [] }, /it has no `log.entries`/],
  [{ log: { entries: [{}] } }, /its entry 1 lacks/],
  [{ log: { entries: [entry('GET /a', '', { status: -1 })] } }, /holds no API call/],
])('refuses %j', async (har, message) => {
  expect(await refusal(loadHar(har))).toMatch(message);
});

test("a mock's file is sent byte for byte, with the type of its extension", async () => {
  const bytes = Buffer.from([0x89, 0xff, 0]);
  writeFileSync(join(cwd, 'logo.png'), bytes);
  const [mock] = (await load(`${TARGET}network: { mock: { url: /logo, file: logo.png } }`)).network.mock;
  expect([mock.headers['content-type'], bytesOf(mock)]).toEqual(['image/png', bytes]);
  const message = await refusal(load(`${TARGET}network: { mock: { url: /a, file: none.json, body: x } }`));
  expect(message).toMatch(/both `body` and `file`[^]*not an existing file/);
});

test('--save-har overwrites no other kind of file', async () => {
  expect(await refusal(load(TARGET, { flags: { saveHar: 'uiv.yaml' } }))).toMatch(/is no \.har file/);
});
