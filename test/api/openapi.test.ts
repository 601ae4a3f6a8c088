import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { planRequests } from '../../src/api/plan.js';
import { replyOf } from '../../src/api/reply.js';
import { createValidator } from '../../src/http/json-schema.js';
import { routeUrl } from '../../src/url/url.js';
import { readOperations } from '../../src/scenario/openapi/operations.js';
import { readOpenApi } from '../../src/scenario/openapi/read.js';
import { schemaConverter } from '../../src/scenario/openapi/schemas.js';
import { project, ROOT } from '../support/no-browser.js';
import { json, serveSite } from '../support/site.js';

const EXAMPLES = join(ROOT, 'node_modules/@readme/oas-examples');

async function plan(source, { writes = true, appPath = '/', isRemote = false } = {}) {
  const definitions = {};
  const operations = readOperations(await readOpenApi(source), schemaConverter(definitions));
  const validate = createValidator(definitions);
  const api = { requests: [], operations, definitions, writes, as: 'user', exclude: [] };
  const schemas = { definitions, validate };
  const jobs = planRequests({
    api,
    schemas,
    routes: [],
    appPath,
    isRemote,
    checks: ['api', 'security'],
    routeFilter: [],
  });
  return { api, jobs, validate, sent: jobs.filter(({ withheld }) => !withheld) };
}

const document = (paths, rest = {}) => ({
  openapi: '3.0.3',
  info: { title: 't', version: '1' },
  paths,
  ...rest,
});
const content = (schema) => ({ content: { 'application/json': { schema } } });
const answers = (schema = {}) => ({ responses: { 200: { description: '', ...content(schema) } } });

/** A step of a tutorial, with no response yet. */
const INVALID = join('3.0/json/openapi-workshop/post.json');
/** Each YAML file repeats a JSON file, so a few of them are enough. */
const files = readdirSync(EXAMPLES, { recursive: true, encoding: 'utf8' }).filter(
  (file) => /^\d\.\d.*(\.json|(petstore|circular).*\.yaml)$/.test(file) && file !== INVALID,
);

test('the examples are there', () => expect(files.length).toBeGreaterThan(60));

test.each(files)('%s loads as plain data, and its requests stay with the app', async (file) => {
  const { api, jobs, validate } = await plan(join(EXAMPLES, file));
  expect(() => JSON.stringify(api)).not.toThrow();
  expect(new Set(jobs.map(({ request }) => request.operation)).size > 0).toBe(api.operations.length > 0);
  for (const { request, responses = {} } of jobs) {
    expect(new URL(routeUrl('http://localhost:1/', request.path)).host).toBe('localhost:1');
    for (const { schema } of Object.values(responses)) validate(schema ?? {}, null);
  }
});

test('the one invalid example is refused at its line', async () => {
  await expect(readOpenApi(join(EXAMPLES, INVALID))).rejects.toThrow(':26:9: paths./hoot.post.responses');
});

const HEAD = 'openapi: 3.0.3\ninfo: { title: t, version: "1" }\npaths:\n  /a:\n    get:\n';

test.each([
  ['      responses: 7\n', /^:6:7: paths\.\/a\.get\.responses must be object/],
  ['      responses:\n        200: { $ref: "#/components/responses/Gone" }\n', /^:7:\d+: .*Gone/],
  ['      responses: [\n', /^:\d+:\d+: /],
  ['      responses:\n        200: { $ref: "./gone.yaml" }\n', /^:7:\d+: .*gone\.yaml/],
])('a broken document is refused with its place: %j', async (rest, message) => {
  const file = join(project({ 'api.yaml': HEAD + rest }), 'api.yaml');
  await expect(readOpenApi(file)).rejects.toThrow(message);
});

test('a $ref reads files, and never the network, not even from a file that it names', async () => {
  const site = await serveSite({ '*': json({ type: 'string' }) });
  const using = ($ref) => document({ '/a': { get: answers({ $ref }) } });
  const dir = project({
    'near.json': using('./name.json'),
    'name.json': { type: 'string' },
    'far.json': using('./link.json'),
    'link.json': { items: { $ref: `${site.url}/name.json` } },
  });
  expect((await plan(join(dir, 'near.json'))).api.operations[0].responses[200].schema).toEqual({
    type: 'string',
  });
  await expect(readOpenApi(join(dir, 'far.json'))).rejects.toThrow(
    'is remote, and uiv does not fetch remote files',
  );
  await expect(readOpenApi(using(join(dir, 'name.json')))).rejects.toThrow('name.json');
  site.close();
  expect(site.requests).toEqual([]);
});

