// Runs in all three engines, as a user starts them.
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { alarms, findingsOn, project, rulesOf, runSites, startUiv, uiv } from '../support/cli.js';
import { page, redirect, reply, serveSite } from '../support/site.js';
import { watchLeftovers } from './leftovers.js';

const ENGINES = ['chromium', 'firefox', 'webkit'];
const IN_FIREFOX = "navigator.userAgent.includes('Firefox')";
const IN_WEBKIT = "navigator.vendor.includes('Apple')";
const WORDS = 'Every engine has fonts of its own, and breaks its lines in other places. '.repeat(12);

const PLAIN =
  page(`<nav style="display:flex;flex-wrap:wrap;gap:24px">${'<a href="/plain">Another link</a>'.repeat(9)}</nav>
<p>${WORDS}</p><p style="font-family:system-ui">${WORDS}</p><pre style="white-space:pre-wrap">${WORDS}</pre>
<table><tr><th>Name</th><td><label>Note <textarea></textarea></label></td><td>${WORDS.slice(0, 90)}</td></tr></table>
<form><fieldset><legend>Order</legend>${['text', 'date', 'time', 'number', 'file', 'range', 'color', 'checkbox'].map((type) => `<label style="display:inline-block;padding:8px">A ${type} <input type="${type}"></label>`).join(' ')}
<label>Size <select><option>Small</option></select></label> <button>Send</button></fieldset></form><details><summary>More</summary>Hidden</details>`);

const cards = (extra) =>
  page(
    `<div class="cards">${['One', 'Two', 'Three'].map((name) => `<div class="card">${name}</div>`).join('')}</div>`,
    {
      head: `<style>.cards { display: flex; gap: 16px } .card { flex: 1; height: 160px; background: #024; color: white } ${extra}</style>`,
    },
  );

const SHOP = {
  '/login': page(
    '<form method="post" action="/session"><label>Password <input type="password" name="password"></label><button>Sign in</button></form>',
  ),
  '/session': reply(303, '', { location: '/account', 'set-cookie': 'session=ann; HttpOnly' }),
  '/account': (request, response) =>
    (request.headers.cookie === 'session=ann'
      ? reply(
          200,
          page(
            '<label>Item <input></label><button onclick="list.append(document.querySelector(\'input\').value)">Add</button><p id="list"></p>',
            { title: 'Account' },
          ),
        )
      : redirect('/login'))(request, response),
};

const FLOWS = {
  auth: {
    ann: {
      steps: [
        { goto: '/login' },
        { fill: { label: 'Password' }, with: 'open sesame' },
        { click: { button: 'Sign in' } },
      ],
    },
  },
  flows: {
    add: {
      as: 'ann',
      steps: [
        { goto: '/account' },
        { fill: { label: 'Item' }, with: 'Lamp' },
        { click: { button: 'Add' } },
        { expect: { text: 'Lamp' } },
        { snapshot: 'added' },
      ],
    },
  },
};

