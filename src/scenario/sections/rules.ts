import type { RuleEntry } from '../../model/index.js';
import { withFirstSlash } from '../../url/url-glob.js';
import type { Field } from '../field.js';
import type { RuleInput } from '../input.js';

export function readRules(inputs: RuleInput[] = [], field: Field): RuleEntry[] {
  return inputs.map(({ rule: name, route = [], ...rest }, index) => {
    const at = field.at(index);
    const rule = (name.includes('/') ? name : `${name}/*`).toLowerCase();
    if (rule.startsWith('infra/')) {
      at.at('rule').refuse(
        'is about the run itself, and cannot be ignored or overridden',
        'For a run that may lack evidence, pass --allow-inconclusive.',
      );
    } else if (rest.severity && rest.ignore !== undefined) {
      at.refuse('has both `severity` and `ignore`', 'Keep one: what is ignored becomes `info`.');
    } else if (!rest.severity && rest.ignore === undefined) {
      if (!at.at('severity').refused && !at.at('ignore').refused)
        at.refuse('has no effect', 'Add `severity`, or `ignore` with a reason.');
    } else if (/^(true|false|yes|no)$/i.test(rest.ignore ?? '')) {
      at.at('ignore').refuse('is not a reason', 'Say why, as in `ignore: Tracked in SHOP-412`.');
    }
    const routes = route.map(withFirstSlash);
    return { rule, routes, ...rest, line: at.position()?.line };
  });
}
