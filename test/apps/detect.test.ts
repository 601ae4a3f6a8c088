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
  ['a Vite app with no index.html', 'ui', needs('vite', { scripts: { dev: 'cross-env A=1 vite --open' } })],
  [
    'a Vite app with its own root',
    'ui',
    { 'vite.config.js': "export default { root: 'a/b' }", 'a/b/index.html': '' },
  ],
  ['React Router with an appDirectory', 'ui', { ...needs('@react-router/dev'), 'src/web/root.tsx': '' }],
  ['Nuxt under src/', 'ui', { ...needs('nuxt'), 'src/pages/index.vue': '' }],
  [
    'Spring by a version catalog',
    'api',
    { 'build.gradle.kts': 'plugins { alias(libs.plugins.spring.boot) }' },
  ],
  [
    'Spring by an alias of its own',
    'api',
    {
      'build.gradle.kts': 'plugins { alias(libs.plugins.boot) }',
      'gradle/libs.versions.toml': '[plugins]\nboot = { id = "org.springframework.boot", version = "3.4.0" }',
    },
  ],
  ['Spring with JSP', 'ui', { 'pom.xml': 'spring-boot', 'src/main/webapp/WEB-INF/home.jsp': '' }],
  ['Spring with static pages', 'ui', { 'pom.xml': 'spring-boot', 'src/main/resources/static/shop.html': '' }],
  ['Rails with Haml', 'ui', { 'bin/rails': '', 'app/views/home/index.html.haml': '' }],
  ['Rails with JSON views', 'api', { 'bin/rails': '', 'app/views/home/index.json.erb': '' }],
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

test("a library's Storybook is named in the reason", () => {
  const { reasons } = detectProject(project({ ...needs('storybook'), '.storybook/main.js': '' }));
  expect(reasons).toEqual([expect.stringContaining('a Storybook')]);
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

const docs = (dir) => ({ [`${dir}/package.json`]: { scripts: { dev: 'astro dev' } } });

test.each([
  ['backend', { 'requirements.txt': '', 'backend/manage.py': 'django' }],
  ['server', { 'server/Gemfile': 'gem "rails"' }],
  [
    'web',
    {
      'pom.xml': 'spring-boot <module>web</module>',
      'core/pom.xml': 'spring-boot',
      'core/src/main/java/Price.java': '',
      'web/pom.xml': 'spring-boot',
      'web/src/main/java/App.java': '@SpringBootApplication',
    },
  ],
  ['docs', { 'package.json': {}, ...docs('docs') }],
  ['web', { ...docs('docs'), ...docs('web') }],
])('the app is found in %s: %j', (dir, files) => {
  expect(detectProject(project(files))).toMatchObject({ dir, command: expect.any(Object) });
});

test('a manual among the apps is one of them', () => {
  expect(detectProject(project({ ...docs('apps/docs'), ...docs('apps/web') })).candidates).toHaveLength(2);
});

test('an Nx app is started by its target', () => {
  const app = { 'project.json': { name: 'shop' }, 'vite.config.ts': '', 'index.html': '' };
  const files = Object.fromEntries(Object.entries(app).map(([name, text]) => [`apps/shop/${name}`, text]));
  expect(detectProject(project({ ...needs('vite'), 'nx.json': {}, ...files }))).toMatchObject({
    dir: 'apps/shop',
    command: { command: 'nx run shop:serve --port={port}' },
  });
});

test("Django's admin is a page, where the site has no other", () => {
  const files = { 'manage.py': 'django', 'shop/urls.py': "urlpatterns = [path('staff/', admin.site.urls)]" };
  expect(detectProject(project(files))).toMatchObject({ kind: 'ui', routes: ['/staff/login/'] });
});
