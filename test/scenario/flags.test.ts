import { join } from 'node:path';
import { Command } from 'commander';
import { describe, expect, it } from 'vitest';
import { addRunFlags } from '../../src/cli/run-flags.js';
import type { RunFlags } from '../../src/scenario/flags.js';
import { loadScenario } from '../../src/scenario/load.js';
import { cwd, load, refusal, TARGET } from './project.js';

const parse = (line: string) =>
  addRunFlags(new Command().exitOverride().configureOutput({ writeErr: () => {} }))
    .parse(line.split(' '), { from: 'user' })
    .opts<RunFlags>();
const alone = (line: string) => loadScenario(undefined, { cwd, flags: parse(line) });
const over = (text: string, line: string) => load(text, { flags: parse(line) }, 'scenarios/a.yaml');

it('holds only the flags that were given', () => {
  expect(parse('--url a --json --yes')).toEqual({ targetUrl: 'a', json: true, yes: true });
});

it('describes a run with two URLs and no file', async () => {
  expect(await alone('--source-url localhost:3000 --target-url localhost:3001')).toMatchObject({
    name: 'localhost:3001',
    file: undefined,
    source: { url: 'http://localhost:3000/', dir: undefined },
    target: { url: 'http://localhost:3001/', dir: undefined },
    headless: true,
    report: { dir: join(cwd, '.uiv') },
  });
});

describe('flags beat the file', () => {
  it('and keep its other settings', async () => {
    const text = `${TARGET}workers: 1\ngate: { only: all }\nreport: [json]\nchecks: { visual: { threshold: 1, mask: .a } }`;
    const line =
      '--workers 5 --fail-on WARN --out o --threshold loose --no-headless --allow-inconclusive --route a/* --route **/b';
    expect(await over(text, line)).toMatchObject({
      workers: 5,
      gate: { failOn: 'warn', only: 'all', allowInconclusive: true },
      report: { dir: join(cwd, 'o'), formats: ['json'] },
      checks: { visual: { thresholdPercent: 20, mask: ['.a'] } },
      headless: false,
      routeFilter: ['/a/*', '**/b'],
    });
  });

  it('a URL means that the app is already up', async () => {
    const { target } = await over(
      'target: { dir: missing, start: "${UNSET}", port: 1, insecure: true }',
      '--url localhost:9',
    );
    expect(target).toMatchObject({
      url: 'http://localhost:9/',
      dir: undefined,
      start: undefined,
      port: undefined,
      insecure: true,
    });
  });

  it('a URL stands in for a missing target', async () => {
    expect((await over('routes: /a', '--url localhost:9')).target.url).toBe('http://localhost:9/');
  });

  it('a port moves the app, and its URL with it', async () => {
    const { source, target } = await over(`${TARGET}source: { port: 1 }`, '--port 4000 --source-port 4001');
    expect([target.url, source?.port]).toEqual(['http://localhost:4000/', 4001]);
  });

  it('--remote allows both apps', async () => {
    const { source, target } = await over(
      'target: https://a.example',
      '--source-url https://b.example --remote',
    );
    expect([source?.remote, target.remote]).toEqual([true, true]);
  });

  it('--visual takes three sizes', async () => {
    const { viewports } = await over(`${TARGET}viewports: laptop`, '--visual');
    expect(viewports.map(({ width }) => width)).toEqual([1920, 768, 375]);
  });

  it.each([
    ['--only a11y,Console', 'load console a11y'],
    ['--only layout --only network', 'load network layout'],
    [
      '--skip console,layout',
      'load network content links forms requests state headers pointer keyboard media',
    ],
    [
      '--a11y',
      'load console network layout a11y content links forms requests state headers pointer keyboard media',
    ],
    ['--only load --visual', 'load visual'],
    ['--only load --threshold 3', 'load visual'],
  ])('%s runs: %s', async (line, names) => {
    const { checks } = await over(`${TARGET}checks: { a11y: false, visual: false }`, line);
    expect(checks.enabled.join(' ')).toBe(names);
  });
});

describe('bad flags are refused by name', () => {
  it.each([
    ['--workers many', '--workers: "many" is not a whole number'],
    ['--port 0', '--port: "0" is not a port'],
    ['--port 2', '--port: "2" is not the port of --target-url'],
    ['--source-port 2', '--source-port is given, but there is no source app'],
    ['--source-url https://a.example', '--source-url: "https://a.example" is not on this machine'],
    ['--source-url=', '--source-url is empty'],
    ['--threshold strct', 'Did you mean `strict`?'],
    ['--threshold 200', '--threshold: "200" is more than 100%'],
    ['--fail-on error', '--fail-on: "error" is not block or warn'],
    ['--only visaul', '--only: "visaul" is not a check. Did you mean `visual`?'],
    ['--only=', '--only names no check'],
    ['--route=', '--route is empty'],
    ['--skip load', '--skip: the load check cannot be turned off'],
    ['--only a11y --skip a11y', '--only needs the a11y check, which --skip turns off'],
    ['--visual --skip visual', '--visual needs the visual check, which --skip turns off'],
    ['--threshold 1 --skip visual', '--threshold needs the visual check'],
  ])('%s', async (line, part) => {
    expect((await refusal(alone(`--url localhost:1 ${line}`))).split('\n')).toEqual([
      expect.stringContaining(part),
    ]);
  });

  it('together with the problems of the file', async () => {
    expect((await refusal(over(`${TARGET}retries: x`, '--workers 0'))).split('\n')).toEqual([
      expect.stringMatching(/^--workers/),
      expect.stringMatching(/^scenarios\/a.yaml:2:10/),
    ]);
  });

  it('with no file and no target', async () => {
    expect(await refusal(alone('--source-url localhost:1'))).toContain('pass --target-url');
  });

  it('while they are parsed', () => {
    expect(() => parse('--headless --no-headless')).toThrow(
      '--headless and --no-headless cannot be used together',
    );
    expect(() => parse('--url a --target-url b')).toThrow('given twice');
  });
});
