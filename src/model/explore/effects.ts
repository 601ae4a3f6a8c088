// Tells what an action did, and whether two apps did the same kind of thing.
import type { Sided } from '../flow/flow.js';
import type { Effect } from './explore.js';

/** What it does that a visitor would notice, as a phrase. A change of looks alone counts only `withLooks`. */
export function describeEffect(effect: Effect, withLooks = true): string | undefined {
  const { address, write, shows, prompts, restyles, redraws } = effect;
  const looks = withLooks && (restyles || redraws) ? 'changes how the page looks' : undefined;
  return (
    (write && `sends ${write}`) ??
    (effect.leaves && `leads to ${address}`) ??
    shows ??
    prompts[0] ??
    (address && `leads to ${address}`) ??
    looks
  );
}

/** Whether one does something and the other nothing. A control that changes only itself is compared by its looks. */
export function isOneSided(doer: Effect, other: Effect): boolean {
  if (describeEffect(other) !== undefined) return false;
  return describeEffect(doer, !other.toggles) !== undefined;
}

/** Whether the two apps are left on pages that can be held against each other. */
export const areComparable = ({ source, target }: Sided<Effect>): boolean =>
  ![source, target].some(({ failure, leaves, write }) => failure ?? leaves ?? write) &&
  !isOneSided(source, target) &&
  !(isOneSided(target, source) && describeEffect(target, false) !== undefined);
