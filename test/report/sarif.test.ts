import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { renderSarif } from '../../src/report/ci/sarif.js';
import {
  AWKWARD_TEXT,
  CI_COMMAND,
  UNSAFE_CHARACTER,
  finding,
  fullReport,
  report,
  reportOf,
  settings,
  startFailure,
} from './reports.js';

const schemaFile = createRequire(import.meta.url).resolve(
  '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json',
);
// It is written in draft 4, which differs from Ajv's draft in these two keys alone.
const { $schema: _draft, id: _id, ...schema } = JSON.parse(readFileSync(schemaFile, 'utf8'));
const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);

beforeEach(() => {
  vi.stubEnv('GITHUB_WORKSPACE', resolve('checkout'));
  return () => vi.unstubAllEnvs();
});

function runOf(value, others = {}) {
  const log = JSON.parse(renderSarif(value, settings({}, others)));
  validate(log);
  expect(validate.errors).toBeNull();
  return log.runs[0];
}

const fileOf = ({ locations }) => locations[0].physicalLocation.artifactLocation.uri;

describe('report.sarif', () => {
  it('has a result for each finding, on the scenario file', () => {
    const { results, tool, invocations } = runOf(fullReport(), {
      file: resolve('checkout/e2e/my shop.yaml'),
    });
    expect(results.map(({ level }) => level)).toEqual(['error', 'error', 'error', 'warning', 'note']);
    expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual(
      fullReport().findings.map(({ rule }) => rule),
    );
    expect(fileOf(results[1])).toBe('e2e/my%20shop.yaml');
    expect(results[1].message.text).toContain('On /pricing and /製品');
    expect(results[1].partialFingerprints['uivFinding/v1']).toBe('f1');
    expect(invocations[0].executionSuccessful).toBe(true);
  });

  it('names the route where the scenario is no file of the checkout', () => {
    for (const file of [undefined, resolve('elsewhere.yaml')])
      expect(fileOf(runOf(report(), { file }).results[0])).toBe('pricing');
  });

  it('leaves out what is fixed, and what is ignored, for which code scanning would open an alert', () => {
    const findings = [finding({ change: 'fixed' }), finding({ severity: 'info', ignored: 'Known' })];
    expect(runOf(report({ findings })).results).toEqual([]);
  });

  it('says that a run without evidence did not succeed', () => {
    expect(runOf(report({ findings: [startFailure] })).invocations).toMatchObject([
      { executionSuccessful: false, toolExecutionNotifications: [{ descriptor: { id: 'infra/start' } }] },
    ]);
  });

  it('keeps page text as text', () => {
    const { text } = runOf(reportOf(AWKWARD_TEXT)).results[0].message;
    expect(text).toContain('\\[link\\](javascript');
    expect(text).toContain('{{0}}');
    const json = renderSarif(reportOf(AWKWARD_TEXT), settings());
    expect(json).not.toMatch(UNSAFE_CHARACTER);
    expect(json).not.toMatch(CI_COMMAND);
  });
});
