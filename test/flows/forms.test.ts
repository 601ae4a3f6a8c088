import { load } from 'js-yaml';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { alarms, rulesOf, runScenario, project, uiv } from '../support/cli.js';
import { json, page, redirect, reply, serveSite } from '../support/site.js';

const field = (label, attributes) => `<label>${label} <input ${attributes}></label>`;
const post = (action, body, button) =>
  `<form method="post" action="${action}">${body}<button>${button}</button></form>`;
const NAV = '<nav><a href="/contact">Contact</a> <a href="/list">List</a></nav>';

const todos =
  page(`<input id="fresh" aria-label="New task" onkeydown="event.key === 'Enter' && add(this)"><ul></ul>
<script>function add(input) {
  const item = document.querySelector('ul').appendChild(document.createElement('li'));
  item.innerHTML = '<span></span> <button onclick="edit(this.parentNode)">Edit</button> <button onclick="parentNode.remove()">Delete</button>';
  item.firstChild.textContent = input.value;
  input.value = '';
}
function edit(item) {
  const box = Object.assign(document.createElement('input'), { value: item.firstChild.textContent, ariaLabel: 'Title' });
  box.onkeydown = ({ key }) => { if (key === 'Enter') (item.firstChild.textContent = box.value), box.remove(); };
  item.append(box);
}</script>`);

const byQuery = (render) => (request, response) =>
  reply(200, render(new URL(request.url, 'http://localhost').searchParams))(request, response);

const app = (isPort) => ({
  '/': page(
    `${NAV}<h2>Lamps</h2><form action="/search" role="search">${field('Search', 'type="search" name="q"')}</form>`,
  ),
  '/search': byQuery((query) => page(`<p>Results for ${query.get('q')}</p>`)),
  '/list': byQuery((query) =>
    page(
      query.has('page')
        ? '<p>Second</p><a href="/list">Previous</a>'
        : '<p>First</p><a href="?page=2">Next</a>',
    ),
  ),
  '/todos': todos,
  '/login': page(
    post(
      '/session',
      field('Email', 'type="email" name="email"') + field('Password', 'type="password" name="password"'),
      'Sign in',
    ),
  ),
  '/session': reply(401, page('<p role="alert">Incorrect password</p>')),
  '/contact': page(
    post(
      '/messages',
      `${field('Email', `type="email" name="${isPort ? 'mail' : 'email'}"`)}${field('Zip', 'name="zip" pattern="10115" required')}
<label>Message <textarea name="message"></textarea></label><input type="hidden" name="csrf" value="${isPort}">`,
      'Send',
    ),
  ),
  '/messages': redirect('/thanks'),
  '/thanks': page('Thank you'),
  '/more': page(`
<form onsubmit="event.preventDefault(); fetch('/api/users', { method: 'POST' }).then(({ ok }) => ok && (this.outerHTML = '<p>Welcome</p>'))">
${field('Username', 'name="username"')}${field('Password', 'type="password" name="secret"')}<button>Sign up</button></form>
<form onsubmit="event.preventDefault()">${field('Colour', 'name="colour"')}<button>Paint</button></form>
${post('/codes', field('Voucher', 'name="voucher" pattern="[A-Z]{9}"'), 'Redeem')}
${post('/erase', field('Reason', 'name="reason"'), 'Delete account')}`),
  '/api/users': json({}, isPort ? 500 : 201),
});

let source, target;
beforeAll(async () => {
  [source, target] = await Promise.all([serveSite(app(false)), serveSite(app(true))]);
});
afterAll(() => [source, target].forEach((site) => site.close()));

test('forms.submit classes, fills and submits each form, and compares outcome and payload', async () => {
  const { report, cwd } = await runScenario(
    {
      source: source.url,
      target: target.url,
      routes: ['/', '/login', '/contact', '/more'],
      checks: { forms: { submit: true, values: { zip: '10115' } } },
    },
    { flags: ['--only', 'forms'] },
  );
  const outcomes = (side) =>
    Object.fromEntries(
      report.flows.map(({ flow, trace }) => [flow, trace[side]?.at(-1)?.submission.outcome]),
    );
  const onSource = {
    'search form': 'success',
    'login form': 'error',
    'contact form': 'success',
    'signup form': 'success',
    'form "Paint"': 'no-response',
    'form "Redeem"': 'validation-shown',
    'form "Delete account"': undefined,
  };
  expect([outcomes('source'), outcomes('target')]).toEqual([
    onSource,
    { ...onSource, 'signup form': 'error' },
  ]);
  const submitted = alarms(report).filter(({ occurrences }) => occurrences[0].flow);
  expect(submitted).toMatchObject([
    { rule: 'forms/outcome', severity: 'block', message: expect.stringContaining('the server answers 500') },
    { rule: 'forms/payload', message: expect.stringMatching(/: "email" no longer sent; "mail" newly sent$/) },
  ]);
  expect(target.requests).not.toContain('POST /erase');
  expect((await uiv(['report', '.uiv'], { cwd })).report).toEqual(report);
}, 240_000);

test('each template finds its page and plays, and no form is submitted unasked', async () => {
  const posts = () => source.requests.filter((line) => line === 'POST /api/users').length;
  const before = posts();
  const { report } = await runScenario(
    {
      target: source.url,
      routes: ['/', '/login', '/contact', '/list', '/todos', '/more'],
      discover: { enabled: false, flows: ['login', 'navigation', 'search', 'form', 'crud', 'pagination'] },
      checks: { forms: { values: { zip: '10115' } } },
      flows: { whyUnfit: { template: 'search', path: '/thanks' }, search: { template: 'search' } },
    },
    { flags: ['--only', 'flow'] },
  );
  expect(report.pages.flatMap(({ flow, step }) => (flow ? `${flow}: ${step}` : []))).toEqual([
    'search: results',
    'login: refused',
    'navigation: Contact',
    'navigation: List',
    'form: submitted',
    'crud: created',
    'crud: edited',
    'crud: deleted',
    'pagination: next page',
    'pagination: previous page',
  ]);
  expect(source.requests).toContain('GET /search?q=Lamps');
  expect([report.verdict, rulesOf(alarms(report))]).toEqual(['inconclusive', ['infra/flow']]);
  expect(posts()).toBe(before);
}, 240_000);

test('uiv routes suggests the templates that pages, a plan and specs point to', async () => {
  const cwd = project({
    'uiv.yaml': { target: source.url, viewports: '800x600', discover: { from: 'crawl' } },
    'migration_plan.md': '## Journeys\n\n- Users sign in at `/login`\n',
    'e2e/tasks.spec.ts':
      "test('adds a task, then deletes it', async ({ page }) => { await page.goto('/todos'); });",
  });
  const { stdout } = await uiv(['routes'], { cwd });
  expect(load(stdout).flows).toEqual([
    { template: 'login', path: '/login', origin: 'artifacts', file: 'migration_plan.md' },
    { template: 'navigation', path: '/', origin: 'page' },
    { template: 'search', path: '/', origin: 'page' },
    { template: 'form', path: '/contact', origin: 'page' },
    { template: 'crud', path: '/todos', origin: 'specs', file: 'e2e/tasks.spec.ts' },
    { template: 'pagination', path: '/list', origin: 'page' },
  ]);
}, 120_000);
