import { describe, expect, test } from 'vitest';
import { brief } from '../support/captures.js';

const sorted = (lines) => lines.toSorted((a, b) => a.localeCompare(b));

/**
 * Gives `rule(id, row, otherCases)` for the inputs that `judge` takes. A row has:
 * - `given`, which yields the rule's finding and no other but those in `also`;
 * - `severity`, and `says`, a piece of its message;
 * - `existing`, where the rule can be: its severity once the source is as the target;
 * - `nearMiss`, which yields nothing.
 * `otherCases` are more rows by name, each with the first one's `severity` unless it has its own.
 */
export const tableOf =
  (judge) =>
  (id, row, otherCases = {}) => {
    const testRow = (name, { given, severity, says, also = [] }) =>
      test(`${name}: ${severity}`, async () => {
        const findings = await judge(given);
        expect(sorted(findings.map(brief))).toEqual(sorted([`${id} ${severity} new`, ...also]));
        expect(findings.find(({ rule }) => rule === id).message).toContain(says);
      });

    describe(`${id}`, () => {
      testRow('new', row);
      for (const [name, other] of Object.entries(otherCases))
        testRow(name, { severity: row.severity, ...other });

      test.each(row.existing ? [row.existing] : [])('existing: %s', async (severity) => {
        const findings = await judge({ ...row.given, source: row.given.target });
        expect(findings.filter(({ rule }) => rule === id).map(brief)).toEqual([`${id} ${severity} existing`]);
      });

      test('a near miss gives nothing', async () => {
        expect(row.nearMiss).toBeDefined();
        expect((await judge(row.nearMiss)).map(({ rule, message }) => `${rule}: ${message}`)).toEqual([]);
      });
    });
  };