describe('one app in three engines', () => {
  const leftovers = watchLeftovers();
  let run;
  const enginesOf = ({ occurrences }) => occurrences.map(({ browser }) => browser);
  const consistencyOf = (route) => run.report.consistency.find((one) => one.route === route);

  beforeAll(async () => {
    const pages = {
      '/plain': PLAIN,
      '/firefox': page(`<script>if (${IN_FIREFOX}) throw new Error('only here')</script>`),
      '/webkit': page(`<script>if (${IN_WEBKIT}) window.missing.call()</script>`),
      '/everywhere': page('<script>window.missing.call()</script>'),
      '/cards': cards('@supports (-moz-appearance: none) { .cards { display: block } }'),
    };
    run = await runSites(
      {
        target: { ...pages, ...SHOP },
        routes: Object.keys(pages),
        browsers: ENGINES,
        checks: { a11y: false },
        ...FLOWS,
      },
      { env: leftovers.env },
    );
  });

  test('a plain page gives no warning, though fonts and controls differ', () => {
    expect(alarms(run.report, '/plain')).toEqual([]);
    expect(consistencyOf('/plain').browsers).toEqual(ENGINES);
    expect(consistencyOf('/plain').pairs.map(({ differentPercent }) => differentPercent < 8)).toEqual([
      true,
      true,
      true,
    ]);
  });

  test.each(['firefox', 'webkit'])(
    'an error in %s alone is reported for it, and costs 15 points',
    (engine) => {
      const found = alarms(run.report, `/${engine}`);
      expect(found.map((finding) => [finding.rule, enginesOf(finding)])).toEqual([
        ['console/uncaught', [engine]],
      ]);
      const { deductions, likelyCause } = consistencyOf(`/${engine}`);
      expect(deductions[0]).toMatchObject({ kind: 'errors', points: 15 });
      expect(likelyCause.toLowerCase()).toContain(`a script fails in ${engine}, but not in chromium and`);
    },
  );

  test("one mistake in each engine's own words is one finding, and no difference", () => {
    const [finding, ...rest] = findingsOn(run.report, '/everywhere').filter(({ rule }) =>
      /^(console\/|browsers\/errors)/.test(rule),
    );
    expect([enginesOf(finding), rest]).toEqual([ENGINES, []]);
  });

  test('a layout that breaks in one engine is one finding for it, with the style that differs', () => {
    const [finding, ...rest] = alarms(run.report, '/cards');
    expect([finding.rule, enginesOf(finding), rest]).toEqual(['browsers/layout', ['firefox'], []]);
    expect(finding.message).toMatch(
      /in Firefox, but \d+px in Chromium and WebKit: div.cards .* has display: block there, not flex/,
    );
    expect(consistencyOf('/cards').deductions.filter(({ kind }) => kind === 'pixels')).toHaveLength(2);
  });

  test('the login and the flow run in each engine', () => {
    expect(
      run.report.flows.map(({ kind, browser, status }) => `${kind} ${browser} ${status}`).sort(),
    ).toEqual(['flow', 'login'].flatMap((kind) => ENGINES.map((engine) => `${kind} ${engine} passed`)));
    expect(alarms(run.report, '/account')).toEqual([]);
  });

  test('the reports have a route × browser matrix', () => {
    const markdown = readFileSync(join(run.dir, 'report.md'), 'utf8');
    expect(markdown).toContain('| Route | Chromium | Firefox | WebKit | Consistency | Likely cause |');
    expect(markdown).toMatch(/\| \/firefox \| ✅ Passed \| ❌ Blocking \| ✅ Passed \| 8[05] /);
    expect(readFileSync(join(run.dir, 'report.html'), 'utf8')).toContain('alt="The page in WebKit"');
  });

  test('no browser, driver, display or profile is left', async () => {
    await expect.poll(leftovers.processes, { timeout: 10_000 }).toEqual([]);
    expect(leftovers.files()).toEqual([]);
  });

  test('judged again, it gives the same, and `rules` excuse a known difference in one engine', async () => {
    const rules = [
      { rule: 'browsers/layout', browser: 'firefox', ignore: 'Stacked on purpose' },
      { rule: 'console/*', browser: 'webkit', ignore: 'Known' },
      { rule: 'console/*', route: '/everywhere', ignore: 'Known' },
    ];
    const scenario = join(project({ 'uiv.yaml': { target: 'localhost:1', rules } }), 'uiv.yaml');
    const { report } = await uiv(['report', run.dir, '--scenario', scenario, '--out', '.uiv']);
    expect(report.consistency).toEqual(run.report.consistency);
    expect(alarms(report).map(enginesOf)).toEqual([['firefox']]);
    expect(findingsOn(report, '/cards').find(({ rule }) => rule === 'browsers/layout').ignored).toBe(
      'Stacked on purpose',
    );
  });
});

