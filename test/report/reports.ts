// Literal reports for the tests of every format.
import { resolve } from 'node:path';
import { recommend } from '../../src/judge/report.js';
import type { Finding, PageResult, Report } from '../../src/model/report/report.js';

export const desktop = (route: string) => ({ route, viewport: '1280x720', browser: 'chromium' as const });
export const mobile = (route: string) => ({ ...desktop(route), viewport: '375x667' });

export const settings = (own = {}, others = {}) => ({
  gate: { failOn: 'block' as const },
  report: { dir: resolve('.uiv'), formats: [], ...own },
  ...others,
});

export const finding = (fields: Partial<Finding> = {}): Finding => ({
  id: 'f0',
  rule: 'console/error',
  severity: 'block',
  priority: 'P2',
  change: 'new',
  message: 'console.error: the cart is undefined',
  occurrences: [{ ...desktop('/pricing'), count: 1 }],
  ...fields,
});

const picture = (side: string) => ({ path: `screenshots/${side}/pricing.png`, width: 1280, height: 1600 });
const box = { x: 40, y: 200, width: 300, height: 48 };

export const page = (fields: Partial<PageResult> = {}): PageResult => ({
  ...desktop('/pricing'),
  status: 'checked',
  title: 'Pricing',
  measures: {
    httpStatus: 200,
    loadMs: 184,
    a11yScore: 88,
    sourceA11yScore: 96,
    visual: {
      changedPercent: 0.002,
      rawPercent: 13.2,
      changedPixels: 41,
      thresholdPercent: 5,
      regions: [box],
    },
  },
  screenshots: { source: picture('source'), target: picture('target'), diff: picture('diff') },
  ...fields,
});

export const startFailure = finding({
  id: 'start',
  rule: 'infra/start',
  priority: 'P1',
  message: 'The target exited with code 1 before it answered.',
  fix: 'Install its dependencies, or set install: true.',
  details: {
    output: `${'compiling\n'.repeat(40)}\x1b[31mError: Cannot find module 'express'\x1b[0m\n    at server.js:1\n`,
  },
  occurrences: [],
});

const findings: Finding[] = [
  finding({
    id: 'f1',
    rule: 'console/uncaught',
    priority: 'P1',
    message: "Uncaught TypeError: Cannot read properties of undefined (reading 'total')",
    details: {
      location: 'http://localhost:3001/cart.js:42:17',
      stack: 'at renderCart (cart.js:42:17)\nat main (app.js:8:3)',
    },
    occurrences: [
      { ...desktop('/pricing'), count: 3 },
      { ...mobile('/製品'), count: 1 },
    ],
  }),
  finding({
    id: 'f2',
    rule: 'a11y/button-name',
    message: 'A button has no name that a screen reader can say.',
    fix: 'Give the button text or an aria-label.',
    helpUrl: 'https://dequeuniversity.com/rules/axe/4.10/button-name',
    occurrences: [
      {
        ...desktop('/pricing'),
        count: 1,
        elements: [
          {
            name: 'button',
            selector: 'header > .cart',
            html: '<button class="cart">',
            source: box,
            target: box,
          },
        ],
      },
    ],
  }),
  finding({
    id: 'f3',
    rule: 'visual/layout-shift',
    severity: 'warn',
    priority: 'P3',
    message: 'h1 "Pricing": margin-top 16px → 40px; content below moved 24px',
    details: { property: 'margin-top', from: '16px', to: '40px', cssRule: 'h1', location: '/site.css:12' },
    approve: 'uiv approve --finding f3 --reason "…"',
  }),
  finding({
    id: 'f4',
    rule: 'network/404',
    severity: 'info',
    priority: 'P3',
    change: 'existing',
    message: 'GET /old-logo.png answered 404.',
  }),
];

