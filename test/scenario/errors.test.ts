import { describe, expect, it } from 'vitest';
import { loadScenario } from '../../src/scenario/load.js';
import { cwd, load, refusal, TARGET } from './project.js';

it('lists every problem at once, in the order of the file', async () => {
  const text = `target:
  dir: missing
  install: "false"
viewport: [desktop]
checks:
  a11y: { skipRules: [region, colour-contrast] }
name: a
name: b
workers: \${WORKERS}
`;
  expect((await refusal(load(text))).split('\n')).toEqual([
    expect.stringMatching(/^uiv.yaml:2:8: target.dir: "missing" is not an existing folder/),
    'uiv.yaml:3:12: target.install: "false" is not true or false. Remove the quotes: false.',
    'uiv.yaml:4:1: unknown key `viewport`. Did you mean `viewports`?',
    expect.stringMatching(
      /^uiv.yaml:6:31: .*"colour-contrast" is not a rule of axe-core .* Did you mean `color-contrast`\?$/,
    ),
    'uiv.yaml:8:1: the key `name` is already set on line 7. Keep only one of them.',
    expect.stringMatching(
      /^uiv.yaml:9:10: workers: "\${WORKERS}" needs WORKERS, which the environment does not set/,
    ),
  ]);
});

// Each row: the text (after a line with the target, unless it has its own), the position, and part of the one message.
const CASES: Record<string, [string, string, string][]> = {
  'wrong values': [
    ['checks: { visual: "false" }', '2:19', 'Remove the quotes'],
    ['checks: { console: off }', '2:20', 'Write false'],
    ['checks: { load: false }', '2:17', 'is not allowed'],
    ['checks: { visual: relaxd }', '2:19', 'Did you mean `relaxed`?'],
    ['checks:\n  visual: 2,5%', '3:11', 'using a point for decimals'],
    ['checks: { visual: 101 }', '2:19', 'more than 100%'],
    ['checks: [visual]', '2:9', 'is a list, not a mapping'],
    ['viewports: [desktp]', '2:13', 'Did you mean `desktop`?'],
    ['viewports: desktop, mobile', '2:12', 'as a list'],
    ['viewports: [0x720]', '2:13', 'out of range'],
    ['viewports: []', '2:12', 'empty list'],
    ['viewports: [{ width: 5 }]', '2:13', 'has no `height`'],
    ['browsers: [chrome]', '2:12', 'Did you mean `chromium`?'],
    ['timeouts: { job: soon }', '2:18', 'not a duration'],
    ['timeouts: { job: 0 }', '2:18', 'not between'],
    ['timeouts: { run: 1000h }', '2:18', 'not between'],
    ['workers: 1.5', '2:10', 'not a whole number'],
    ['emulate: { timezone: Europe/Berln }', '2:22', 'Did you mean `Europe/Berlin`?'],
    ['emulate: { locale: english }', '2:20', 'not a language tag'],
    ['emulate: { clock: 01/02/2026 }', '2:19', 'not a date'],
    ['emulate: { clock: 2026-02-30 }', '2:19', 'not a date'],
    ['emulate: { clock: 2026-02-03, timezone: Asia/Tokyo }', '2:19', 'End it with Z'],
    ['network: { block: ads.example.com }', '2:19', 'can never match a URL'],
    ['network: { mock: { url: /a, json: 1, body: a } }', '2:18', 'both `json` and `body`'],
    ['network: { mock: { url: /a, headers: { a b: c } } }', '2:40', 'not a header name'],
    ['report: html', '2:9', 'a folder or a format'],
    ['report: uiv.yaml', '2:9', 'is a file'],
    ['version: 2\nflows: {}', '2:10', 'Upgrade uiv'],
    ['name: ${A B}', '2:7', 'write $${'],
  ],
  'wrong keys': [
    ['Target: localhost:3000', '1:1', 'Did you mean `target`?'],
    ['source: { url: localhost:1, command: npm start }', '2:29', 'Did you mean `start`?'],
    ['flows: { a: [{ goto: /, wait: .x }] }', '2:25', 'Did you mean `waitFor`?'],
    ['gate: { fail_on: warn }', '2:9', 'Did you mean `failOn`?'],
    ['port: 3000', '2:1', 'It belongs under `source` or under `target`'],
    ['zzz: ${UNSET}', '2:1', 'Valid keys:'],
    ['__proto__: { a: 1 }', '2:1', 'unknown key'],
    ['constructor: 1', '2:1', 'unknown key'],
    ['routes:\n  - /a:\n      priority: low', '3:5', 'Write `path: /a`'],
    ['routes: [{ pth: /a }]', '2:12', 'Did you mean `path`?'],
    ['routes: [{ priority: low }]', '2:10', 'has no `path`'],
    ['routes: [{ path: /:id, parms: { id: 1 } }]', '2:24', 'Did you mean `params`?'],
  ],
  apps: [
    ['target: https://example.com', '1:9', '`remote: true`'],
    ['target: { url: "https://example.com", remote: "true" }', '1:47', 'Remove the quotes'],
    ['target: { port: 1, ready: "https://example.com/up" }', '1:27', '`remote: true`'],
    ['target: ./dist', '1:9', '`static:`'],
    ['target: 3000', '1:9', 'not an http or https URL'],
    ['target: ftp://localhost', '1:9', 'not an http or https URL'],
    ['target: http://me:hunter2@localhost', '1:9', '"http://me:***@localhost" contains a username'],
    ['target: http://localhost/#/home', '1:9', 'query or fragment'],
    ['target: { static: missing }', '1:19', 'not an existing folder'],
    ['target: { dir: uiv.yaml }', '1:16', 'is a file'],
    ['target: { static: dist, start: serve }', '1:32', 'cannot be used with `static`'],
    ['target: { dir: app, spa: true }', '1:26', 'needs `static`'],
    ['target: { url: localhost:1, port: 2 }', '1:35', 'not the port of `url`'],
    ['target: { url: localhost:1, env: { A: b } }', '1:34', 'has no effect'],
    ['target: { port: 70000 }', '1:17', 'not a port'],
  ],
  routes: [
    ['routes: [{ path: /:slug, params: { slg: a } }]', '2:41', 'Did you mean `slug`?'],
    ['routes: [{ path: /:id, params: { id: [] } }]', '2:38', 'empty list'],
    ['routes: [{ path: /:id, params: { id: "" } }]', '2:38', 'is empty'],
    ['routes: [http://localhost:3000/a]', '2:10', 'is a URL'],
    ['routes: /, /about', '2:9', 'several routes'],
    ['routes: [/docs/**]', '2:10', 'is a glob'],
    ['routes: routes.yaml', '2:9', 'is not an existing file'],
    [
      'routes:\n  - { path: /a, expect: 404 }\n  - { path: /a, expect: 200 }',
      '4:13',
      'also listed on line 3',
    ],
  ],
  'YAML that says something else than was meant': [
    ['routes:\n  - path: /\n    waitFor: #go', '4:14', 'Quote it: # starts a comment'],
    ['routes:\n  - /\n  - #/a', '4:5', 'Quote it: # starts a comment'],
    ['routes:\n  - path: /\n    waitFor: main #go', '4:14', 'ends before `#go`'],
    ['routes:\n  - path: /\n    expect:\n      text: Order #42', '5:13', 'ends before `#42`'],
    ['routes:\n  - path: /\n    waitFor: [name=q]', '4:14', 'Quote a value that starts with ['],
    ['routes:\n  - path: /\n    waitFor: [hidden]', '4:14', 'Quote a value that starts with ['],
    ['checks: { visual: { mask: [name=q] } }', '2:28', "'[name=q]'"],
    ['routes: { path: /, expect: { text: Hello, world } }', '2:43', 'quote a value that has a comma'],
    ['network:\n  block:\n    - **/ads/**', '4:7', 'Quote it: * starts an alias'],
    ['network:\n  block: !ads x', '3:15', 'unknown tag'],
    ['routes:\n - /a\n  - /b', '3:4', 'Indent the items'],
    ['routes:\n  -/a\n  -/b', '3:3', 'starting with "- "'],
    ['routes: [“/a”]', '2:10', 'curly quote'],
    ['routes:', '2:8', 'has no value'],
    ['source: ~', '2:9', 'is no value'],
    ['gate:\n\u00a0 only: all', '3:1', 'non-breaking'],
    ['gate: { only:all }', '2:9', 'a space after the colon'],
    ['gate: { <<: 1 }', '2:13', 'no keys to merge'],
    ['target:localhost', '1:1', 'a colon and a space'],
  ],
  'broken YAML': [
    ['gate:\n\tonly: all', '3:1', 'Indent with spaces'],
    ['name: Shop: new', '2:11', 'colon before a space'],
    ['gate: { only: ${ONLY} }', '2:16', 'put a value that has ${NAME} in quotes'],
    ['routes: [/a/[id]]', '2:13', 'brackets in quotes'],
    ['report: "C:\\Users\\me"', '2:14', 'use single quotes'],
    ['routes: [\n  /a\n]', '4:1', 'Indent the closing bracket'],
    ['name: "a\nworkers: 1', '3:1', 'Close the quote'],
    ['routes:\n  - /a\n    priority: low', '4:13', '`- path:`'],
    ['---\nname: b', '3:1', 'a second YAML document'],
    ['routes: &a [*a]', '2:13', 'inside its own anchor'],
    ['gate: &a { <<: *a }', '2:16', 'inside its own anchor'],
  ],
};