test.each([
  ['https://api.example.test/v1/', '/', '/v1/a'],
  ['//api.example.test', '/', '/a'],
  ['api.example.test:8080/v1', '/', '/v1/a'],
  ['/api/v1', '/api/', '/v1/a'],
  ['/v1', '/shop/v1/', '/a'],
  ['{scheme}://h.test/{version}', '/', '/v2/a'],
])('of the server %s only the path is used, under %s', async (url, appPath, path) => {
  const variables = { scheme: { default: 'https' }, version: { default: 'v2' } };
  const { sent } = await plan(document({ '/a': { get: answers() } }, { servers: [{ url, variables }] }), {
    appPath,
  });
  expect(sent[0].request.path).toBe(path);
});

const USER = {
  type: 'object',
  required: ['id', 'email', 'age', 'role'],
  properties: {
    id: { type: 'integer', readOnly: true },
    email: { type: 'string', format: 'email' },
    age: { type: 'integer', minimum: 18, exclusiveMinimum: true },
    role: { type: 'string', default: 'guest' },
  },
};
const SHOP = document({
  '/users': {
    get: {
      ...answers(),
      parameters: [{ name: 'limit', in: 'query', required: true, schema: { type: 'integer' } }],
    },
    post: { ...answers(), requestBody: content(USER) },
    delete: { ...answers(), security: [{ key: [] }] },
  },
});

test('valid input fits the schema, and invalid input breaks it in one way each', async () => {
  const posts = (await plan(SHOP)).sent.filter(({ request }) => request.method === 'POST');
  expect(JSON.parse(posts.at(-1).body)).toEqual({ email: 'uiv@example.test', age: 19, role: 'guest' });
  expect(posts.map(({ request }) => request.variant)).toEqual([
    'without the field email',
    'without the field age',
    'with a wrong type for the field email',
    'with a wrong type for the field age',
    'with a wrong type for the field role',
    'with broken JSON',
    undefined,
  ]);
});

test('nothing is written without leave, and a remote app gets valid reads alone', async () => {
  const local = await plan(SHOP, { writes: false });
  expect(new Set(local.sent.map(({ request }) => request.method))).toEqual(new Set(['GET']));
  const remote = await plan(SHOP, { isRemote: true });
  expect(remote.sent.map(({ request }) => `${request.purpose} ${request.method} ${request.path}`)).toEqual([
    'valid GET /users?limit=1',
  ]);
});

test('a request for which no valid value is found is withheld, not sent wrong', async () => {
  const parameters = [
    { name: 'code', in: 'path', required: true, schema: { type: 'string', pattern: '^X-\\d$' } },
  ];
  const { jobs } = await plan(document({ '/a/{code}': { get: { ...answers(), parameters } } }));
  expect(jobs.map(({ withheld }) => withheld)).toEqual([expect.stringContaining('the parameter code')]);
});

test.each([
  [{ type: 'string', nullable: true, enum: ['a'] }, null, []],
  [{ nullable: true, allOf: [USER] }, null, []],
  [{ required: ['pin'], properties: { pin: { writeOnly: true } } }, {}, []],
  [{ oneOf: [{ type: 'object' }, { required: ['a'] }] }, { a: 1 }, []],
  [{ type: 'number', multipleOf: 0.01 }, 19.99, []],
  [{ type: 'string', format: 'date-time' }, '2030-01-15T10:00:00.123456', []],
  [{ type: 'string', format: 'money', pattern: '^\\_[\\w-.]+$' }, '_a', []],
  [
    { type: 'array', items: USER },
    [{ id: '1', email: 'a@b.test', age: 30 }],
    ['[].role is missing', '[].id is string, not integer'],
  ],
])('a response of %j that is %j breaks it by %j', async (schema, value, violations) => {
  const { api, validate } = await plan(document({ '/a': { get: answers(schema) } }));
  expect(validate(api.operations[0].responses[200].schema, value)).toEqual(violations);
});

