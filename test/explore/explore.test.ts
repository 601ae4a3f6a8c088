import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { alarms, project, rulesOf, runScenario, runSites, uiv } from '../support/cli.js';
import { page, serveSite } from '../support/site.js';

const MENUS = page(`<p><button data-toggle>More</button></p><ul hidden><li><a href="/">Help</a></li></ul>
<div id="wrap">Gift wrap</div><script src="/menus.js"></script>`);
const MENU_SCRIPT = `document.querySelector('[data-toggle]').addEventListener('click', () => (document.querySelector('ul').hidden ^= true));
wrap.addEventListener('click', () => wrap.after('Wrapped for $2'));`;

const dialog = (price) =>
  page(`<button onclick="sizes.showModal()">Sizes</button><dialog id="sizes" aria-label="Sizes">
<button onclick="this.nextElementSibling.textContent = 'From ${price}'">Prices</button><p></p></dialog>`);

const restless = (price) =>
  page(`<p>Tea costs ${price}</p><p id="clock"></p><p id="slide">Slide 0</p>
<button onclick="this.textContent = 'Receipt ' + crypto.randomUUID()">Receipt</button>
<details><summary>Notes</summary>Best at noon</details>
<script>let slides = 0;
setInterval(() => (clock.textContent = new Date().toISOString()), 1000);
setInterval(() => (slide.textContent = 'Slide ' + ++slides), 700);</script>`);

const ENDLESS = page(`<button onclick="draw()">Next month</button><div id="days"></div>
${Array.from({ length: 2000 }, (_, n) => `<button class="${'abcd'[n % 4]}" onclick="">${n}</button>`).join('')}
<script>let month = 0;
const draw = () => (days.innerHTML = '<button class="m' + ++month + '" onclick="draw()">After month ' + 'I'.repeat(month) + '</button>');</script>`);

const showing = (label, text) => `<button onclick="this.parentNode.after('${text}')">${label}</button>`;

/** Neither the button that nothing listens to nor the framework's root is a control. */
const tucked = (price) =>
  page(`<style>li button { display: none } li:hover button { display: inline }</style>
<ul><li>Tea ${showing('Edit', `Tea costs ${price}.25`)}</li></ul><iframe title="Quote" src="/frame"></iframe>
<button>Inert</button><div id="root">A story</div>
<script>for (const type of ['click', 'input', 'submit', 'scroll']) root.addEventListener(type, () => {})</script>`);

const siteWith = ({ script, price }) =>
  serveSite({
    '/': MENUS,
    '/menus.js': script,
    '/dialog': dialog(price),
    '/restless': restless(price),
    '/endless': ENDLESS,
    '/tucked': tucked(price),
    '/frame': page(`<p>${showing('Inert', `Postage is ${price}.50`)}</p>`),
  });

let source;
let target;
beforeAll(async () => {
  [source, target] = await Promise.all([
    siteWith({ script: MENU_SCRIPT, price: '$19' }),
    siteWith({ script: '', price: '$91' }),
  ]);
});
afterAll(() => [source, target].forEach((site) => site.close()));

