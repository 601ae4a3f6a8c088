import { isAbsolute, join, relative } from 'node:path';
import type { Report } from '../model/report.js';
import type { Scenario } from '../model/scenario.js';
import { renderJson } from '../report/json.js';
import { renderSummary } from '../report/terminal.js';

function reportPath({ dir, formats }: Scenario['report']): string {
  const path = join(
    dir,
    formats.includes('html') ? 'report.html' : formats.includes('markdown') ? 'report.md' : 'report.json',
  );
  const near = relative(process.cwd(), path);
  return near.startsWith('..') || isAbsolute(near) ? path : near;
}

/** With `json`, stdout holds the report alone, and the summary goes to stderr. */
export function printOutcome(report: Report, settings: Scenario['report'], json: boolean): void {
  const stream = json ? process.stderr : process.stdout;
  const colour = stream.isTTY && !process.env['NO_COLOR'] && stream.hasColors();
  stream.write(
    `${renderSummary(report, { reportPath: reportPath(settings), colour, columns: stream.columns || 100 })}\n`,
  );
  if (json) process.stdout.write(renderJson(report));
}
