import type { Flow, Route, Scenario, Template, TemplateName } from '../../../model/index.js';
import type { Field } from '../../field.js';
import type { FlowInput, ScenarioInput } from '../../input.js';
import { readMock } from '../network.js';
import { readViewports } from '../viewports.js';
import { readVisual } from '../visual.js';
import { readAuth, requireUsers } from './auth.js';
import { readPath, readSteps } from './steps.js';

function readTemplate({ template, steps, path, values }: FlowInput, field: Field): Template | undefined {
  if (template && steps) field.at('template').refuse('cannot be used with `steps`', 'Remove one of them.');
  if (template)
    return { name: template, path: path && readPath(path, field.at('path')), values: values ?? {} };
  if (field.at('template').refused) return undefined;
  if (!steps) field.at('steps').refuse('has no `steps`', 'Give it steps, or a `template`.');
  if (path !== undefined) field.at('path').refuse('needs a `template`', 'With steps, start with a `goto`.');
  if (values) field.at('values').refuse('needs a `template`', 'With steps, give each `fill` its `with`.');
  return undefined;
}

function readFlow(name: string, input: FlowInput, field: Field, routes: Route[]): Flow {
  const visual = input.visual ? readVisual(input.visual, field.at('visual')) : {};
  return {
    name,
    line: field.position()?.line,
    as: input.as,
    covers: input.covers ?? [],
    viewports: input.viewports ? readViewports(input.viewports, field.at('viewports')) : [],
    repeatable: input.repeatable ?? false,
    visual: { ...visual, mask: [...(visual.mask ?? []), ...(input.mask ?? [])] },
    mock: input.mock?.map((mock, index) => readMock(mock, field.at('mock', index))),
    steps: readSteps(input.steps, field.at('steps'), routes),
    template: readTemplate(input, field),
  };
}

/** `discovered` are the templates of `discover.flows`. A listed flow of the same name or template takes the place of one. */
function readFlows(
  inputs: Record<string, FlowInput> = {},
  field: Field,
  routes: Route[],
  discovered: TemplateName[] = [],
): Flow[] {
  const listed = Object.entries(inputs).map(([name, input]) => readFlow(name, input, field.at(name), routes));
  const added = [...new Set(discovered)]
    .filter((name) => !listed.some((flow) => flow.name === name || flow.template?.name === name))
    .map((name): Flow => ({
      name,
      covers: [],
      viewports: [],
      repeatable: false,
      visual: {},
      steps: [],
      template: { name, values: {}, ifItFits: true },
    }));
  return [...listed, ...added];
}

// The sections by which uiv uses an app: it logs in, plays flows and submits forms.

export function readUsage(
  input: Partial<ScenarioInput>,
  root: Field,
  routes: Route[],
): Pick<Scenario, 'auth' | 'flows' | 'formValues'> {
  const auth = readAuth(input.auth, root.at('auth'), routes);
  requireUsers(input, root, auth);
  const { submit = false, values = {} } = input.checks?.forms ?? {};
  const flows = readFlows(input.flows, root.at('flows'), routes, input.discover?.flows);
  return {
    auth,
    flows: flows.map((flow) => ({
      ...flow,
      template: flow.template && { ...flow.template, values: { ...values, ...flow.template.values } },
    })),
    formValues: submit ? values : undefined,
  };
}
