// Only a browser knows which selectors are valid. One that is not would fail on every page.
import type { TabPool } from '../browser/tab-pool.js';
import { agentScript, ask } from '../capture/agent.js';
import { isRouteGlob, locatorsOf, type Scenario } from '../model/index.js';
import { InputError } from '../util/error.js';

export class SelectorError extends InputError {}

function selectorsIn({ checks, routes, flows, auth }: Scenario): Map<string, string> {
  const under = (key: string, selectors: (string | undefined)[] = []): [string, string][] =>
    selectors.flatMap((selector) => (selector ? [[selector, key]] : []));
  return new Map([
    ...under('checks.visual.mask', checks.visual.mask),
    ...under('checks.a11y.exclude', checks.a11y.exclude),
    ...(['include', 'exclude'] as const).flatMap((key) =>
      under(
        `checks.explore.${key}`,
        checks.explore?.[key].filter((entry) => !isRouteGlob(entry)),
      ),
    ),
    ...flows.flatMap(({ name, visual }) => under(`mask of flow ${name}`, visual.mask)),
    ...[...auth, ...flows].flatMap(({ steps }) =>
      steps.flatMap((step) =>
        under(
          `the step on line ${step.line}`,
          locatorsOf(step).map(({ by, value }) => (by === 'css' ? value : undefined)),
        ),
      ),
    ),
    ...routes.flatMap(({ path, waitFor, expect, visual }) => [
      ...under(`waitFor of ${path}`, [waitFor]),
      ...under(`expect.visible of ${path}`, expect?.visible),
      ...under(`visual.mask of ${path}`, visual?.mask),
    ]),
  ]);
}

export async function requireValidSelectors(scenario: Scenario, tabs: TabPool): Promise<void> {
  const selectors = selectorsIn(scenario);
  if (selectors.size === 0) return;
  const lease = await tabs.lease('selectors', { emulate: {}, insecure: false, preload: '' });
  const [frame] = lease.tab.frames();
  await frame.evaluate(`(() => {${agentScript()}\n})()`);
  const bad = await ask(frame, 'badSelectors', [...selectors.keys()]);
  await lease.discard();
  if (bad.length === 0) return;
  const lines = bad.map(
    (selector) =>
      `${scenario.file ?? 'uiv'}: ${selectors.get(selector)}: ${JSON.stringify(selector)} is not a CSS selector that the browser accepts.`,
  );
  throw new SelectorError(lines.join('\n'));
}
