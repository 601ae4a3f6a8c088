import type { Report } from '../model/report.js';
import { htmlView } from './html-view.js';
import { visibleText } from './plain-text.js';
import { loadTemplate, readStyles, withFallback } from './templates.js';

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
export function renderHtml(report: Report, templates?: string): string {
  const view = htmlView(withVisibleText(report));
  return withFallback(templates, (overrides, templateFault) =>
    loadTemplate('html', overrides)({ ...view, style: readStyles(overrides), templateFault }),
  );
}
