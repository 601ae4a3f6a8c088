import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { findBrowser } from '../../src/browser/find.js';
import { launchBrowser } from '../../src/browser/launch.js';
import { agentScript } from '../../src/capture/agent.js';
import { beginVisit, endVisit } from '../../src/capture/visit.js';
import { holdWrites } from '../../src/capture/write-guard.js';
import { CHANNELS, serveWritingSite } from './writing-site.js';

let browser;
beforeAll(
  async () =>
    (browser = await launchBrowser(await findBrowser({ name: 'chromium' }, { headless: true }), {
      headless: true,
    })),
);
afterAll(() => browser.close());

/** Opens the page, guards it if asked, and uses every channel but those that would leave an unguarded page. */
async function useChannels(isGuarded) {
  const site = await serveWritingSite();
  const tab = await browser.openTab({ emulate: {}, insecure: false, preload: agentScript() });
  const visit = await beginVisit(tab, {
    appUrl: site.url,
    viewport: { width: 800, height: 600 },
    clockMs: Date.now(),
    timeouts: { navigationMs: 10_000, jobMs: 60_000, stepMs: 5000 },
    calls: new Map(),
    signal: new AbortController().signal,
  });
  await tab.goto(site.url);
  const [frame] = tab.frames();
  await frame.evaluate('navigator.serviceWorker.ready.then(() => {})');
  await vi.waitFor(() => expect([site.openSockets(), site.reads.length]).toEqual([3, 1]), 10_000);
  await sleep(200);
  const guard = isGuarded && (await holdWrites(visit));
  for (const name of Object.keys(CHANNELS).filter((one) => isGuarded || !/Form|Tidy/.test(one))) {
    await frame.evaluate(`document.getElementById('${name}').click()`);
    await sleep(30);
  }
  await vi.waitFor(() => expect(site.reads).toHaveLength(3), 10_000);
  return { site, tab, guard };
}

test('the page writes by every channel where nothing guards it', async () => {
  const { site, tab } = await useChannels(false);
  const paths = ['fetch', 'xhr', 'beacon', 'worker', 'late', 'shared', 'service', 'frame'];
  await vi.waitFor(() => {
    expect(paths.filter((path) => !site.writes.join().includes(`/write/${path}`))).toEqual([]);
    expect(site.writes.filter((write) => write === 'socket')).toHaveLength(3);
  }, 10_000);
  await tab.close();
  site.close();
});

test('a guarded page reads, and nothing that it writes arrives', async () => {
  const { site, tab, guard } = await useChannels(true);
  await sleep(500);
  const held = (await guard.take()).map(
    ({ kind, method, url }) => `${kind} ${method} ${new URL(url).pathname}`,
  );
  expect(tab.url()).toBe(`${site.url}/`);
  await endVisit(tab);
  await tab.close();
  site.close();
  expect(site.writes).toEqual([]);
  expect(held).toEqual(
    expect.arrayContaining([
      'write PUT /write/fetch',
      'write POST /write/form',
      'write POST /write/window',
      'write SEND /socket',
      'write GET /items/7/delete',
      'pop-up GET /write/popup',
    ]),
  );
});
