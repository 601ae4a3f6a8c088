// Baselines, shards and --last-failed.
import { expect, test } from 'vitest';
import { project, uiv } from '../support/cli.js';
import { filesIn } from '../gate/support.js';
import { page, reply, serveSite } from '../support/site.js';
import { KB } from './support.js';

test('a bundle that grows past its baseline is found by a shard, merged, repeated and approved', async () => {
  let bundleKb = 20;
  const site = await serveSite({
    '/': page(),
    '/shop': page('<script src="/shop.js"></script>'),
    '/shop.js': (...call) =>
      reply(200, ' '.repeat(bundleKb * KB), { 'content-type': 'text/javascript' })(...call),
  });
  const off = Object.fromEntries(['lcp', 'fcp', 'ttfb', 'load'].map((name) => [name, false]));
  const checks = { a11y: false, perf: { runs: 1, lighthouse: false, routes: '/shop' } };
  const scenario = {
    target: site.url,
    baseline: 'baseline',
    viewports: '400x300',
    routes: ['/', '/shop'],
    gate: { failOn: 'warn' },
  };
  const cwd = project({ 'uiv.yaml': { ...scenario, checks, budgets: off } });
  const command = (line, out) => uiv(line.split(' '), { cwd, out });
  const messages = ({ report }) =>
    report.findings.filter(({ severity }) => severity !== 'info').map(({ message }) => message);
  const approved = () =>
    Object.entries(filesIn(`${cwd}/baseline`)).filter(([name]) => name.endsWith('.perf.json'));

  try {
    await command('run');
    await command('approve');
    const first = approved();
    expect(first).toHaveLength(1);

    bundleKb = 120;
    const [one, two] = [
      await command('run --shard 1/2 --out 1', '1'),
      await command('run --shard 2/2 --out 2', '2'),
    ];
    expect([one.code, one.report.perf, two.code]).toEqual([0, undefined, 1]);
    const merged = await command('report 1 2 --out .uiv');
    expect(messages(merged)).toEqual([expect.stringContaining('/shop.js grew by 100 KB')]);
    expect(merged.report.perf).toEqual(two.report.perf);

    const again = await command('run --last-failed');
    expect(again.report.pages.map(({ route }) => route)).toEqual(['/shop']);
    expect(messages(again)).toEqual(messages(merged));
    await command('approve');
    expect(approved()).not.toEqual(first);
  } finally {
    site.close();
  }
}, 600_000);
