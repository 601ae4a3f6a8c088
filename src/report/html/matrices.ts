import { type Consistency, ENGINE_LABELS } from '../../model/index.js';
import { fileLink } from '../shared/links.js';
import {
  browserMatrix,
  describeDeductions,
  deviceMatrix,
  type Matrix,
  type MatrixRow,
} from '../shared/matrices.js';
import type { Context } from './context.js';

const MAX_ROWS = 200;

function differenceView(consistency: Consistency, context: Context): object {
  const { route, viewport, as, colorScheme, locale, browsers, likelyCause } = consistency;
  const pictures = browsers.flatMap((browser) => {
    const picture = context.pageAt({ route, viewport, as, colorScheme, locale, browser })?.page.screenshots
      .target;
    return picture ? [{ ...picture, href: fileLink(picture.path), label: ENGINE_LABELS[browser] }] : [];
  });
  return { likelyCause, viewport, pictures };
}

const rowView = ({ route, as, cells, consistency }: MatrixRow, context: Context): object => ({
  route,
  as,
  cells: cells.map(
    (cell) => cell && { tone: cell.tone, label: cell.label, anchor: context.pageAt(cell.page)?.anchor },
  ),
  consistency: consistency && { score: consistency.score, deductions: describeDeductions(consistency) },
  difference: consistency?.likelyCause && differenceView(consistency, context),
});

const matrixView = (matrix: Matrix | undefined, context: Context): object | undefined =>
  matrix && {
    columns: matrix.columns,
    span: matrix.columns.length + 2,
    rows: matrix.rows.slice(0, MAX_ROWS).map((row) => rowView(row, context)),
    leftOut: Math.max(0, matrix.rows.length - MAX_ROWS),
  };

export const browsersView = (context: Context): object | undefined =>
  matrixView(browserMatrix(context.report), context);

export const devicesView = (context: Context): object | undefined =>
  matrixView(deviceMatrix(context.report), context);
