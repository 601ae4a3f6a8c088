import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { describe, expect, it } from 'vitest';
import { plainText } from '../../src/report/plain-text.js';
import { renderSummary } from '../../src/report/terminal.js';
import {
  AWKWARD_TEXT,
  CI_COMMAND,
  UNSAFE_CHARACTER,
  desktop,
  finding,
  report,
  reportOf,
  startFailure,
} from './reports.js';

const summary = (value, options = {}) =>
  renderSummary(value, { reportPath: '.uiv/report.html', colour: false, columns: 100, ...options });

describe('the closing summary', () => {
  it('gives the verdict, each check, the worst findings with their places, and the report', () => {
    const text = summary(report());
    expect(text).toContain('FAIL  Shop, CRA to Next');
    expect(text).toContain('3 pages checked, 1 not reached');
    expect(text).toMatch(/load +pass.*\n.*console +fail/);
    expect(text).toMatch(/layout +skipped +Turned off/);
    expect(text).toMatch(
      /console\/uncaught: Uncaught TypeError.*\n.*on \/pricing and \/製品 \(1280x720; 375x667\)/,
    );
    expect(text).toContain('Not checked: 1 page (/about)');
    expect(text).toContain('Report: .uiv/report.html');
    expect(text).not.toContain('old-logo');
  });

  it("stays short, and still shows a fault of the run with its output's end and its fix", () => {
    const text = summary(
      report({ findings: [...Array.from({ length: 500 }, () => finding()), startFailure] }),
    );
    expect(text.split('\n').length).toBeLessThan(40);
    expect(text).toContain("> Error: Cannot find module 'express'");
    expect(text).toContain('Fix: Install its dependencies');
    expect(text).toContain('More in the report: 496 blocking.');
  });

  it('names a request once, and counts a long list of checks that missed a page', () => {
    const place = { method: 'GET', route: '/go?next=x', viewport: '', browser: 'chromium' };
    const text = summary(
      report({
        findings: [finding({ message: 'GET /go answers 500', occurrences: [{ ...place, count: 1 }] })],
        unchecked: ['network, console, layout, a11y', 'network, console, layout, a11y, perf'].map((what) => ({
          what,
          reason: 'Gone',
          places: [desktop('/a')],
        })),
      }),
    );
    expect(text.match(/GET \/go/g)).toHaveLength(1);
    expect(text).toMatch(/Not checked: 5 checks \(\/a\) +│/);
  });

  it('names a flow that was left unfinished, and not the route where it starts', () => {
    const places = [{ ...desktop('/products/1'), flow: 'checkout' }];
    const unchecked = [{ what: 'the rest of the flow', reason: 'One of its steps failed.', places }];
    expect(summary(report({ unchecked }))).toContain('Not checked: the rest of the flow (checkout)');
  });

  it('says why a run was skipped', () => {
    const findings = [
      finding({ severity: 'info', message: 'This folder holds no web app.', occurrences: [] }),
    ];
    expect(summary(report({ verdict: 'skipped', findings }))).toContain('no web app');
  });

  it('never breaks the path of the report', () => {
    const reportPath = `/home/${'a long folder/'.repeat(12)}report.html`;
    expect(summary(report(), { reportPath, columns: 40 }).split('\n').at(-1)).toBe(`Report: ${reportPath}`);
  });

  it.each([24, 41, 80, 0])('keeps its box straight around wide characters at %i columns', (columns) => {
    const text = `${'日本語のページ'.repeat(12)} 한국어 ${'👩‍👩‍👧❤️e\u0301'.repeat(12)}\tend`;
    const lines = summary(reportOf(text), { columns, reportPath: 'r.html' }).split('\n');
    expect(new Set(lines.map((line) => stringWidth(line))).size).toBe(1);
    expect(stringWidth(lines[0])).toBeLessThanOrEqual(columns || 80);
  });

  it('adds nothing but colour when asked for colour', () => {
    const coloured = summary(report(), { colour: true });
    expect(coloured).toContain('\x1b[31m');
    expect(stripVTControlCharacters(coloured)).toBe(summary(report()));
  });

  it('shows page text as text', () => {
    const text = summary(reportOf(AWKWARD_TEXT));
    expect(text).toContain('\\u202egnp.exe');
    expect(text).not.toMatch(UNSAFE_CHARACTER);
    expect(text).not.toMatch(CI_COMMAND);
  });
});

describe('plainText', () => {
  it.each([
    ['\x1b[31mred\x1b[0m', 'red'],
    ['\x1b]8;;http://a.test\x1b\\link\x1b]8;;\x1b\\', 'link'],
    ['a\r\nb\tc\x07', 'a b c\\u0007'],
    ['x\n::error file=a::boom', 'x : :error file=a::boom'],
    ['#\x1b[0m#[group]', '## [group]'],
  ])('turns %j into %j', (text, expected) => {
    expect(plainText(text)).toBe(expected);
  });

  it.each(['p::before', 'http://[::1]:3000/', 'std::error::Error', '/製品 مرحبا 👩‍👩‍👧', 'C:\\a  b'])(
    'leaves %j alone',
    (text) => {
      expect(plainText(text)).toBe(text);
    },
  );

  it('lets no mix of pieces make a command', () => {
    const unit = fc.constantFrom(
      ':',
      '::',
      '#',
      '##',
      '[',
      'error',
      'vso',
      ' ',
      '\n',
      '\r',
      '\x1b',
      '\x1b[0m',
      '\x85',
    );
    fc.assert(
      fc.property(fc.string({ unit }), (text) => {
        expect(plainText(text)).not.toMatch(CI_COMMAND);
        expect(plainText(text)).not.toMatch(/\p{Cc}/u);
      }),
      { numRuns: 3000 },
    );
  });
});
