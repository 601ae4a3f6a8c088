import { describe, expect, it } from 'vitest';
import { markdownAdvice, markdownBlock, markdownText } from '../../src/report/markdown-text.js';
import { renderMarkdown } from '../../src/report/markdown.js';
import { AWKWARD_TEXT, CI_COMMAND, UNSAFE_CHARACTER, finding, report, reportOf } from './reports.js';

describe('report.md', () => {
  it('lists findings by harm, with their evidence, and what went unchecked', () => {
    const text = renderMarkdown(report());
    expect(text).toMatch(/^# ❌ Failed: Shop/);
    expect(text).toMatch(
      /## What to do first.*## Blocking: does not work.*TypeError.*P1.*renderCart.*## Blocking: hard to read.*aria-label.*## Warnings: looks.*margin-top.*site.css.*`uiv approve.*Notes.*old-logo.*## Not checked.*time limit/s,
    );
    expect(text).toContain('| Script errors | ❌ fail | 1 blocking |');
    expect(text).not.toMatch(/Left out|Omitted/);
  });

  it('sums up the most frequent script errors, where there are several', () => {
    const withTop = (top) => report({ checks: report().checks.map((check) => ({ ...check, top })) });
    const top = [
      { message: 'Uncaught a | b', count: 9 },
      { message: 'Other', count: 2 },
    ];
    expect(renderMarkdown(withTop(top))).toMatch(/## Frequent errors.*Uncaught a \\\| b \| 9 .*Other \| 2 /s);
    expect(renderMarkdown(withTop(top.slice(1)))).not.toContain('Frequent errors');
  });

  it('fits a comment by leaving out the mildest findings, and counts them', () => {
    const many = (count, fields) => Array.from({ length: count }, () => finding(fields));
    const findings = [
      ...many(3, { priority: 'P3', message: 'kept' }),
      ...many(3000, { severity: 'warn', priority: 'P1', message: '語'.repeat(100) }),
      ...many(2, { severity: 'info' }),
    ];
    const text = renderMarkdown(report({ findings }));
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(65_536);
    expect(Buffer.byteLength(text)).toBeGreaterThan(60_000);
    expect(text.match(/kept/g)).toHaveLength(3);
    const shown = text.match(/\*\*Warning\*\*/g).length;
    expect(text).toContain(`Omitted to fit the comment size limit: ${3000 - shown} warnings, 2 notes.`);
    expect(text).toContain('## Not checked');
  });

  it('folds the milder findings to a line each before it leaves any out', () => {
    const findings = Array.from({ length: 300 }, (_, index) =>
      finding({ message: `Change ${index}.`, fix: 'Mend it. '.repeat(50) }),
    );
    const text = renderMarkdown(report({ findings }));
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(65_536);
    expect(text.match(/Change \d+\./g)).toHaveLength(300);
    expect(text).toMatch(/Change 0\..*Fix: Mend.*More findings, a line each.*Change 299/s);
  });

  it.each(['<', '\0', '`', 'a\n'])('fits a comment when every field is a flood of %j', (unit) => {
    const flooded = reportOf(unit.repeat(70_000));
    const text = renderMarkdown({ ...flooded, unchecked: Array(50).fill(flooded.unchecked[0]) });
    expect(text.length).toBeLessThanOrEqual(65_536);
    expect(text).toContain('console/error');
    expect(text).toMatch(/Left out: \d+ more/);
  });

  it('shows page text as text', () => {
    const text = renderMarkdown(reportOf(AWKWARD_TEXT));
    expect(text).not.toMatch(UNSAFE_CHARACTER);
    expect(text).not.toMatch(CI_COMMAND);
    const prose = text
      .replace(/^ {2}(`{3,})text\n.*?\n {2}\1$/gms, '')
      .replace(/\\.|(`+)[^`\n].*?(?<!`)\1(?!`)|^ *<\/?details>(<summary>[\w ,:()]+<\/summary>)?$/gm, '');
    expect(prose).toContain('&lt;script&gt;');
    expect(prose).not.toMatch(/[<>@`[\]]|#12|\*\*bold|^\s*# heading/m);
    expect(prose.match(/^\| Appearance.*/m)[0].split('|')).toHaveLength(5);
  });

  it('lets nothing in an address end its link', () => {
    const findings = [finding({ helpUrl: 'https://a.test/x)[y](z' })];
    expect(renderMarkdown(report({ findings }))).toContain('(https://a.test/x%29%5By%5D%28z)');
  });

  it.each([
    ['ask @org/team about #12', 'ask `@org/team` about `#12`'],
    ['GET "http://a.test/a_b" :tada:', 'GET "`http://a.test/a_b`" `:tada:`'],
    ['a|b\n*c* &amp; $x$', 'a\\|b \\*c\\* &amp;amp; \\$x\\$'],
  ])('writes %j as %j', (text, expected) => {
    expect(markdownText(text)).toBe(expected);
  });

  it('keeps the code in advice as code, and a stray backtick as text', () => {
    expect(markdownAdvice('Set `a_b`, not `<c>` or *d`.')).toBe('Set `a_b`, not \\`&lt;c&gt;\\` or \\*d\\`.');
  });

  it('fences a block with more backticks than it holds', () => {
    expect(markdownBlock('a\n````\nb')).toBe('  `````text\n  a\n  ````\n  b\n  `````');
  });
});
