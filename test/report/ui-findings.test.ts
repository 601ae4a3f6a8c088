import { describe, expect, it } from 'vitest';
import { renderUiFindings } from '../../src/report/ci/ui-findings.js';
import {
  AWKWARD_TEXT,
  CI_COMMAND,
  UNSAFE_CHARACTER,
  finding,
  report,
  reportOf,
  startFailure,
} from './reports.js';

const render = (fields) => JSON.parse(renderUiFindings(report(fields)));

describe('ui-findings.json', () => {
  it('tells of what gave no answer, and leaves out what is fixed or ignored', () => {
    const findings = [
      finding({ rule: 'network/failed', details: { url: 'u', method: 'GET', failure: 'reset' } }),
      finding({ rule: 'a11y/not-run', message: 'axe hung' }),
      finding({ rule: 'load/navigation-failed', message: 'It crashed' }),
      finding({ change: 'fixed' }),
      finding({ ignored: 'Known' }),
    ];
    expect(render({ findings })).toMatchObject({
      console: [],
      network: [{ url: 'u', severity: 'requestfailed', method: 'GET', failure: 'reset' }],
      a11y: [{ error: 'axe hung' }],
      navigationFailures: [{ error: 'It crashed' }],
    });
  });

  it.each([
    ['inconclusive', 'block', 'INCONCLUSIVE'],
    ['warn', 'warn', 'INCONCLUSIVE'],
    ['skipped', 'info', 'SKIPPED'],
  ])('gives a status in place of empty lists for an empty run that is %s', (verdict, severity, status) => {
    expect(render({ verdict, pages: [], findings: [{ ...startFailure, severity }] })).toEqual({
      metadata: expect.any(Object),
      status,
      reason: startFailure.message,
      logs: startFailure.details.output,
    });
  });

  it('keeps page text exactly, and is safe to print', () => {
    const json = renderUiFindings(reportOf(AWKWARD_TEXT));
    expect(JSON.parse(json).console[0].text).toBe(AWKWARD_TEXT);
    expect(json).not.toMatch(UNSAFE_CHARACTER);
    expect(json).not.toMatch(CI_COMMAND);
  });
});

it('lists sideways scrolling on a device, which the mobile check reports', () => {
  const { layout } = JSON.parse(
    renderUiFindings(report({ findings: [finding({ rule: 'mobile/overflow' })] })),
  );
  expect(layout).toMatchObject([{ route: '/pricing', issue: 'horizontal_scroll' }]);
});
