import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runSites } from '../support/cli.js';

it("ui-findings.json lists a real run's faults page by page", async () => {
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
