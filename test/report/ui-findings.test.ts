import { describe, expect, it } from 'vitest';
import { renderUiFindings } from '../../src/report/ui-findings.js';
import {
  AWKWARD_TEXT,
  CI_COMMAND,
  UNSAFE_CHARACTER,
  finding,
  report,
  reportOf,
  startFailure,
} from './reports.js';
import { runSites } from '../support/cli.js';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const render = (fields) => JSON.parse(renderUiFindings(report(fields)));

describe('ui-findings.json', () => {
  it("lists a real run's faults page by page", async () => {
    const html = `<!doctype html><html lang="en"><title>Home</title><main><h1>Home</h1>
      <div style="width:2000px">Wide</div>${'<button style="width:40px;height:40px"></button>'.repeat(4)}</main>
      <script>console.error('No cart'); fetch('/stock')</script>`;
    const { dir, sites } = await runSites({
      target: { '/': html, '/stock': (_, response) => response.writeHead(503).end() },
      routes: ['/', '/gone'],
      viewports: ['375x667'],
      report: ['findings'],
    });
    const found = JSON.parse(readFileSync(join(dir, 'ui-findings.json'), 'utf8'));
    const home = { route: '/', viewport: '375x667' };
    const address = (path) => new URL(path, sites.target.url).href;
    const button = { target: [expect.stringContaining('button')], html: expect.stringContaining('<button') };
    expect(found).toMatchObject({
      metadata: { url: address('/'), routes: ['/', '/gone'], timestamp: expect.any(String) },
      console: [{ ...home, text: 'No cart', location: '/:3' }],
      network: [{ ...home, url: address('/stock'), severity: '5xx', status: 503 }],
      a11y: [{ ...home, id: 'button-name', impact: 'critical', nodes: 4, sample: [button, button, button] }],
      layout: [{ ...home, issue: 'horizontal_scroll' }],
      navigationFailures: [{ route: '/gone', status: 404, url: address('/gone') }],
    });
    expect(found.screenshots[0]).toEqual({ ...home, path: expect.stringMatching(/^screenshots\/target\//) });
  });

  it('tells of what gave no answer, and leaves out what is fixed or ignored', () => {
    const findings = [
      finding({ rule: 'network/failed', details: { url: 'u', method: 'GET', failure: 'reset' } }),
      finding({ rule: 'a11y/not-run', message: 'axe hung' }),
      finding({ rule: 'load/navigation-failed', message: 'It crashed' }),
      finding({ change: 'fixed' }),
      finding({ ignored: 'Known' }),
    ];
    expect(render({ findings })).toMatchObject({
      console: [],
      network: [{ url: 'u', severity: 'requestfailed', method: 'GET', failure: 'reset' }],
      a11y: [{ error: 'axe hung' }],
      navigationFailures: [{ error: 'It crashed' }],
    });
  });

  it.each([
    ['inconclusive', 'block', 'INCONCLUSIVE'],
    ['warn', 'warn', 'INCONCLUSIVE'],
    ['skipped', 'info', 'SKIPPED'],
  ])('gives a status in place of empty lists for an empty run that is %s', (verdict, severity, status) => {
    expect(render({ verdict, pages: [], findings: [{ ...startFailure, severity }] })).toEqual({
      metadata: expect.any(Object),
      status,
      reason: startFailure.message,
      logs: startFailure.details.output,
    });
  });

  it('keeps page text exactly, and is safe to print', () => {
    const json = renderUiFindings(reportOf(AWKWARD_TEXT));
    expect(JSON.parse(json).console[0].text).toBe(AWKWARD_TEXT);
    expect(json).not.toMatch(UNSAFE_CHARACTER);
    expect(json).not.toMatch(CI_COMMAND);
  });
});

it('lists sideways scrolling on a device, which the mobile check reports', () => {
  const { layout } = JSON.parse(
    renderUiFindings(report({ findings: [finding({ rule: 'mobile/overflow' })] })),
  );
  expect(layout).toMatchObject([{ route: '/pricing', issue: 'horizontal_scroll' }]);
});
