import type { AgentSettings } from '../../model/page/agent.js';

/** Mulberry32: small, and even enough for what pages do with chance. */
function seeded(seed: number): () => number {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Half a turn picks another item of any list; the small rest changes every later digit too. */
const SECOND_VISIT_TURN = 0.5 + Math.PI / 1e3;

let drewUnseeded = false;
let drewOnSeed = false;

/** Whether the page drew numbers that uiv does not hold still. */
export const usedUnseeded = (): boolean => drewUnseeded;

export const usedSeed = (): boolean => drewOnSeed;

/** For uiv's own work in the page, whose draws say nothing of the page. */
export function unnoted<Result>(work: () => Result): Result {
  const before = [drewUnseeded, drewOnSeed] as const;
  try {
    return work();
  } finally {
    [drewUnseeded, drewOnSeed] = before;
  }
}

/**
 * Seeds Math.random. `crypto` is left alone: pages make session keys with it, and equal keys
 * would join visits on the server. What it shows is found as noise.
 */
export function installRandomness({ secondVisit, unseeded }: AgentSettings): void {
  const next = unseeded ? Math.random : seeded(0x5eed);
  Math.random = () => {
    if (unseeded) drewUnseeded = true;
    else drewOnSeed = true;
    return secondVisit ? (next() + SECOND_VISIT_TURN) % 1 : next();
  };
  Crypto.prototype.getRandomValues = new Proxy(Reflect.get(Crypto.prototype, 'getRandomValues'), {
    apply(draw, target, args) {
      drewUnseeded = true;
      return Reflect.apply(draw, target, args) as unknown;
    },
  });
}
