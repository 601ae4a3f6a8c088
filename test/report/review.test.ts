// One run against a baseline, reviewed in a real browser. The tests follow each other.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import axe from 'axe-core';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { launchChromium } from '../../scripts/launch-chromium.mjs';
import { readAccepted } from '../../src/store/accepted.js';
import { filesIn } from '../gate/support.js';
import { alarms, project, rulesOf, startUiv, uiv } from '../support/cli.js';
import { page, serveSite } from '../support/site.js';

const shop = (price, colour, radius) =>
  page(
    `<p>Lamp ${price}</p><p style="color:${colour}">Sale</p><button style="border:4px solid;border-radius:${radius}">Buy</button>`,
  );
const files = { '/': shop('$49', '#00008b', '0'), '/about': page('<p>Since long ago</p>') };

let site, cwd, file, review, address, browser, tab, visits;

const git = (...args) =>
  execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.test', ...args], { cwd });
const textOf = (selector) => tab.$eval(selector, (one) => one.textContent.trim());
const reasons = async () => (await readAccepted(file)).map(({ reason }) => reason).sort();
const storedVerdict = () => JSON.parse(readFileSync(join(cwd, '.uiv/report.json'), 'utf8')).verdict;

/** Types keys of which the last sends a decision, and waits for the page to take in the reply. */
async function decide(keys) {
  await tab.keyboard.type(keys);
  await tab.waitForSelector('#decisions[aria-busy=false]');
}

beforeAll(async () => {
  site = await serveSite(files);
  cwd = project({
    'uiv.yaml': {
      target: site.url,
      baseline: './baselines',
      routes: ['/', '/about'],
      viewports: ['800x600'],
      checks: { a11y: false },
      gate: 'warn',
    },
  });
  file = join(cwd, 'uiv.accepted.yaml');
  git('init', '-q', '-b', 'work');
  await uiv(['run'], { cwd });
  await uiv(['approve'], { cwd });
  Object.assign(files, { '/': shop('$94', '#8b0000', '12px'), '/about': page('<p>Since yesterday</p>') });
  await uiv(['run'], { cwd });
  visits = site.requests.length;
  review = startUiv(['review'], { cwd });
  browser = await launchChromium();
  tab = await browser.newPage();
  await tab.setViewport({ width: 1280, height: 720 });
  await vi.waitFor(() => (address = new URL(/http\S+/.exec(review.output.stdout)[0])), { timeout: 60_000 });
  await tab.goto(address.href);
}, 180_000);

afterAll(async () => {
  review?.child.kill();
  await browser?.close();
  site.close();
});

test('accepts one finding by keyboard, and moves on to the next', async () => {
  expect(await textOf('.standing')).toBe('Failed 2 blocking, 2 warnings');
  await decide('jaNew price\n');
  expect(await readAccepted(file)).toMatchObject([
    { reason: 'New price', message: expect.stringContaining('$94') },
  ]);
  expect(await textOf('.standing')).toBe('Failed 1 blocking, 2 warnings');
  expect(await textOf('.current h4')).toContain('yesterday');
  expect(await textOf('[data-status=ignored].finding summary')).toContain('New price');
});

test('shows a failed write, and keeps the file, the selection and the reason', async () => {
  mkdirSync(`${file}.tmp`);
  await decide('jxjxaNew look\n');
  expect(await textOf('[role=alert]')).toMatch(/^Cannot write .*uiv\.accepted\.yaml/);
  expect([await reasons(), await textOf('.selected')]).toEqual([['New price'], '2 findings selected']);
  await tab.evaluate(axe.source);
  expect(
    await tab.evaluate(
      'axe.run().then(({ violations }) => violations.map(({ id, nodes }) => [id, nodes[0].html]))',
    ),
  ).toEqual([]);
  rmdirSync(`${file}.tmp`);
});

test('accepts many at once', async () => {
  await decide('\n');
  expect(await reasons()).toEqual(['New look', 'New look', 'New price']);
  expect([await textOf('.standing'), await textOf('[role=alert]')]).toEqual(['Failed 1 blocking', '']);
});

test('takes back the last decision by key, and any one by its button', async () => {
  await decide('u');
  expect(await reasons()).toEqual(['New price']);
  await decide('xjxa\n');
  await tab.click('.finding[data-status=ignored] summary');
  await tab.click('.finding[open] [data-take-back]');
  await decide('');
  expect(await reasons()).toEqual(['New look', 'New look']);
  await decide('aNew price\n');
  expect(await textOf('.standing')).toBe('Failed 1 blocking');
});

