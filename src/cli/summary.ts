import { appendFileSync, existsSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import type { Report, Scenario } from '../model/index.js';
import { renderBrief } from '../report/brief.js';
import { renderAnnotations } from '../report/ci/annotations.js';
import { renderJson } from '../report/json.js';
import { renderMarkdown } from '../report/markdown.js';
import { renderSummary } from '../report/terminal.js';
import { messageOf } from '../util/error.js';

function reportPath({ dir }: Scenario['report']): string {
  const path = ['report.html', 'report.md', 'report.json'].map((name) => join(dir, name)).find(existsSync);
  if (!path) return 'none could be written';
  const near = relative(process.cwd(), path);
  return near.startsWith('..') || isAbsolute(near) ? path : near;
}

function addStepSummary(report: Report, templates: string | undefined): void {
  const file = process.env['GITHUB_STEP_SUMMARY'];
  try {
    if (file) appendFileSync(file, `${renderMarkdown(report, templates)}\n`);
  } catch (error) {
    // The verdict stands without it.
    process.stderr.write(`Could not write the step summary: ${messageOf(error)}\n`);
  }
}

interface OutputFlags {
  json?: boolean;
  brief?: boolean;
}

/** With `json`, stdout has only the report, and the summary goes to stderr. `brief` takes the summary's place. */
export function printOutcome(
  report: Report,
  { report: settings, file, shard }: Pick<Scenario, 'report' | 'file' | 'shard'>,
  { json, brief }: OutputFlags,
): void {
  const stream = json || brief ? process.stderr : process.stdout;
  const colour = stream.isTTY && !process.env['NO_COLOR'] && stream.hasColors();
  // The job that merges the shards tells their findings, once.
  if (process.env['GITHUB_ACTIONS'] === 'true' && (shard?.count ?? 1) === 1) {
    stream.write(renderAnnotations(report, file));
    addStepSummary(report, settings.templates);
  }
  if (brief) return void process.stdout.write(renderBrief(report, file));
  stream.write(
    `${renderSummary(report, { reportPath: reportPath(settings), colour, columns: stream.columns || 100 })}\n`,
  );
  if (json) process.stdout.write(renderJson(report));
}
