// An explored action as a flow that can be pasted into the scenario.
import { dump } from 'js-yaml';
import type { ExploredAction, Locator, Place, Sided, Step } from '../../model/index.js';

const plain = ({ by, value, nth }: Locator): object => ({ [by]: value, ...(nth && { nth }) });

function written({ source, target }: Sided<Locator>): object {
  const [before, after] = [plain(source), plain(target)];
  return JSON.stringify(before) === JSON.stringify(after) ? after : { source: before, target: after };
}

function stepInput(step: Step): object | string {
  if (step.action === 'clickOutside') return { click: { at: 'outside' } };
  if (step.action === 'press') return { press: step.keys.join('+') };
  if (!('locator' in step)) return step.action;
  const value = step.action === 'fill' ? step.text : step.action === 'select' ? step.options[0] : undefined;
  return { [step.action]: written(step.locator), ...(value !== undefined && { with: value }) };
}

export function flowText({ labels, steps }: ExploredAction, { route, viewport, as }: Place): string {
  const name = `${route} ${labels.join(', ')}`.replaceAll('"', '');
  const flow = {
    ...(as !== undefined && { as }),
    viewports: viewport,
    steps: [{ goto: route }, ...steps.flat().map(stepInput), { snapshot: 'after' }],
  };
  // A page's own words must not be taken for a variable.
  return dump({ flows: { [name]: flow } }, { flowLevel: 5, lineWidth: -1 }).replaceAll('${', () => '$${');
}
