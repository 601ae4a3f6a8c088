import type { Report, ReportFormat } from '../model/index.js';
import { renderJunit } from './ci/junit.js';
import { renderSarif } from './ci/sarif.js';
import { renderUiFindings } from './ci/ui-findings.js';
import { renderHtml } from './html.js';
import { renderJson } from './json.js';
import { renderMarkdown } from './markdown.js';
import type { ReportSettings } from './settings.js';

interface Format {
  file: string;
  render: (report: Report, settings: ReportSettings) => string;
}

const FORMATS: Record<ReportFormat, Format> = {
  json: { file: 'report.json', render: renderJson },
  markdown: { file: 'report.md', render: (report, own) => renderMarkdown(report, own.report.templates) },
  html: { file: 'report.html', render: (report, own) => renderHtml(report, own.report.templates) },
  junit: { file: 'junit.xml', render: renderJunit },
  sarif: { file: 'report.sarif', render: renderSarif },
  findings: { file: 'ui-findings.json', render: renderUiFindings },
};

/** report.json is always written, and first, so that no other format's fault loses it. */
const formatsOf = (formats: ReportFormat[]): Format[] =>
  [...new Set<ReportFormat>(['json', ...formats])].map((format) => FORMATS[format]);

export const reportFiles = (formats: ReportFormat[]): string[] => formatsOf(formats).map(({ file }) => file);

/** Returns the names written. */
export async function writeReports(
  report: Report,
  settings: ReportSettings,
  folder: { write(name: string, data: string): Promise<void> },
): Promise<string[]> {
  for (const { file, render } of formatsOf(settings.report.formats)) {
    await folder.write(file, render(report, settings));
  }
  return reportFiles(settings.report.formats);
}