describe('against a source', () => {
  let run;
  const explored = (route) => alarms(run.report, route).filter(({ occurrences }) => occurrences[0].after);
  beforeAll(async () => {
    const scenario = {
      source: source.url,
      target: target.url,
      routes: ['/', '/dialog', '/restless', '/endless', '/tucked'],
      checks: { explore: { limit: 3, depth: 5 } },
      report: ['html', 'markdown', 'json', 'junit', 'findings'],
    };
    run = await runScenario(scenario, { flags: ['--only', 'explore'] });
  }, 240_000);

  test('one dead script is one finding, with all its controls', () => {
    expect(run.code).toBe(1);
    const [finding, ...others] = explored('/');
    expect(others).toEqual([]);
    expect(finding).toMatchObject({ rule: 'explore/no-effect', severity: 'block' });
    expect(finding.message).toMatch(
      /^button "More" opens a list of 1 link on the source, and does nothing on the target.*Gift wrap/,
    );
    expect(finding.occurrences.map(({ after }) => after)).toEqual([
      ['click button "More"'],
      ['click div#wrap "Gift wrap"'],
    ]);
  });

  test('a difference two clicks deep takes its ordinary rule, and has pictures of both apps', () => {
    const [{ rule, message, occurrences }] = explored('/dialog');
    expect([rule, occurrences[0].after]).toEqual([
      'content/text',
      ['click button "Sizes"', 'click button "Prices"'],
    ]);
    expect(message).toContain('"From $19" → "From $91"');
    const { before, after } = occurrences[0].reproduction;
    const html = readFileSync(join(run.dir, 'report.html'), 'utf8');
    for (const { path } of [before.source, before.target, after.source, after.target]) {
      expect(readFileSync(join(run.dir, path), 'latin1')).toContain('PNG');
      expect(html).toContain(path);
    }
  });

  test('controls in a frame, and those that show under the pointer, are operated too', () => {
    expect(
      explored('/tucked')
        .map(({ message }) => message)
        .sort(),
    ).toEqual([
      expect.stringMatching(/Postage is \$91.*after click button "Inert" in a frame$/),
      expect.stringMatching(/Tea costs \$91.*after click button "Edit" in li "Tea"$/),
    ]);
    expect(run.report.explore.leftOut.filter(({ route }) => route === '/tucked')).toEqual([]);
  });

  test('clocks, carousels, chance and a difference at rest are no effects', () => {
    expect(alarms(run.report, '/restless')).toEqual([]);
    expect(run.report.explore.leftOut.filter(({ route }) => route === '/restless')).toEqual([]);
  });

  test('a page with no end of controls stays within its limit, and every report says so', () => {
    const { tried, controls, leftOut } = run.report.explore;
    expect([tried, controls]).toEqual([12, 2011]);
    expect(leftOut.reduce((sum, { count }) => sum + count, 0)).toBe(1999);
    expect(leftOut.map(({ reason }) => reason).join()).toContain('more than the 3 controls');
    const files = ['report.html', 'report.md', 'junit.xml'].map((name) =>
      readFileSync(join(run.dir, name), 'utf8'),
    );
    for (const text of [run.stdout, ...files]) expect(text).toContain('12 of 2011 controls tried');
    const { metadata } = JSON.parse(readFileSync(join(run.dir, 'ui-findings.json'), 'utf8'));
    expect(metadata.controls).toEqual({ tried: 12, total: 2011 });
    expect(run.stderr).toContain('`--skip explore` turns this off');
  });

  test('`uiv report` finds the same with no browser', async () => {
    const { report } = await uiv(['report', '.uiv'], { cwd: run.cwd });
    expect([report.findings, report.explore]).toEqual([run.report.findings, run.report.explore]);
  });

  test("a finding's flow shows the same difference", async () => {
    const [{ id, occurrences }] = explored('/dialog');
    const scenario = {
      source: source.url,
      target: target.url,
      discover: false,
      ...load(occurrences[0].reproduction.flow),
    };
    const { report } = await runScenario(scenario, { flags: ['--only', 'flow,content'] });
    expect(alarms(report).map((finding) => finding.id)).toEqual([id]);
  });
});

test('a baseline keeps each effect, and knows of a control that has lost its script', async () => {
  const cwd = project();
  const run = ({ url }) => {
    const checks = { explore: true, a11y: false, links: false };
    writeFileSync(
      join(cwd, 'uiv.yaml'),
      JSON.stringify({ target: url, baseline: 'base', routes: ['/'], viewports: '800x600', checks }),
    );
    return uiv(['run'], { cwd });
  };
  await run(source);
  expect((await uiv(['approve'], { cwd })).stdout).toContain('Added 1 page and 2 explored actions');
  const same = await run(source);
  expect([same.code, same.report.findings, same.report.summary.controls]).toEqual([
    0,
    [],
    { tried: 2, total: 2 },
  ]);
  const [finding, ...others] = alarms((await run(target)).report);
  expect(others).toEqual([]);
  expect(finding.message).toMatch(/in the baseline, and does nothing on the target/);
  expect(finding.occurrences).toHaveLength(2);
}, 240_000);

