import { describe, expect, test } from 'vitest';
import { load } from '../scenario/project.js';

describe('the flags', () => {
  const FILE = 'target: localhost:3000\nbrowsers: [{ name: firefox, connect: "ws://localhost:9222" }]';

  test('--cross-browser gives three engines and two devices, and keeps where a browser is', async () => {
    const { browsers, devices, checks } = await load(FILE, { flags: { crossBrowser: true } });
    expect(browsers).toEqual([
      { name: 'firefox', connect: 'ws://localhost:9222/' },
      { name: 'chromium' },
      { name: 'webkit' },
    ]);
    expect(devices).toEqual(['iphone-14-pro', 'pixel-7']);
    expect(checks.enabled).toEqual(expect.arrayContaining(['browsers', 'mobile']));
  });

  test('--full turns on every check that has something to judge, and submits no form', async () => {
    const scenario = await load(`${FILE}\nchecks: { a11y: false }`, { flags: { full: true, skip: 'links' } });
    expect([scenario.viewports, scenario.browsers, scenario.devices].map(({ length }) => length)).toEqual([
      5, 3, 6,
    ]);
    expect(scenario.checks.enabled).toEqual(
      expect.arrayContaining(['a11y', 'perf', 'smoke', 'browsers', 'mobile']),
    );
    expect(scenario.checks.enabled.filter((name) => /links|flow|api/.test(name))).toEqual([]);
    expect(scenario.formValues).toBeUndefined();
  });

  test.each([
    ['', { crossBrowser: true, skip: 'browsers' }, '--cross-browser needs the browsers check'],
    ['', { only: 'mobile' }, 'needs a device'],
    ['checks: { browsers: true }', {}, 'needs two engines'],
    ['devices: [iphone-14]', {}, 'iphone-14-pro'],
    ['browsers: [{ name: webkit, connect: "ws://localhost:1" }]', {}, "WebDriver server's http URL"],
    ['browsers: [{ name: webkit, connect: "ftp://localhost" }]', {}, 'not a ws or http URL'],
    [
      'browsers: [{ name: firefox, connect: "localhost:4444", executablePath: firefox }]',
      {},
      'together with `connect`',
    ],
  ])('%s %j is refused', async (text, flags, complaint) => {
    await expect(load(`target: localhost:3000\n${text}`, { flags })).rejects.toThrow(complaint);
  });
});
