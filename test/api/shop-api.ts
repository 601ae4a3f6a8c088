// A small API and its OpenAPI file. With `faulty` it has one fault of each kind.
import { text } from 'node:stream/consumers';
import { json, page, redirect, reply } from '../support/site.js';

const content = (schema) => ({ content: { 'application/json': { schema } } });
const answers = (responses) => ({
  responses: Object.fromEntries(
    Object.entries(responses).map(([status, schema]) => [status, { description: '', ...content(schema) }]),
  ),
});
const USER = {
  type: 'object',
  required: ['id', 'name'],
  properties: { id: { type: 'integer' }, name: { type: 'string' } },
};
const NEW_USER = { type: 'object', required: ['name'], properties: { name: { type: 'string' } } };

export const OPENAPI = {
  openapi: '3.1.0',
  info: { title: 'Shop', version: '1' },
  paths: {
    '/users': {
      get: answers({ 200: { type: 'array', items: USER } }),
      post: { requestBody: content(NEW_USER), ...answers({ 201: USER, 400: {} }) },
    },
    '/users/{id}': {
      get: {
        parameters: [{ name: 'id', in: 'path', required: true, schema: { type: 'integer' } }],
        ...answers({ 200: USER, 404: {} }),
      },
    },
    '/orders': { get: answers({ 200: { type: 'array' } }) },
    '/stats': { get: answers({ 200: {} }) },
    '/me': { get: { security: [{ token: [] }], ...answers({ 200: USER, 401: {} }) } },
  },
  components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
};

export const TOKEN = 'tk-51f0c2a9e7';
const ADA = { id: 7, name: 'Ada' };

export function shopApi({ faulty = false } = {}) {
  async function addUser(request, response) {
    const body = await text(request);
    try {
      const { name } = JSON.parse(body);
      (typeof name === 'string' ? json({ id: 8, name }, 201) : json({}, 400))(request, response);
    } catch {
      json({}, faulty ? 500 : 400)(request, response);
    }
  }
  return {
    '/users': (request, response) => (request.method === 'POST' ? addUser : json([ADA]))(request, response),
    '/users/7': json(faulty ? { id: '7' } : ADA),
    '/orders': faulty ? json({ error: 'no database' }, 500) : json([]),
    '/stats': json({}, 200, faulty ? 3000 : 0),
    '/me': (request, response) =>
      (request.headers.authorization === `Bearer ${TOKEN}` ? json(ADA) : json({}, 401))(request, response),
    '/admin': faulty ? page('<p>All customers</p>') : redirect('/login'),
    '/leave'(request, response) {
      const next = new URL(request.url, 'http://localhost').searchParams.get('next') ?? '/';
      redirect(faulty || /^\/\w/.test(next) ? next : '/')(request, response);
    },
    '*': reply(404, '{}', { 'content-type': 'application/json' }),
  };
}
