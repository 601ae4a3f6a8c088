// Each route against each engine, and against each device.
import type { Consistency, PageResult, Report, Where } from '../../model/index.js';
import { ENGINE_LABELS } from '../../model/index.js';
import { groupBy } from '../../util/group-by.js';
import { PAGE_STATES, rankOfPage, stateOf } from './page-state.js';

export interface MatrixRow {
  route: string;
  as?: string;
  /** For each column, the worst of its pages there. */
  cells: ({ page: PageResult; tone: 'block' | 'warn' | 'skipped' | 'pass'; label: string } | undefined)[];
  /** At the viewport where the engines agree least. */
  consistency?: Consistency;
}

export interface Matrix {
  columns: { label: string; note?: string }[];
  /** The worst first. */
  rows: MatrixRow[];
}

const rowKey = ({ route, as }: Where): string => JSON.stringify([route, as]);

function rowsOf(
  pages: PageResult[],
  columns: ((page: PageResult) => boolean)[],
  scores: Consistency[] = [],
): MatrixRow[] {
  const scoresByRow = groupBy(scores, rowKey);
  const rows = [...groupBy(pages, rowKey)].map(([key, same]) => {
    const worstFirst = same.toSorted((a, b) => rankOfPage(a) - rankOfPage(b));
    const cells = columns.map((isIn) => {
      const page = worstFirst.find(isIn);
      return page && { page, ...PAGE_STATES[stateOf(page)] };
    });
    const [consistency] = (scoresByRow.get(key) ?? []).toSorted(
      (a, b) => a.score - b.score || Number(!a.likelyCause) - Number(!b.likelyCause),
    );
    return {
      route: same[0].route,
      as: same[0].as,
      cells,
      consistency,
      rank: rankOfPage(worstFirst[0] ?? same[0]),
    };
  });
  return rows.sort(
    (a, b) => a.rank - b.rank || (a.consistency?.score ?? 100) - (b.consistency?.score ?? 100),
  );
}

export function browserMatrix({ pages, consistency, environment }: Report): Matrix | undefined {
  const own = pages.filter(({ device, flow }) => !device && flow === undefined);
  const engines = [...new Set(own.map(({ browser }) => browser))];
  if (engines.length < 2) return undefined;
  return {
    columns: engines.map((engine) => ({
      label: ENGINE_LABELS[engine],
      note: environment.browsers.find(({ name }) => name === engine)?.version,
    })),
    rows: rowsOf(
      own,
      engines.map((engine) => (page) => page.browser === engine),
      consistency,
    ),
  };
}

export function deviceMatrix({ pages, environment }: Report): Matrix | undefined {
  const own = pages.filter(({ device }) => device);
  const devices = [...new Set(own.map(({ device = '' }) => device))];
  if (devices.length === 0) return undefined;
  return {
    columns: devices.map((label) => ({
      label,
      note: environment.devices?.find(({ name }) => name === label)?.emulated,
    })),
    rows: rowsOf(
      own,
      devices.map((device) => (page) => page.device === device),
    ),
  };
}

const DEDUCTED_FOR = { status: 'status', errors: 'errors', pixels: 'looks', 'render-time': 'load time' };

/** `−15 errors, −20 looks`. */
export const describeDeductions = ({ deductions }: Consistency): string =>
  [...groupBy(deductions, ({ kind }) => kind)]
    .map(([kind, same]) => `−${same.reduce((sum, { points }) => sum + points, 0)} ${DEDUCTED_FOR[kind]}`)
    .join(', ');