/** How a reply to GET /a breaks what the document declares. */
async function violationsOf(response, body, type = 'application/json') {
  const { sent, validate } = await plan(
    document({ '/a': { get: { responses: { 200: { description: '', ...response } } } } }),
  );
  const reply = { status: 200, headers: { 'content-type': type }, body: Buffer.from(JSON.stringify(body)) };
  return replyOf(reply, 1, sent[0], validate).violations;
}

test('a reply is held against the schema of its own JSON type', async () => {
  const needs = (name) => ({ schema: { type: 'object', required: [name] } });
  const response = { content: { 'application/hal+json': needs('_links'), 'application/json': needs('id') } };
  expect(await violationsOf(response, { id: 1 }, 'application/json; charset=utf-8')).toEqual([]);
  expect(await violationsOf(response, { id: 1 }, 'application/hal+json')).toEqual(['_links is missing']);
});

test('a reply may leave out what any part of an allOf marks as writeOnly', async () => {
  const properties = { password: { writeOnly: true }, pin: { allOf: [{ type: 'string', writeOnly: true }] } };
  const schema = {
    required: ['password'],
    allOf: [{ properties }, { required: ['pin', 'password', 'name'] }],
  };
  expect(await violationsOf(content(schema), {})).toEqual(['name is missing']);
});

test.each([
  [{ format: 'url' }, 'http://localhost:3000/a', 'no url'],
  [{ format: 'email' }, 'admin@localhost', 'admin'],
  [{ pattern: String.raw`\A[a-z]+\z` }, 'abc', 'Abcz'],
  [{ pattern: String.raw`^[\p{L}\_\-\ ]+$` }, 'Zoë_a-b c', 'a1'],
  [{ pattern: '(?i)^[a-z]+$' }, 'ABC', 'A1'],
  [{ pattern: String.raw`/\A\d+\z/` }, '12', 'a'],
  [{ pattern: String.raw`^\p{Alnum}+$`, maxLength: 3 }, 'a1', 'long'],
  [{ pattern: '^[[:alpha:]]+$', maxLength: 3 }, 'abc', 'long'],
  [{ pattern: String.raw`^\h+$`, maxLength: 3 }, 'f0', 'long'],
])('%j allows %j and forbids %j', async (schema, right, wrong) => {
  expect(await violationsOf(content({ type: 'string', ...schema }), right)).toEqual([]);
  expect(await violationsOf(content({ type: 'string', ...schema }), wrong)).toHaveLength(1);
});

test('empty annotations are allowed, and a null in an example stays', async () => {
  const body = {
    content: { 'application/json': { schema: { type: 'object' }, example: { summary: null } } },
  };
  const post = { summary: null, tags: null, requestBody: body, responses: { 200: { description: null } } };
  const { sent } = await plan(document({ '/a': { post } }));
  expect(sent.find(({ request }) => request.purpose === 'valid').body).toBe('{"summary":null}');
});

test('OpenAPI 3.2 is read, and is still validated', async () => {
  const filter = { type: 'object', required: ['q'], properties: { q: { type: 'string', example: 'tea' } } };
  const whole = {
    name: 'all',
    in: 'querystring',
    required: true,
    content: { 'application/x-www-form-urlencoded': { schema: filter } },
  };
  const id = {
    name: 'id',
    in: 'path',
    required: true,
    schema: { type: 'integer' },
    examples: { one: { dataValue: 7 } },
  };
  const responses = { 200: { summary: 'Fine', content: { 'application/jsonl': { itemSchema: {} } } } };
  const paths = {
    '/a': { get: { parameters: [whole], responses }, query: { responses } },
    '/b/{id}': { get: { parameters: [id], responses } },
  };
  const rest = {
    openapi: '3.2.0',
    $self: 'https://example.test/api',
    tags: [{ name: 'a', kind: 'nav' }],
    servers: [{ url: '/', name: 'local' }],
  };
  const { jobs } = await plan(document(paths, rest), { writes: false });
  const valid = jobs.filter(({ request }) => request.purpose === 'valid' && !request.variant);
  expect(
    valid.map(({ request, withheld }) => `${request.method} ${request.path}${withheld ? ' withheld' : ''}`),
  ).toEqual(['GET /a?q=tea', 'GET /b/7', 'QUERY /a withheld']);
  await expect(plan(document({ '/a': { get: { paramters: [] } } }, rest))).rejects.toThrow(/paramters/);
});
