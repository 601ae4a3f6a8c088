import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Report, Reviewing } from '../model/index.js';
import { packageFile } from '../util/package-file.js';
import { contextOf } from './html/context.js';
import { decisionsView } from './html/decisions.js';
import { filtersView } from './html/filters.js';
import { overviewView } from './html/overview.js';
import { sectionsView } from './html/sections.js';
import { visibleText } from './plain-text.js';
import { loadTemplate, readStyles, withFallback } from './templates.js';

/** In a longer report the browser lays out only the rows in sight, and builds a folded row once it is opened. */
const LONG_ITEMS = 300;

/** Handlebars escapes markup but lets control characters through, so they go before a template sees them. */
function withVisibleText<Value>(value: Value): Value {
  if (typeof value === 'string') return visibleText(value) as Value;
  if (Array.isArray(value)) return value.map(withVisibleText) as Value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [visibleText(key), withVisibleText(item)]),
  ) as Value;
}

/** One document that needs nothing but the pictures beside it. */
export function renderHtml(report: Report, templates?: string, reviewing?: Reviewing): string {
  const context = contextOf(withVisibleText(report), withVisibleText(reviewing));
  const script = readFileSync(packageFile('dist/in-page/report.js'), 'utf8');
  const view = {
    ...overviewView(context),
    report: context.report,
    long: report.findings.length + report.pages.length > LONG_ITEMS,
    filters: filtersView(context),
    decisions: decisionsView(context),
    sections: sectionsView(context),
    script,
    // The document's policy lets this one script run, and no other.
    scriptHash: createHash('sha256').update(script).digest('base64'),
  };
  return withFallback(templates, (overrides, templateFault) =>
    loadTemplate('html', overrides)({ ...view, style: readStyles(overrides), templateFault }),
  );
}
