import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { planRequests } from '../../src/api/plan.js';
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
const files = readdirSync(EXAMPLES, { recursive: true, encoding: 'utf8' }).filter(
  (file) => /^\d\.\d.*\.(json|yaml)$/.test(file) && file !== INVALID,
);

test('the examples are there', () => expect(files.length).toBeGreaterThan(100));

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
