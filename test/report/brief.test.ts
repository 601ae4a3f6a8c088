import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { renderBrief } from '../../src/report/brief.js';
import { renderAnnotations } from '../../src/report/ci/annotations.js';
import { renderSarif } from '../../src/report/ci/sarif.js';
import { project } from '../support/no-browser.js';
import { AWKWARD_TEXT, UNSAFE_CHARACTER, finding, report, reportOf } from './reports.js';

afterEach(() => void vi.unstubAllEnvs());

const blocksOf = (...findings) => renderBrief(report({ findings })).trimEnd().split('\n\n');

it("gives the verdict, then each finding's place, line and top frames, and no note", () => {
  const stack = `TypeError: no cart\n${[1, 2, 3, 4].map((n) => `    at f${n} (/app.js:${n}:1)`).join('\n')}`;
  const details = { location: '/app.js:1', stack };
  const [head, ...blocks] = blocksOf(finding({ details }), finding({ severity: 'info' }));
  expect(head).toMatch(/^(PASS|WARN|FAIL): /);
  expect(blocks).toHaveLength(1);
  expect(blocks[0].split('\n')).toEqual(
    expect.arrayContaining([
      '  on: /pricing (1280x720)',
      '  source: /app.js:1',
      '  stack: at f1 (/app.js:1:1) < at f2 (/app.js:2:1) < at f3 (/app.js:3:1)',
    ]),
  );
});

it("gives a flow's steps up to the one that failed", () => {
  const place = { route: '/', viewport: '1280x720', browser: 'chromium', flow: 'pay' };
  const target = ['passed', 'failed', 'skipped'].map((status, index) => ({
    text: `step ${index + 1}`,
    status,
  }));
  const flows = [{ ...place, kind: 'flow', status: 'failed', trace: { target } }];
  const findings = [finding({ occurrences: [{ ...place, count: 1 }] })];
  expect(renderBrief(report({ findings, flows }))).toContain('  steps: step 1; step 2\n');
});

it('gives the steps by which exploring found it', () => {
  const occurrences = [{ route: '/', count: 1, after: ['click button "More"', 'press Escape'] }];
  expect(blocksOf(finding({ occurrences }))[1]).toContain('  steps: click button "More"; press Escape');
});

it('keeps a finding under 1 KB, and page text as text', () => {
  const long = '漢'.repeat(5000);
  const [, block] = blocksOf(
    finding({ message: long, fix: long, details: { stack: `${long}:1`, output: long } }),
  );
  expect(Buffer.byteLength(block)).toBeLessThan(1000);
  expect(renderBrief(reportOf(AWKWARD_TEXT)).replaceAll('\n', '')).not.toMatch(UNSAFE_CHARACTER);
});

it("an annotation and a SARIF result stand at the cause's line, where the checkout has its file", () => {
  const root = project({ 'web/public/site.css': '' });
  vi.stubEnv('GITHUB_WORKSPACE', root);
  const file = join(root, 'web/uiv.yaml');
  const found = report({ findings: [finding({ details: { location: '/site.css:12' } })] });
  expect(renderAnnotations(found, file)).toMatch(/^::error file=web\/public\/site.css,line=12,title=/);
  const [{ results, tool }] = JSON.parse(renderSarif(found, { file })).runs;
  expect(results[0].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'web/public/site.css' },
    region: { startLine: 12 },
  });
  expect(tool.driver.rules[0].help.text).toContain('console');
});

it.each([
  ['frontend', 'src/App.vue:3', 'frontend/src/App.vue'],
  ['frontend/dist', 'src/App.vue:3', 'frontend/src/App.vue'],
  ['new', '/site.css:3', 'new/site.css'],
])('with the target in %s, the line %s is found in %s', (dir, location, file) => {
  const root = project({ [file]: '', 'site.css': '' });
  vi.stubEnv('GITHUB_WORKSPACE', root);
  const found = report({ apps: [{ side: 'target', dir }], findings: [finding({ details: { location } })] });
  expect(renderAnnotations(found, join(root, 'uiv.yaml'))).toContain(`file=${file},line=3,`);
});
