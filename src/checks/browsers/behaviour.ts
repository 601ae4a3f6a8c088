// What a page does in one engine and not in the others: its status, its errors and its time.
import { type Capture, type ConsoleEntry, ENGINE_LABELS, type Fact, valueOf } from '../../model/index.js';
import { formatDuration, listSome, oneLine, truncate } from '../../text/text.js';
import { format1Error } from '../../url/format-1-identity.js';
import { errorIdentity } from '../../url/identity.js';
import { withoutApp } from '../../url/url.js';
import { groupBy } from '../../util/group-by.js';
import type { CheckContext } from '../check.js';
import { loadFailure } from '../load/load-failure.js';

const SLOWER_SHARE = 0.5;
/** Visits share the machine, so a smaller gap is chance. */
const SLOWER_MS = 1000;

/** A fact, and the capture of the engine that it is about. */
export interface EngineFact {
  at: Capture;
  fact: Fact;
}

export const labelOf = ({ place }: Capture): string => ENGINE_LABELS[place.browser];
export const labelsOf = (captures: Capture[]): string => listSome(captures.map(labelOf));

export function statusFacts(captures: Capture[], { route }: CheckContext): EngineFact[] {
  const outcomeOf = (capture: Capture): string => {
    const { failure, status } = capture.navigation;
    if (failure) return 'does not load';
    return `answers ${status}${loadFailure(capture, route)?.rule === 'load/blank' ? ' and is blank' : ''}`;
  };
  const isSound = (capture: Capture): number => Number(!loadFailure(capture, route));
  const [usual, ...odd] = [...groupBy(captures, outcomeOf).values()].sort(
    (a, b) => isSound(b[0]) - isSound(a[0]) || b.length - a.length,
  );
  if (!usual) return [];
  return odd.flat().map((at) => {
    const message = `The page ${outcomeOf(at)} in ${labelOf(at)}, but ${outcomeOf(usual[0])} in ${labelsOf(usual)}`;
    const cause = [at, ...usual]
      .map((one) => `${one.place.browser} ${one.navigation.status} ${isSound(one)}`)
      .join();
    return {
      at,
      fact: { rule: 'browsers/status', cause, message, severity: isSound(at) ? undefined : 'info' },
    };
  });
}

/** Engines differ in what they complain of by themselves, and third parties treat them differently. */
const scriptErrors = ({ parts }: Capture): ConsoleEntry[] =>
  (valueOf(parts.console) ?? []).filter(
    ({ level, origin, thirdParty }) => level === 'error' && origin !== 'browser' && !thirdParty,
  );

/** Each engine has its own words for a script's mistake, and may blame another line of the same statement. */
const isSameError = (a: ConsoleEntry, b: ConsoleEntry): boolean =>
  errorIdentity(a.text, '') === errorIdentity(b.text, '') ||
  (a.origin === b.origin &&
    a.text.split(':')[0] === b.text.split(':')[0] &&
    !a.text.startsWith('Error:') &&
    (!a.url || !b.url || (a.url === b.url && Math.abs((a.line ?? 0) - (b.line ?? 0)) <= 2)));

export function errorFacts(captures: Capture[], { settings }: CheckContext): EngineFact[] {
  const hearing = captures.filter(({ parts, navigation }) => valueOf(parts.console) && !navigation.failure);
  return hearing.flatMap((at) =>
    scriptErrors(at).flatMap((error): EngineFact[] => {
      const spared = hearing.filter((other) => !scriptErrors(other).some((one) => isSameError(error, one)));
      if (spared.length === 0) return [];
      const text = withoutApp(at.appUrl, error.text);
      const failing = labelsOf(hearing.filter((one) => !spared.includes(one)));
      const fact: Fact = {
        rule: 'browsers/errors',
        cause: `${failing} ${errorIdentity(text, at.place.route)}`,
        format1: { cause: `${failing} ${format1Error(text, at.place.route)}` },
        message: `A script fails in ${failing}, but not in ${labelsOf(spared)}: ${truncate(oneLine(text), 180)}`,
        severity: settings.enabled.includes('console') ? 'info' : undefined,
      };
      return [{ at, fact }];
    }),
  );
}

export function timeFacts(captures: Capture[]): EngineFact[] {
  const timeOf = ({ navigation }: Capture): number => navigation.loadMs ?? 0;
  const [at, next] = captures.filter(timeOf).sort((a, b) => timeOf(b) - timeOf(a));
  if (!at || !next || timeOf(at) - timeOf(next) <= Math.max(SLOWER_MS, SLOWER_SHARE * timeOf(next)))
    return [];
  const message = `The page took ${formatDuration(timeOf(at))} to load in ${labelOf(at)}, and ${formatDuration(timeOf(next))} in ${labelOf(next)}`;
  return [{ at, fact: { rule: 'browsers/render-time', cause: labelOf(at), message } }];
}
