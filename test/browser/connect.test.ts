// Browsers that uiv does not start.
import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { afterAll, expect, test } from 'vitest';
import { startChild } from '../../src/browser/child.js';
import { FLAGS } from '../../src/browser/chromium/launch.js';
import { findBrowser } from '../../src/browser/find.js';
import { startDriver } from '../../src/browser/webkit/server.js';
import { alarms, project, rulesOf, runSites } from '../support/cli.js';
import { page } from '../support/site.js';

const children = [];
afterAll(async () => {
  for (const child of children.toReversed()) await child.stop();
});

const programOf = async (name) => (await findBrowser({ name }, { headless: true })).executablePath;

async function start(command, args, pattern, signal) {
  const child = startChild(command, args, { signal });
  children.push(child);
  await expect.poll(() => child.output(), { timeout: 60_000 }).toMatch(pattern);
  return pattern.exec(child.output())[0];
}

let webDriver;
async function startWebDriver() {
  const display = await start(
    'Xvfb',
    ['-displayfd', '1', '-screen', '0', '1280x1024x24', '-nolisten', 'tcp'],
    /^\d+$/m,
    'TERM',
  );
  const env = {
    ...process.env,
    DISPLAY: `:${display}`,
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
    NO_AT_BRIDGE: '1',
    WEBKIT_DISABLE_COMPOSITING_MODE: '1',
  };
  const driver = await startDriver(await programOf('webkit'), {
    env,
    args: (port) => [`--port=${port}`, '--host=127.0.0.1'],
  });
  children.push(driver);
  return driver.url;
}

const shop = (price) => ({
  '/': page(`<p>Lamp, ${price}</p><button onclick="this.after('In the cart at ${price}')">Add</button>`),
});
const CHANGE = { source: shop('20 EUR'), target: shop('25 EUR'), routes: ['/'], checks: { a11y: false } };

test("a Chromium's DevTools socket, which is left running", async () => {
  const args = [
    ...FLAGS,
    '--headless',
    '--no-sandbox',
    '--remote-debugging-port=0',
    `--user-data-dir=${project()}`,
  ];
  const connect = await start(await programOf('chromium'), args, /ws:\/\/\S+(?=\n)/, 'KILL');
  const { code, report } = await runSites(
    { ...CHANGE, browsers: [{ name: 'chromium', connect }] },
    { env: { UIV_CHROMIUM: '/nowhere' } },
  );
  expect([code, alarms(report).map(({ message }) => message)]).toEqual([
    1,
    [expect.stringMatching(/20.*25/)],
  ]);
  const tabs = await (await fetch(`http://${new URL(connect).host}/json/list`)).json();
  expect(tabs.filter(({ url }) => url.includes('127.0.0.1'))).toEqual([]);
});

test('a WebDriver server with one session serves both apps and a flow, and is left free', async () => {
  const connect = await (webDriver ??= startWebDriver());
  const flows = { add: { steps: [{ goto: '/' }, { click: { button: 'Add' } }, { snapshot: 'added' }] } };
  const { code, report } = await runSites(
    { ...CHANGE, flows, browsers: [{ name: 'webkit', connect }] },
    { env: { UIV_WEBKIT: '/nowhere' } },
  );
  expect([code, report.flows[0].status]).toEqual([1, 'passed']);
  expect(new Set(rulesOf(alarms(report)))).toEqual(new Set(['content/text']));
  expect(alarms(report).flatMap(({ occurrences }) => occurrences.map(({ step }) => step))).toEqual(
    expect.arrayContaining([undefined, 'added']),
  );
  expect((await (await fetch(`${connect}/status`)).json()).value.ready).toBe(true);
});

test("what a WebKit that cannot reach uiv's proxy does not see is never called clean", async () => {
  const driver = await (webDriver ??= startWebDriver());
  // This server has no browser that takes a proxy.
  const grid = createServer((request, response) => void relay(request, response));
  async function relay(request, response) {
    const body = Buffer.concat(await request.toArray());
    if (body.includes('--proxy'))
      return response.writeHead(500).end('{"value":{"error":"session not created"}}');
    send(`${driver}${request.url}`, { method: request.method }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode)),
    ).end(body);
  }
  await once(grid.listen(0, '127.0.0.1'), 'listening');
  const browsers = [{ name: 'webkit', connect: `http://127.0.0.1:${grid.address().port}` }];
  const { report } = await runSites({
    target: { '/': page('<img src="data:,"><script>missing()</script>') },
    routes: ['/'],
    browsers,
  });
  grid.close().closeAllConnections();
  const statusOf = (check) => report.checks.find(({ name }) => name === check).status;
  expect(['load', 'console', 'network', 'a11y'].map(statusOf)).toEqual([
    'pass',
    'skipped',
    'skipped',
    'fail',
  ]);
  expect(report.unchecked.map(({ what }) => what)).toEqual(['network', 'console']);
});

test('an address at which nothing answers is inconclusive, and its password is not shown', async () => {
  const closed = createServer();
  await once(closed.listen(0, '127.0.0.1'), 'listening');
  const connect = `http://ann:sesame@127.0.0.1:${closed.address().port}`;
  await once(closed.close(), 'close');
  const { code, report, stderr } = await runSites({
    target: shop('1'),
    routes: ['/'],
    browsers: [{ name: 'firefox', connect }],
  });
  expect([code, alarms(report)[0].message]).toEqual([
    3,
    expect.stringContaining('Could not use Firefox at http://127.0.0.1'),
  ]);
  expect(JSON.stringify(report) + stderr).not.toContain('sesame');
});
