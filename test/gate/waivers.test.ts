import { describe, expect, it } from 'vitest';
import { applyPolicy } from '../../src/judge/policy.js';
import { buildReport } from '../../src/judge/report.js';
import { load, refusal, TARGET } from '../scenario/project.js';

const missing = { rule: 'network/4xx', change: 'new', cause: 'GET /a 403', message: 'GET /a answers 403' };
const thrown = (text) => ({ rule: 'console/error', change: 'new', cause: text, message: text });
const nameless = (name) => ({
  rule: 'a11y/button-name',
  change: 'new',
  severity: 'block',
  cause: name,
  message: `No name: ${name}`,
  elements: [{ name }],
  family: { cause: '', lead: 'No name:' },
});

/** `pages` maps `route` or `route browser` to its facts. */
async function judged(yaml, pages, terms = {}) {
  const scenario = await load(TARGET + yaml);
  const outcome = {
    startedAt: '2026-01-05T10:00:00Z',
    durationMs: 1,
    environment: { uiv: '1', node: '1', platform: 'linux', browsers: [] },
    apps: [],
    infraErrors: [],
    skipped: false,
    pages: Object.entries(pages).map(([key, facts]) => ({
      place: { route: key.split(' ')[0], viewport: '800x600', browser: key.split(' ')[1] ?? 'chromium' },
      result: { status: 'checked', measures: {}, screenshots: {} },
      facts: applyPolicy(facts, scenario.gate, false),
      checks: ['load', 'network', 'console'],
      unchecked: [],
    })),
  };
  return buildReport(scenario, outcome, { accepted: [], approveCommand: 'uiv approve', ...terms });
}

const brief = ({ findings }) =>
  findings.map(({ rule, severity, occurrences }) =>
    `${rule} ${severity} ${occurrences.map(({ route }) => route).join()}`.trim(),
  );

