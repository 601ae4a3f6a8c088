import type { Report } from '../model/report.js';
import { htmlView } from './html-view.js';
import { visibleText } from './plain-text.js';
import { loadTemplate, readTemplateFile } from './templates.js';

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
export async function renderHtml(report: Report): Promise<string> {
  const [template, style] = await Promise.all([loadTemplate('html'), readTemplateFile('html/style.css')]);
  return template({ ...htmlView(withVisibleText(report)), style });
}
