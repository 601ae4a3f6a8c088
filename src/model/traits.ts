// What a capture says of a page outside its outline, by name. A trait that differs between two visits is noise.
import { apiCallsOf } from './api-calls.js';
import { type Capture, valueOf } from './capture.js';

export function traitsOf(capture: Capture): Map<string, string | undefined> {
  const traits = new Map<string, string | undefined>();
  const page = valueOf(capture.parts.page);
  for (const [name, value] of Object.entries({ title: page?.title, ...page?.meta })) traits.set(name, value);
  for (const { url } of page?.links ?? []) traits.set(`link ${url}`, '');
  if (page)
    traits.set(
      'links',
      page.links
        .map(({ url }) => url)
        .sort()
        .join(' '),
    );

  for (const [key, call] of apiCallsOf(capture)) {
    traits
      .set(`call ${key}`, '')
      .set(`call ${key} repeats`, String(call.repeats))
      .set(`call ${key} status`, call.statuses.join());
    for (const [name, value] of Object.entries(call.payload))
      traits.set(`call ${key} payload ${name}`, value);
    traits.set(`call ${key} response`, JSON.stringify(call.responseShape));
  }
  for (const [index, form] of (valueOf(capture.parts.forms) ?? []).entries()) {
    traits.set(`form ${index} action`, form.action);
    for (const { name, state, hints, choices } of form.fields)
      traits.set(`field ${name}`, '').set(`field ${name} settings`, JSON.stringify([state, hints, choices]));
  }
  const state = valueOf(capture.parts.state);
  for (const { name } of state?.cookies ?? []) traits.set(`cookie ${name}`, '');
  for (const store of ['localStorage', 'sessionStorage'] as const)
    for (const key of state?.[store] ?? []) traits.set(`${store} ${key}`, '');
  return traits;
}

/** Whether a trait varied between two visits to either app. */
export const varies = (pair: { target: Capture; reference?: Capture }, trait: string): boolean =>
  [pair.target, pair.reference].some((capture) => capture?.noise?.aspects.includes(trait));
