import { expect, test } from 'vitest';
import { detectProject } from '../../src/apps/detect/detect.js';
import { project } from '../support/no-browser.js';

const EXPRESS = `const app = require('express')();\napp.get('/users', (q, r) => r.json([]));\napp.listen(process.env.PORT);`;
const OPENAPI = 'openapi: 3.0.3\npaths: {}';
const needs = (name, rest = {}) => ({ 'package.json': { dependencies: { [name]: '1' }, ...rest } });
const GO_SERVER = 'package main\nimport "net/http"\nfunc main() { http.ListenAndServe(":80", nil) }';

test.each([
  ['a Vite app', 'ui', { ...needs('vite'), 'index.html': '' }],
  [
    "a Vite app with its back end's OpenAPI file",
    'ui',
    { ...needs('vite'), 'index.html': '', 'openapi.yaml': OPENAPI },
  ],
  ['a webpack app', 'ui', { 'package.json': { scripts: { start: 'webpack serve' } } }],
  ['plain pages', 'ui', { 'about.html': '' }],
  ['a Next app with a handler', 'both', { ...needs('next'), 'app/page.tsx': '', 'app/api/x/route.ts': '' }],
  ['a Next app with handlers alone', 'api', { ...needs('next'), 'pages/api/x.ts': '' }],
  ['an Express API', 'api', { ...needs('express'), 'server.js': EXPRESS }],
  [
    'an API with a mail template',
    'api',
    { ...needs('express'), 'server.js': EXPRESS, 'templates/email/hi.html': '' },
  ],
  ['an Express site', 'both', { ...needs('express'), 'server.js': EXPRESS, 'views/home.ejs': '' }],
  [
    'a tool that has HTTP handlers',
    'api',
    { ...needs('express', { bin: 'cli.js' }), 'lib/serve.js': EXPRESS },
  ],
  ['a FastAPI app', 'api', { 'requirements.txt': 'fastapi', 'main.py': 'app = FastAPI()' }],
  [
    'a Flask site',
    'ui',
    { 'requirements.txt': 'flask', 'app.py': 'app = Flask(__name__)\nrender_template("a")' },
  ],
  ['a Go server', 'api', { 'go.mod': '', 'main.go': GO_SERVER }],
  ['an axum server', 'api', { 'Cargo.toml': '', 'src/main.rs': 'async fn main() { axum::serve(l, app) }' }],
  ['an OpenAPI file and a Makefile', 'api', { 'api/shop.yaml': OPENAPI, Makefile: 'run:\n\t./shop' }],
])('%s is %s', (_, kind, files) => {
  expect(detectProject(project(files)).kind).toBe(kind);
});

test.each([
  [
    'a command-line tool',
    { 'package.json': { bin: 'cli.js', scripts: { start: 'node cli.js' } }, 'cli.js': '' },
  ],
  [
    'a command-line tool',
    { 'go.mod': '', 'main.go': 'package main\nimport "net/http"\nfunc main() { http.Get(u) }' },
  ],
  ['a command-line tool', { 'Cargo.toml': '', 'src/main.rs': 'fn main() {}' }],
  ['a command-line tool', { 'pyproject.toml': '[project.scripts]\na = "a:main"' }],
  ['a library', { ...needs('vite', { scripts: { dev: 'vite build --watch' } }), 'src/index.ts': '' }],
  ['a library', { ...needs('next'), 'src/plugin.ts': '', 'docs/index.html': '' }],
  [
    'a library',
    {
      ...needs('express'),
      'index.js': '// app.listen(3000)',
      'test/a.js': EXPRESS,
      'examples/a.js': EXPRESS,
    },
  ],
  ['a library', { ...needs('axios'), 'openapi.yaml': OPENAPI }],
  ['a library', { 'pyproject.toml': '[project]', 'openapi.yaml': OPENAPI }],
  ['a library', { 'go.mod': '', 'serve.go': GO_SERVER.replace('package main', 'package serve') }],
  ['no project', { 'notes.txt': '' }],
])('%s is no web app: %j', (label, files) => {
  expect(detectProject(project(files))).toMatchObject({ kind: 'neither', label });
});

test('it says why, and how the app starts', () => {
  const files = {
    'pyproject.toml': '',
    'app/main.py': 'api = FastAPI()',
    'docs/openapi.json': { openapi: '3.1.0' },
  };
  expect(detectProject(project(files))).toMatchObject({
    reasons: ['app/main.py starts an HTTP server', 'docs/openapi.json describes an API'],
    command: { command: expect.stringMatching(/uvicorn app\.main:api --port \{port\}$/) },
    openapi: 'docs/openapi.json',
  });
});

test('the only app of a workspace is chosen, and several are named', () => {
  const web = {
    'package.json': {},
    'apps/web/package.json': needs('vite')['package.json'],
    'apps/web/index.html': '',
  };
  expect(detectProject(project(web))).toMatchObject({ kind: 'ui', dir: 'apps/web' });
  const both = { ...web, 'apps/api/package.json': {}, 'apps/api/server.js': EXPRESS };
  expect(detectProject(project(both)).candidates).toEqual(['apps/api', 'apps/web']);
});