const post = (headers, body) =>
  new Promise((resolve, reject) => {
    const own = {
      origin: address.origin,
      authorization: `Bearer ${address.searchParams.get('token')}`,
      ...headers,
    };
    const present = Object.fromEntries(Object.entries(own).filter(([, value]) => value));
    request(`${address.origin}/decisions`, { method: 'POST', headers: present }, (reply) =>
      resolve(reply.resume().statusCode),
    )
      .on('error', reject)
      .end(typeof body === 'string' ? body : JSON.stringify(body));
  });

test.each([
  ['no token', { authorization: undefined }, {}, 403],
  ['a wrong token', { authorization: `Bearer ${'0'.repeat(32)}` }, {}, 403],
  ['another origin', { origin: 'http://localhost:1' }, {}, 403],
  ['no origin', { origin: undefined }, {}, 403],
  ['another host', { host: 'example.test', origin: 'http://example.test' }, {}, 403],
  ['no ids', {}, { ids: [] }, 400],
  ['an older run', {}, { run: '2020-01-01T00:00:00.000Z' }, 200],
])('a request with %s changes nothing', async (_, headers, fields, status) => {
  const [{ id }] = await readAccepted(file);
  const run = await tab.$eval('#decisions', (bar) => bar.dataset.run);
  expect(await post(headers, { action: 'take-back', ids: [id], run, ...fields })).toBe(status);
  expect(await reasons()).toHaveLength(3);
});

test('without the token, the report is served with no way to write', async () => {
  const html = await (await fetch(`${address.origin}/report.html`)).text();
  expect(html).toContain('Since yesterday');
  expect(html).not.toMatch(new RegExp(`data-run="|${address.searchParams.get('token')}`));
});

test('approves one page into the baseline, after asking where the run is of another branch', async () => {
  const before = filesIn(join(cwd, 'baselines'));
  git('switch', '-q', '-c', 'other');
  const questions = [];
  tab.on('dialog', (dialog) => void dialog[questions.push(dialog.message()) > 1 ? 'accept' : 'dismiss']());
  await tab.focus('#page-2 summary');
  await tab.$eval('#page-2', (row) => (row.open = true));
  await decide('p');
  expect([questions, filesIn(join(cwd, 'baselines'))]).toEqual([
    ['The run is from the branch work, and other is checked out. Go on?'],
    before,
  ]);
  await decide('p');
  const changed = Object.entries(filesIn(join(cwd, 'baselines'))).filter(
    ([name, hash]) => before[name] !== hash,
  );
  expect(changed.map(([name]) => /about.*\.(\w+)$/.exec(name)?.[1])).toEqual(['json', 'png']);
  expect([await textOf('.standing'), await textOf('.outcome')]).toEqual([
    'Passed Nothing is left to decide',
    'Passed',
  ]);
  expect([storedVerdict(), site.requests.length]).toEqual(['pass', visits]);
});

test('ends on Ctrl-C, and the next run tells only of the accepted change that is undone', async () => {
  review.child.kill('SIGINT');
  expect((await review.done).code).toBe(0);
  expect(readFileSync(join(cwd, '.uiv/report.md'), 'utf8').split('\n')[0]).toContain('Passed');
  files['/'] = shop('$94', '#00008b', '12px');
  const { code, report } = await uiv(['run'], { cwd });
  expect([code, alarms(report)]).toMatchObject([
    1,
    [{ rule: 'infra/undone', message: expect.stringContaining('#8b0000'), occurrences: [{ route: '/' }] }],
  ]);
  expect(rulesOf(report.findings)).not.toContain('infra/unused-rule');
}, 120_000);

test('`approve --all` accepts what it can, and `approve` lists what the baseline takes in', async () => {
  writeFileSync(file, '');
  await uiv(['report', '--scenario', 'uiv.yaml'], { cwd });
  git('switch', '-q', '-c', 'third');
  const all = await uiv(['approve', '--all', '--reason', 'All meant'], { cwd });
  expect([all.code, await reasons()]).toEqual([0, ['All meant', 'All meant']]);
  expect(all.stderr).toContain('The run is from the branch other, and third is checked out.');

  const runFile = join(cwd, '.uiv/run.json');
  writeFileSync(
    runFile,
    JSON.stringify({ ...JSON.parse(readFileSync(runFile, 'utf8')), system: 'plan9-mips' }),
  );
  const { stdout, stderr } = await uiv(['approve'], { cwd });
  expect(stdout).toMatch(
    /The baseline now holds 2 findings:\n {2}block content\/text: .*\$94.*\n {2}warn visual/,
  );
  expect(stderr).toContain('The run is from plan9-mips, and the baseline from');
}, 120_000);
