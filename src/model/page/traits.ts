// What a capture says of a page outside its outline, by name. One that varies on both apps is noise.
import { withoutIds } from '../../url/identity.js';
import { apiCallsOf } from '../api/api-calls.js';
import type { Effect } from '../explore/explore.js';
import type { Side } from '../place.js';
import { type Capture, valueOf } from './capture.js';
import type { Noise } from './difference.js';

/** What an effect shows is in the outline, whose noise is learned node by node. */
function kindOfEffect(effect: Effect): string {
  const { failure, shows, restyles, redraws, scrolls, address, write, prompts, stores, rows } = effect;
  return JSON.stringify([
    [failure, shows, restyles ?? redraws, scrolls].map(Boolean),
    address,
    write,
    prompts,
    stores,
    rows,
  ]);
}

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
  const { sharing = {}, hreflang = {}, jsonLdTypes = [] } = valueOf(capture.parts.metadata) ?? {};
  for (const [name, value] of Object.entries(sharing)) traits.set(name, value);
  for (const [language, url] of Object.entries(hreflang)) traits.set(`hreflang ${language}`, url);
  for (const type of jsonLdTypes) traits.set(`JSON-LD ${type}`, '');

  if (page?.focus !== undefined && capture.place.step !== undefined) traits.set('focus', String(page.focus));

  if (capture.effect) traits.set('effect', kindOfEffect(capture.effect));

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

export const violationTrait = (rule: string, selector: string): string =>
  `violation ${rule} ${withoutIds(selector)}`;

type Captures = { target: Capture; reference?: Capture };

export const variesIn = (capture: Capture | undefined, trait: string): boolean =>
  capture?.noise?.aspects.includes(trait) === true;

/** A trait's value in `Noise.seen`, where its absence is a value too. */
export const seenAs = (value: string | undefined): string => JSON.stringify(value ?? null);

/** Of apps that draw from the same variants, at whatever odds, one gets all the first ten others once in 2^10 pages. */
const MAX_CHANCE_DEVIATIONS = 9;

/** The values of a varying aspect at which the other app may stand still by chance. */
export function plausibleValues(noise: Noise | undefined, aspect: string): string[] | undefined {
  const { seen, revisits = 0, tally } = noise ?? {};
  return seen?.[aspect]?.filter(
    (value) => revisits + 1 - (tally?.[`${aspect} ${value}`] ?? 0) <= MAX_CHANCE_DEVIATIONS,
  );
}

/** The app on which alone a trait varies, where the other stands still at a value that chance does not explain. */
export function variesOnlyOn({ target, reference }: Captures, trait: string): Side | undefined {
  if (!target.noise?.seen || !reference?.noise?.seen) return undefined;
  if (variesIn(target, trait) === variesIn(reference, trait)) return undefined;
  const [side, varying, still] = variesIn(target, trait)
    ? (['target', target, reference] as const)
    : (['source', reference, target] as const);
  return plausibleValues(varying.noise, trait)?.includes(seenAs(traitsOf(still).get(trait))) === false
    ? side
    : undefined;
}

/** Whether a difference in a trait is noise. */
export const varies = (pair: Captures, trait: string): boolean =>
  (variesIn(pair.target, trait) || variesIn(pair.reference, trait)) && !variesOnlyOn(pair, trait);
