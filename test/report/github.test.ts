import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { renderAnnotations } from '../../src/report/ci/annotations.js';
import { project, runScenario } from '../support/no-browser.js';
import { AWKWARD_TEXT, UNSAFE_CHARACTER, finding, report, reportOf } from './reports.js';

const linesOf = (value) => renderAnnotations(value).trimEnd().split('\n');

describe('under GitHub Actions', () => {
  it('annotates the ten worst of each level, and no note', () => {
    const findings = ['block', 'warn', 'info'].flatMap((severity) => Array(12).fill(finding({ severity })));
    const lines = linesOf(report({ findings }));
    expect(lines).toHaveLength(20);
    expect(lines[0]).toBe(
      '::error title=uiv console/error::console.error: the cart is undefined%0AOn /pricing (1280x720)',
    );
    expect(lines[10]).toMatch(/^::warning /);
  });

  it('lets page text neither end an annotation nor begin a command', () => {
    const lines = linesOf(reportOf(AWKWARD_TEXT));
    expect(lines.map((line) => line.split('::')[1])).toEqual([
      'error title=uiv console/error',
      'error title=uiv infra/start',
    ]);
    expect(lines[0]).toContain('100%250A');
    expect(lines.join('')).not.toMatch(UNSAFE_CHARACTER);
    expect(lines.join('')).not.toMatch(/##\w*\[/);
  });

  const failingApp = { target: { start: 'node exit.js' }, api: { requests: '/' } };
  const files = { 'exit.js': 'process.exit(1)' };

  it('adds to the step summary, and keeps stdout for the report with --json', async () => {
    const summary = join(project({ 'summary.md': 'Earlier\n' }), 'summary.md');
    const env = { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: summary };
    const { stdout, stderr } = await runScenario(failingApp, { files, env, flags: ['--json'] });
    expect(JSON.parse(stdout).verdict).toBe('inconclusive');
    expect(stderr).toMatch(/^::error title=uiv infra\/start::/m);
    expect(readFileSync(summary, 'utf8')).toMatch(/^Earlier\n# .*Inconclusive/);
  });

  it('keeps its exit code when the step summary cannot be written', async () => {
    const env = { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: project() };
    const { code, stderr } = await runScenario(failingApp, { files, env });
    expect(code).toBe(3);
    expect(stderr).toContain('Could not write the step summary');
  });
});
