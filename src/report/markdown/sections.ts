import type { Report } from '../../model/index.js';
import { plural, truncate } from '../../text/text.js';
import { describeProgress, nameOfFlow, stateOfFlow, worstFlowsFirst } from '../shared/flows.js';
import { browserMatrix, deviceMatrix, type Matrix } from '../shared/matrices.js';
import { worstRoutesFirst } from '../shared/perf.js';
import { requirementsView } from '../shared/requirements.js';
import { topErrorsOf } from '../shared/top-errors.js';
import * as words from '../shared/wording.js';
import { findingsView } from './findings.js';
import { ICONS } from './icons.js';
import { matrixRow } from './matrices.js';
import { perfRoute } from './perf.js';

const MAX_STEPS = 5;
const MAX_TABLES = 10;
export const MAX_ROWS = 20;

/** A partial's data, or nothing to leave it out. `most` bounds every list, and shrinks until the comment fits. `inFull` findings have their evidence. */
type MarkdownView = (report: Report, most: number, inFull: number) => object | undefined;

function someRows<Item>(items: Item[], most: number, rowOf: (item: Item) => object): object | undefined {
  const shown = items.slice(0, Math.min(most, MAX_ROWS));
  return items.length > 0 ? { rows: shown.map(rowOf), leftOut: items.length - shown.length } : undefined;
}

const matrixView = (matrix: Matrix | undefined, most: number): object | undefined =>
  matrix && { columns: matrix.columns, ...someRows(matrix.rows, most, matrixRow) };

/** By the name of the partial, in the order of the report. */
const SECTIONS: Record<string, MarkdownView> = {
  // With one thing to do, the finding says it better.
  steps: (report, most) =>
    words.stepsOf(report).length < 2
      ? undefined
      : words
          .stepsOf(report)
          .slice(0, Math.min(most, MAX_STEPS))
          .map(({ action, where, findings }, index) => ({
            number: index + 1,
            action: truncate(action, 100),
            where,
            count: plural(findings.length, 'finding'),
          })),
  findings: ({ findings }, most, inFull) => findingsView(findings, most, inFull),
  flows: ({ flows }, most) =>
    someRows(worstFlowsFirst(flows), most, (flow) => {
      const { tone, label } = stateOfFlow(flow);
      return {
        name: truncate(nameOfFlow(flow), 100),
        setting: truncate(words.describeSetting({ ...flow, flow: undefined }), 100),
        icon: ICONS[tone === 'block' ? 'fail' : tone],
        label,
        progress: describeProgress(flow),
      };
    }),
  browsers: (report, most) => matrixView(browserMatrix(report), most),
  devices: (report, most) => matrixView(deviceMatrix(report), most),
  requirements: (report, most) =>
    someRows(requirementsView(report), most, ({ id, status, label, coveredBy }) => ({
      id: truncate(id, 100),
      icon: ICONS[status],
      label,
      coveredBy: truncate(coveredBy, 200),
    })),
  errors: (report, most) => topErrorsOf(report).slice(0, most),
  performance: ({ perf = [] }, most) =>
    someRows(worstRoutesFirst(perf), Math.min(most, MAX_TABLES), perfRoute),
  unchecked: ({ unchecked }, most) =>
    someRows(unchecked, most, ({ what, reason, places }) => ({
      what: truncate(words.describeGap(what), 200),
      reason: truncate(reason, 300),
      where: words.describePlaces(places),
    })),
  checks: ({ checks }) =>
    checks.map((check) => ({
      name: check.name,
      label: words.checkLabel(check.name),
      icon: ICONS[check.status],
      status: check.status,
      result: words.describeCheck(check),
    })),
};

export const sectionsView = (report: Report, most: number, inFull: number): object[] =>
  Object.entries(SECTIONS).flatMap(([id, view]) => {
    const data = view(report, most, inFull);
    return !data || (Array.isArray(data) && data.length === 0) ? [] : { id, data };
  });
