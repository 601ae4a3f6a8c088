import type { Report } from '../model/report.js';
import type { ReportFormat } from '../model/scenario.js';
import { renderHtml } from './html.js';
import { renderJson } from './json.js';
import { renderMarkdown } from './markdown.js';

const FORMATS: Record<ReportFormat, { file: string; render: (report: Report) => string | Promise<string> }> =
  {
    json: { file: 'report.json', render: renderJson },
    markdown: { file: 'report.md', render: renderMarkdown },
    html: { file: 'report.html', render: renderHtml },
  };

/** Returns the names written. report.json is always written, and first, so that no other format's fault loses it. */
export async function writeReports(
  report: Report,
  formats: ReportFormat[],
  folder: { write(name: string, data: string): Promise<void> },
): Promise<string[]> {
  const written: string[] = [];
  for (const format of new Set<ReportFormat>(['json', ...formats])) {
    const { file, render } = FORMATS[format];
    await folder.write(file, await render(report));
    written.push(file);
  }
  return written;
}