describe('rules', () => {
  it('change a severity and the verdict, and keep the id', async () => {
    const plain = await judged('', { '/': [missing] });
    const raised = await judged('rules: [{ rule: network/4xx, severity: block }]', { '/': [missing] });
    const ignored = await judged('rules: [{ rule: network, ignore: Known }]', { '/': [missing] });
    expect([plain, raised, ignored].map(({ verdict }) => verdict)).toEqual(['warn', 'fail', 'pass']);
    expect(raised.findings[0].id).toBe(plain.findings[0].id);
    expect(ignored.findings).toMatchObject([
      { id: plain.findings[0].id, severity: 'info', ignored: 'Known' },
    ]);
    expect(ignored.findings[0].approve).toBeUndefined();
    expect(plain.findings[0].approve).toBe(`uiv approve --finding ${plain.findings[0].id} --reason "..."`);
  });

  it('apply to the occurrences on their route or in their browser alone', async () => {
    const pages = { '/news/1': [thrown('Boom')], '/a': [thrown('Boom')], '/b webkit': [thrown('Boom')] };
    const [{ id }] = (await judged('', pages)).findings;
    const report = await judged(
      'rules:\n- { rule: console/*, route: news/**, ignore: Known }\n- { rule: "*", browser: webkit, severity: warn }',
      pages,
    );
    expect(brief(report)).toEqual([
      'console/error block /a',
      'console/error warn /b',
      'console/error info /news/1',
    ]);
    expect(report.findings.map((finding) => finding.id)).toEqual([id, `${id}-2`, `${id}-3`]);
    expect(report.pages.map(({ worst }) => worst)).toEqual(['info', 'block', 'warn']);
  });

  it('let the last entry that matches decide', async () => {
    const report = await judged(
      'rules:\n- { rule: console, ignore: Noisy }\n- { rule: console, match: PAYMENT, severity: block }',
      { '/a': [thrown('payment failed')], '/b': [thrown('other')] },
    );
    expect(brief(report)).toEqual(['console/error block /a', 'console/error info /b']);
  });

  it('excuse one element of a family, and not its neighbours', async () => {
    const report = await judged('rules: { rule: a11y, match: chat, ignore: Not ours }', {
      '/': ['button.chat', 'button.buy', 'button.pay'].map(nameless),
    });
    expect(report.findings.map(({ severity, message }) => `${severity} ${message}`)).toEqual([
      'block No name: button.buy and button.pay',
      'info No name: button.chat',
    ]);
  });

  it('leave a fault that the reference has too to gate.only, which keeps the id too', async () => {
    const pages = { '/': [{ ...missing, change: 'existing' }] };
    const rules = 'rules: [{ rule: network/4xx, severity: block }]\n';
    const [onlyNew, all] = [await judged(rules, pages), await judged(`${rules}gate: { only: all }`, pages)];
    expect([...brief(onlyNew), ...brief(all)]).toEqual(['network/4xx info /', 'network/4xx block /']);
    expect(all.findings[0].id).toBe(onlyNew.findings[0].id);
  });

  it('that match nothing get a note after a whole run, and a warning for a misspelt rule', async () => {
    const yaml = 'rules:\n- { rule: network/5xx, ignore: Old }\n- { rule: netwrok/4xx, severity: block }';
    expect((await judged(yaml, { '/': [] })).findings).toMatchObject([
      { rule: 'infra/unused-rule', severity: 'warn', fix: 'Did you mean network/4xx?' },
      { severity: 'info', message: 'The `rules` entry for network/5xx (line 3) matches nothing' },
    ]);
    expect(brief(await judged(yaml, { '/': [] }, { narrowedBy: '--route' }))).toEqual([
      'infra/unused-rule warn',
    ]);
  });

  it.each([
    ['rules: [{ rule: console }]', 'has no effect'],
    ['rules: [{ rule: console, ignore: true }]', 'is not a reason'],
    ['rules: [{ rule: console, ignore: Known, severity: warn }]', 'has both'],
    ['rules: [{ rule: infra/start, ignore: Flaky }]', '--allow-inconclusive'],
    ['gate: { minPassRate: 120% }', 'more than 100%'],
    ['source: http://localhost:1\nbaseline: ./b', 'cannot be used with `source`'],
  ])('%s is refused', async (yaml, words) => {
    expect(await refusal(load(TARGET + yaml))).toContain(words);
  });
});

describe('an accepted finding', () => {
  async function after(before, now, covers) {
    const [{ id, rule, message }] = (await judged('', { '/': before })).findings;
    return judged('', { '/': now }, { accepted: [{ id, rule, message, reason: 'Meant', covers }] });
  }

  it('does not cover a further element of its family', async () => {
    const known = ['button.a', 'button.b'];
    const report = await after(known.map(nameless), [...known, 'button.c'].map(nameless), known);
    expect(report.findings).toMatchObject([
      { severity: 'block', message: 'No name: button.c' },
      { severity: 'info', ignored: 'Meant' },
    ]);
  });

  it('does not cover a difference that has grown under the same id', async () => {
    const share = (percent) => [
      { rule: 'visual/threshold', change: 'new', cause: '/', message: `${percent}% differs` },
    ];
    expect((await after(share(6), share(6), ['6% differs'])).verdict).toBe('pass');
    expect((await after(share(6), share(60), ['6% differs'])).verdict).toBe('fail');
  });
});

it('a pass rate under the minimum is a finding of its own, and one at the minimum is not', async () => {
  const pages = { '/a': [thrown('Boom')], '/b': [], '/c': [missing], '/d': [] };
  const under = await judged('gate: { minPassRate: 90% }', pages);
  expect(under).toMatchObject({ verdict: 'fail', summary: { passRatePercent: 75 } });
  expect(brief(under)).toContain('infra/pass-rate block');
  expect(brief(await judged('gate: { minPassRate: 75 }', pages))).not.toContain('infra/pass-rate block');
});