describe.each(Object.entries(CASES))('%s', (_, rows) => {
  it.each(rows)('%j is refused at %s', async (text, position, part) => {
    const lines = (await refusal(load(/^target/i.test(text) ? text : TARGET + text))).split('\n');
    expect(lines).toEqual([expect.stringContaining(part)]);
    expect(lines[0]).toMatch(new RegExp(`^uiv.yaml:${position}: `));
  });
});

describe('files that hold no scenario', () => {
  it.each([
    ['', 'uiv.yaml:1:1: the scenario is empty'],
    ['# later\n---\n', 'uiv.yaml:1:1: the scenario is empty'],
    ['name: a', 'has no `target`'],
    ['- a', 'not a mapping'],
    ['// mine\n{\n  "target": "localhost:1"\n}', 'A comment starts with #'],
    [Buffer.from(`${TARGET}name: Café`, 'latin1'), 'uiv.yaml:2:10: this is not UTF-8'],
    [Buffer.from(TARGET, 'utf16le'), 'this is not UTF-8'],
  ])('%j', async (content, part) => {
    expect(await refusal(load(content))).toContain(part);
  });

  it.each([
    ['missing.yaml', 'missing.yaml: there is no such file'],
    ['app', 'app: this is a folder'],
  ])('%s', async (name, part) => {
    expect(await refusal(loadScenario(name, { cwd }))).toContain(part);
  });
});

