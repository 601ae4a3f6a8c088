// The flows that `uiv routes` lists: the scenario's own, and the templates that would have something to do.
import { templatesFitting } from '../../capture/flow/template-fit.js';
import type { Capture, Route, Scenario, TemplateName } from '../../model/index.js';
import { TEMPLATE_NAMES, valueOf } from '../../model/index.js';
import { readFlowHints } from '../../routes/sources/flow-hints.js';
import { likeliestFirst } from '../flows/from-template.js';

export interface Suggester {
  notePage: (route: Route, capture: Capture) => void;
  /** Each template once, at its likeliest route. */
  list(routes: Route[]): Promise<object[]>;
}

export function createSuggester(scenario: Scenario): Suggester {
  const fits = new Map<string, TemplateName[]>();
  return {
    notePage({ path }, { parts }) {
      const [outline, page] = [valueOf(parts.outline), valueOf(parts.page)];
      if (outline && page)
        fits.set(path, [
          ...(fits.get(path) ?? []),
          ...templatesFitting({ route: path, outline, hasPasswordField: page.hasPasswordField }),
        ]);
    },
    async list(routes) {
      const hints = await readFlowHints(scenario);
      const unused = TEMPLATE_NAMES.filter(
        (name) => !scenario.flows.some(({ template }) => template?.name === name),
      );
      return [
        ...scenario.flows.map(({ name, template, as }) => ({
          name,
          template: template?.name,
          path: template?.path,
          as,
          origin: 'scenario',
        })),
        ...unused.flatMap((template): object[] => {
          const route = likeliestFirst(template, routes).find(({ path }) =>
            fits.get(path)?.includes(template),
          );
          const own = hints.filter((hint) => hint.template === template);
          const hint = own.find(({ path }) => path) ?? own[0];
          return route
            ? [{ template, path: route.path, as: route.as, origin: 'page', file: hint?.file }]
            : hint
              ? [hint]
              : [];
        }),
      ];
    },
  };
}