test('one cause is one finding in all engines, on devices and in flows, and one acceptance covers it', async () => {
  const site = (css, script) => ({
    '/': page(`<p class="offer">Two for one</p><p>While stocks last</p><script>${script}</script>`, {
      head: '<link rel="stylesheet" href="/app.css">',
    }),
    '/app.css': `.offer { ${css} }`,
  });
  const { report, dir } = await runSites({
    source: site('padding-top: 0', ''),
    target: site('padding-top: 8px', 'window.missing.call()'),
    routes: ['/'],
    browsers: ['firefox', 'chromium'],
    devices: ['iphone-se'],
    flows: { look: [{ goto: '/' }, { snapshot: 'first' }] },
    checks: { a11y: false, mobile: false },
  });
  const found = alarms(report, '/');
  expect(rulesOf(found)).toEqual(['console/uncaught', 'visual/layout-shift']);
  for (const { occurrences } of found)
    expect(occurrences.map(({ browser, flow }) => `${browser} ${flow ?? 'page'}`).sort()).toEqual([
      'chromium look',
      'chromium page',
      'firefox look',
      'firefox page',
      'webkit page',
    ]);
  const style = found.find(({ rule }) => rule.startsWith('visual'));
  expect(style.message).toMatch(/padding-top 0px → 8px.*\(.offer, app.css:1\)$/);

  const cwd = dirname(dir);
  await uiv(['approve', '--finding', style.id, '--reason', 'The new look', '--out', dir], { cwd });
  const again = await uiv(['report', dir, '--json', '--scenario', 'uiv.yaml'], { cwd });
  expect(rulesOf(alarms(JSON.parse(again.stdout), '/'))).toEqual(['console/uncaught']);
});

test('a missing browser makes the run inconclusive, and the other engines still report', async () => {
  const PATH = project();
  const programs = process.env.PATH.split(delimiter)
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder).map((name) => [name, join(folder, name)]));
  for (const [name, path] of new Map(programs.reverse()))
    if (!/WebKitWebDriver|safaridriver/.test(name)) symlinkSync(path, join(PATH, name));
  const { code, report } = await runSites(
    {
      target: { '/': page('<a href="/next">Next</a>'), '/next': page('More') },
      browsers: ['webkit', 'chromium'],
    },
    { env: { PATH } },
  );
  expect([code, report.verdict, rulesOf(alarms(report))]).toEqual([3, 'inconclusive', ['infra/browser']]);
  expect(alarms(report)[0].fix).toContain('uiv doctor --install webkit');
  expect(report.pages.map(({ route, browser, status }) => `${route} ${browser} ${status}`)).toEqual([
    '/ webkit skipped',
    '/ chromium checked',
    '/next webkit skipped',
    '/next chromium checked',
  ]);
  expect(report.unchecked).toMatchObject([{ reason: 'WebKit did not start.' }]);
  expect(report.checks.find(({ name }) => name === 'browsers').status).toBe('skipped');
});

test('no browser, driver or display outlives a uiv that is killed', async () => {
  const leftovers = watchLeftovers();
  const agents = new Set();
  // Only the last engine is held, since a busy machine is given no more workers than it has cores.
  function holdLast(request, response) {
    if (/Mozilla/.test(request.headers['user-agent'])) agents.add(request.headers['user-agent']);
    if (agents.size < ENGINES.length) reply(200, page())(request, response);
  }
  const site = await serveSite({ '/': page(), '/held': holdLast });
  const scenario = {
    target: site.url,
    routes: ['/held'],
    viewports: ['800x600'],
    browsers: ENGINES,
    timeouts: { navigation: '100s' },
  };
  const { child, done } = startUiv(['run'], { cwd: project({ 'uiv.yaml': scenario }), env: leftovers.env });
  try {
    await expect.poll(() => agents.size, { timeout: 90_000 }).toBe(ENGINES.length);
    expect(leftovers.processes()).toEqual(
      expect.arrayContaining(['Xvfb', expect.stringContaining('firefox')]),
    );
  } finally {
    child.kill('SIGKILL');
    await done;
  }
  await expect.poll(leftovers.processes, { timeout: 20_000 }).toEqual([]);
  await expect.poll(leftovers.files, { timeout: 10_000 }).toEqual([]);
  site.close();
});