describe('limits', () => {
  const levels = (count: number, level: (below: string) => string) =>
    Array.from({ length: count }, (_, n) => `x-${n + 1}: &a${n + 1} ${level(`*a${n}`)}`).join('\n');
  const numbers = JSON.stringify(Array.from({ length: 100 }, (_, n) => n));

  it.each([
    ['a file over 1 MB', `#${'x'.repeat(1024 * 1024)}`, 'over 1 MB'],
    ['many values', `x-a: [${'1,'.repeat(100_000)}]`, 'more than 100,000'],
    ['aliases that multiply', `x-0: &a0 1\n${levels(30, (a) => `[${a}, ${a}, ${a}]`)}`, 'more than 100,000'],
    [
      'merges that multiply',
      `x-0: &a0 { a: 1 }\n${levels(60, (a) => `{ <<: [${a}, ${a}] }`)}`,
      'more than 100,000',
    ],
    [
      'a long text repeated',
      `x-a: &a ${'x'.repeat(500_000)}\nroutes: [${'*a,'.repeat(1000)}]`,
      'more than 100,000',
    ],
    [
      'aliases that nest',
      `x-0: &a0 1\n${levels(5, (a) => `${'['.repeat(50)}${a}${']'.repeat(50)}`)}`,
      'levels deep',
    ],
    [
      'parameters that multiply',
      `routes: { path: /:a/:b/:c, params: { a: &n ${numbers}, b: *n, c: *n } }`,
      'more than 50,000 routes',
    ],
    ['a flood of problems', `viewports: [${'a,'.repeat(150)}]`, '… and 50 more problems'],
  ])('refuses %s', async (_, text, part) => {
    expect(await refusal(load(TARGET + text))).toContain(part);
  });
});

it('never shows a value from the environment', async () => {
  const text = `target: { dir: "\${S}", port: "\${S}", url: "https://\${S}.com", install: "\${S}", framework: "\${S}" }
routes: ["/:\${S}", { path: "/\${S}", params: { hunter: 1 } }]
viewports: \${S}
emulate: { timezone: "\${S}", locale: "\${S}", clock: "\${S}" }
checks: { a11y: { skipRules: "\${S}" } }`;
  const message = await refusal(load(text, { env: { S: 'hunter2' } }));
  expect(message.split('\n')).toHaveLength(11);
  expect(message).toContain('target.port: "${S}" is not a port');
  expect(message).not.toContain('hunter2');
});

it('keeps control characters and line breaks out of messages', async () => {
  const message = await refusal(load(`${TARGET}workers: "\\e[2J\\n::error::x"\n"a\\nb": 1`));
  expect(message.split('\n')).toEqual([
    expect.stringContaining('"\\u001b[2J\\n::error::x"'),
    expect.stringContaining('`a\\nb`'),
  ]);
});
