// The sections by which uiv uses an app: it logs in, plays flows and submits forms.
import type { Route, Scenario } from '../../../model/index.js';
import type { Field } from '../../field.js';
import type { ScenarioInput } from '../../input.js';
import { readAuth, requireUsers } from './auth.js';
import { readFlows } from './flows.js';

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