describe('with no reference', () => {
  const WRITING =
    page(`<input type="search" aria-label="Find" oninput="" onblur="fetch('/write/blur', { method: 'POST' })">
<button onclick="fetch('/rpc', { method: 'POST', body: 'write' })">Save</button>
<button onclick="confirm('Sure?') && fetch('/write/confirmed')">Void</button>
<button onclick="location = '/write/7/delete'">Tidy</button>
<button onclick="fetch('/write/out')">Sign out</button>
<form method="post" action="/write/form" onsubmit=""><button>Send</button></form>
<button onclick="cart.add()">Add</button>
<script>fetch('/rpc', { method: 'POST', body: 'list' })</script>`);

  async function runOnWriting(app, checks, flags) {
    const writes = [];
    const site = await serveSite({
      '/': WRITING,
      async '*'(request, response) {
        const sent = `${request.url} ${Buffer.concat(await request.toArray()).toString()}`.trim();
        if (sent.includes('write')) writes.push(sent);
        response.end('{}');
      },
    });
    const scenario = { target: { url: site.url, ...app }, routes: ['/'], checks: { a11y: false, ...checks } };
    return { ...(await runScenario(scenario, { flags }).finally(site.close)), writes };
  }

  test('it finds what throws, and on a remote app not even `writes` lets one through', async () => {
    const { report, writes } = await runOnWriting({ remote: true }, { explore: { writes: true } }, [
      '--explore',
    ]);
    expect(writes).toEqual([]);
    expect(rulesOf(alarms(report))).toEqual(['console/uncaught']);
    expect(report.summary.controls).toEqual({ tried: 6, total: 7 });
    expect(report.explore.leftOut).toMatchObject([
      { name: 'button "Sign out"', reason: expect.stringContaining('sign out') },
    ]);
  }, 240_000);

  test('`writes` reaches a local app', async () => {
    const { writes } = await runOnWriting({}, { explore: { writes: true, include: 'form' } }, []);
    expect(writes).toEqual(['/write/form']);
  }, 240_000);

  test('a remote app is not explored unless asked', async () => {
    const { report, code } = await runOnWriting({ remote: true }, { explore: { depth: 1 } }, []);
    expect([code, report.explore]).toEqual([0, undefined]);
    expect(report.unchecked).toMatchObject([
      { what: 'explore', reason: expect.stringContaining('--explore') },
    ]);
  }, 240_000);
});

test('a page that is loaded anew still gets what its worker sends late', async () => {
  const siteAt = (price) => ({
    '/': page(`<p id="shelf">Waiting</p><script>
      new Worker('/stock.js').onmessage = ({ data }) => (shelf.innerHTML = data);</script>`),
    '/stock.js': `setTimeout(() => postMessage(${JSON.stringify(
      showing('Tea', 'Tea costs $3') + `<b>${showing('Mugs', `Mugs cost ${price}`)}</b>`,
    )}), 900)`,
  });
  const { report, stderr } = await runSites(
    { source: siteAt('$8'), target: siteAt('$9'), routes: ['/'] },
    { flags: ['--only', 'content,explore'], env: { DEBUG: 'uiv:explore' } },
  );
  expect(stderr.match(/: loading/g).length).toBeGreaterThan(1);
  expect(report.explore).toMatchObject({ tried: 2, controls: 2 });
  expect(alarms(report).map(({ message }) => message)).toEqual([expect.stringMatching(/\$8.*\$9.*"Mugs"/)]);
});