export const report = (fields: Partial<Report> = {}): Report => ({
  format: 1,
  verdict: 'fail',
  name: 'Shop, CRA to Next',
  startedAt: '2026-01-05T10:00:00.000Z',
  durationMs: 8400,
  environment: {
    uiv: '0.1.0',
    node: '20.20.2',
    platform: 'linux',
    browsers: [{ name: 'chromium', version: '156.0' }],
  },
  apps: [
    { side: 'source', url: 'http://localhost:3000/', kind: 'static', devServer: false },
    {
      side: 'target',
      url: 'http://localhost:3001/',
      kind: 'started',
      command: 'npm run dev',
      framework: 'next',
      devServer: true,
      log: 'logs/target.log',
    },
  ],
  summary: {
    pages: { checked: 3, failed: 0, skipped: 1 },
    findings: { block: 2, warn: 1, info: 1 },
    passRatePercent: 33.3,
  },
  checks: [
    { name: 'load', status: 'pass', pages: 3, findings: { block: 0, warn: 0, info: 0 } },
    { name: 'console', status: 'fail', pages: 3, findings: { block: 1, warn: 0, info: 0 } },
    { name: 'network', status: 'pass', pages: 3, findings: { block: 0, warn: 0, info: 1 } },
    {
      name: 'layout',
      status: 'skipped',
      reason: 'Turned off by --skip.',
      pages: 0,
      findings: { block: 0, warn: 0, info: 0 },
    },
    { name: 'a11y', status: 'fail', pages: 3, findings: { block: 1, warn: 0, info: 0 } },
    { name: 'visual', status: 'warn', pages: 3, findings: { block: 0, warn: 1, info: 0 } },
  ],
  pages: [
    page({
      ...desktop('/'),
      title: 'Home',
      measures: {
        visual: { changedPercent: 0, rawPercent: 0, changedPixels: 0, thresholdPercent: 5, regions: [] },
      },
      screenshots: { source: picture('source'), target: picture('source') },
    }),
    page({ worst: 'block' }),
    page({
      ...mobile('/製品'),
      title: '製品一覧',
      worst: 'block',
      screenshots: { target: picture('target') },
    }),
    { ...mobile('/about'), status: 'skipped', measures: {}, screenshots: {} },
  ],
  findings,
  recommendations: recommend(fields.findings ?? findings),
  unchecked: [{ what: '1 page', reason: 'The run reached its time limit.', places: [mobile('/about')] }],
  ...fields,
});

const request = { method: 'POST', route: '/api/users', kind: 'valid', status: 'checked' } as const;

/** A report with every section. */
export const fullReport = (): Report =>
  report({
    findings: [
      finding({
        id: 'f5',
        rule: 'api/5xx',
        priority: 'P1',
        message: 'POST /api/users with broken JSON answered 500',
        occurrences: [{ method: 'POST', route: '/api/users', count: 1 }],
      }),
      ...findings,
    ],
    requests: [
      { ...request, httpStatus: 201, durationMs: 12 },
      {
        ...request,
        kind: 'invalid',
        variant: 'with broken JSON',
        worst: 'block',
        httpStatus: 500,
        sourceHttpStatus: 400,
        curl: "curl -X POST -d '{' http://localhost:3001/api/users",
      },
      { ...request, method: 'DELETE', status: 'unchecked' },
    ],
    requirements: [
      { id: 'REQ-1', status: 'pass', coveredBy: ['flow checkout'] },
      { id: 'REQ-2', status: 'fail', coveredBy: ['POST /api/users'] },
    ],
  });

/** Text that some reader of a report would take for markup or a command. */
export const AWKWARD_TEXT = [
  '</pre></title><img src=x><script>document.title="ran"</script>" onmouseover="x',
  ']]> a|b \\| ``` **bold** [link](javascript:alert(1)) @octocat #12 {{name}}',
  '\x1b[2J\x1b]0;title\x07\x1bc\x00\x08\x9b \u202egnp.exe \ud800',
  '::error::boom',
  '[[ATTACHMENT|notes.txt]] {0} 100%0A \ufffe',
  '##[error]boom ##vso[task.complete]\r# heading',
].join('\n');

/** A report with `text` wherever a page, a server or a scenario can put its own. */
export function reportOf(text: string): Report {
  const place = { ...desktop(`/${text}`), as: text, flow: text, step: text };
  const evidence = {
    message: text,
    fix: text,
    helpUrl: 'javascript:alert(1)',
    details: {
      output: text,
      [text]: text,
      from: text,
      to: text,
      cssRule: text,
      location: text,
      category: text,
    },
    approve: text,
  };
  const elements = [{ name: text, selector: text, html: text }];
  return report({
    name: text,
    apps: [
      {
        side: 'target',
        url: text,
        kind: 'started',
        command: text,
        devServer: false,
        log: 'javascript:alert(1)',
      },
    ],
    checks: [
      { name: 'visual', status: 'skipped', reason: text, pages: 0, findings: { block: 0, warn: 0, info: 0 } },
    ],
    pages: [
      page({
        ...place,
        title: text,
        screenshots: { target: { path: '//localhost:1/a#b.png', width: 9, height: 9 } },
      }),
    ],
    findings: [
      finding({ ...evidence, occurrences: [{ ...place, count: 1, elements }] }),
      { ...startFailure, ...evidence },
      finding({ id: 'f9', severity: 'info', message: text, ignored: text }),
    ],
    requests: [{ method: 'GET', route: text, variant: text, kind: 'listed', status: 'checked', curl: text }],
    requirements: [{ id: text, status: 'pass', coveredBy: [text] }],
    unchecked: [{ what: text, reason: text, places: [place] }],
  });
}

/** Control characters but newline, half surrogate pairs, and bidirectional overrides. */
export const UNSAFE_CHARACTER = /(?!\n)[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/u;
export const CI_COMMAND = /^\s*::.*::|##\w*\[/m;
