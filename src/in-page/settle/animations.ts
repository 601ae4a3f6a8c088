import { allRoots } from '../roots.js';

const runningAnimations = (): Animation[] =>
  allRoots()
    .flatMap((root) => root.getAnimations())
    // One that scrolling drives has no end in time, and stands still by itself.
    .filter(({ playState, timeline }) => playState === 'running' && timeline === document.timeline);

const isEndless = (animation: Animation): boolean =>
  animation.effect?.getComputedTiming().endTime === Infinity || animation.playbackRate === 0;

/** How often one element's animations are finished: a page may start the next whenever one ends. */
const MAX_FINISHES = 12;
const finishes = new WeakMap<object, number>();

/** Jumps to the end of every animation that has one. False when none was running. */
export function finishAnimations(): boolean {
  let finishedAny = false;
  for (const animation of runningAnimations().filter((running) => !isEndless(running))) {
    const target = (animation.effect as KeyframeEffect | null)?.target ?? animation;
    const count = finishes.get(target) ?? 0;
    if (count >= MAX_FINISHES) continue;
    finishes.set(target, count + 1);
    animation.finish();
    finishedAny = true;
  }
  return finishedAny;
}

/** For those that a page's own `!important` keeps on while it is frozen. The end of one may start others inside it. */
export function finishTransitions(): void {
  for (let depth = 0; depth < MAX_FINISHES; depth++) {
    const transitions = runningAnimations().filter((one) => 'transitionProperty' in one && !isEndless(one));
    if (transitions.length === 0) return;
    for (const transition of transitions) transition.finish();
  }
}

/** Holds whatever still runs at its first frame, and returns the undo. */
export function holdAnimations(): () => void {
  const held = runningAnimations();
  for (const animation of held) {
    animation.pause();
    animation.currentTime = 0;
  }
  return () => held.forEach((animation) => animation.play());
}
