import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { renderJson } from '../../src/report/json.js';
import { writeReports } from '../../src/report/write.js';
import {
  AWKWARD_TEXT,
  CI_COMMAND,
  UNSAFE_CHARACTER,
  finding,
  report,
  reportOf,
  settings,
  startFailure,
} from './reports.js';

const schema = JSON.parse(readFileSync(new URL('../../schemas/report.schema.json', import.meta.url), 'utf8'));
const validate = new Ajv({ strict: true, strictRequired: false }).compile(schema);

async function write(value, formats) {
  const files = new Map();
  const names = await writeReports(value, settings({ formats }), {
    write: async (name, data) => void files.set(name, data),
  });
  return { names, files };
}

describe('writeReports', () => {
  it('writes report.json whatever the formats, and each format once', async () => {
    expect((await write(report(), [])).names).toEqual(['report.json']);
    const { names, files } = await write(report(), ['html', 'json', 'markdown', 'html']);
    expect(names).toEqual(['report.json', 'report.html', 'report.md']);
    expect([...files.keys()]).toEqual(names);
  });

  it('reports a run that never reached a page in every format', async () => {
    const empty = report({
      verdict: 'inconclusive',
      apps: [],
      checks: [],
      pages: [],
      unchecked: [],
      findings: [startFailure],
      summary: { pages: { checked: 0, failed: 0, skipped: 0 }, findings: { block: 1, warn: 0, info: 0 } },
    });
    const { files } = await write(empty, ['html', 'markdown', 'findings']);
    for (const text of files.values()) {
      expect(text).toMatch(/inconclusive/i);
      expect(text).toContain('Cannot find module');
      expect(text).not.toMatch(/undefined|NaN/);
    }
  });
});

describe('report.json', () => {
  it('fits its schema, with added fields too', () => {
    const grown = { ...report({ findings: [{ ...finding(), added: 1 }] }), added: 1 };
    for (const value of [report(), reportOf(AWKWARD_TEXT), report({ findings: [startFailure] }), grown]) {
      validate(JSON.parse(renderJson(value)));
      expect(validate.errors).toBeNull();
    }
  });

  it.each([
    ['an unknown verdict', { verdict: 'fine' }],
    ['a page with no route', { pages: [{ ...report().pages[0], route: undefined }] }],
    ['a message over 300 characters', { findings: [finding({ message: 'x'.repeat(301) })] }],
  ])('does not fit its schema with %s', (_, fields) => {
    expect(validate(JSON.parse(renderJson(report(fields))))).toBe(false);
  });

  it('keeps page text exactly, and is safe to print', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), (text) => {
        const value = reportOf(AWKWARD_TEXT + text);
        const json = renderJson(value);
        expect(JSON.parse(json)).toEqual(value);
        expect(json).not.toMatch(UNSAFE_CHARACTER);
        expect(json).not.toMatch(CI_COMMAND);
      }),
    );
  });
});
