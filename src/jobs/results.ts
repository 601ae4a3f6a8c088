// The one collector of a run's results. Jobs report to it in any order, live or from a stored run, and it keeps plan order.
import type { JudgedRequest } from '../judge/api/exchange.js';
import type { JudgedPage } from '../judge/judged-page.js';
import type { JudgedPerf } from '../judge/perf/perf.js';
import type { RunOutcome } from '../judge/report.js';
import { type FlowKind, type Place, placeKey } from '../model/index.js';
import { fileNameOf } from '../store/file-name.js';
import { InfraError } from '../util/error.js';

type About = Omit<RunOutcome, 'pages' | 'requests' | 'perf' | 'infraErrors'>;

/** A later result for the same place replaces the earlier one, such as the "not reached" that planning leaves. */
export interface Results {
  page(page: JudgedPage): void;
  flow(kind: FlowKind, place: Place, entries: JudgedPage[]): void;
  requests(requests: JudgedRequest[]): void;
  perf(perf: JudgedPerf): void;
  infraError(error: InfraError): void;
  about(facts: Partial<About>): void;
  /** All so far, so that a run which ends early reports what it has. */
  outcome(): RunOutcome;
}

export function createResults(initial: About): Results {
  let about = initial;
  let requests: JudgedRequest[] | undefined;
  const pages = new Map<string, JudgedPage>();
  const perf = new Map<string, JudgedPerf>();
  const flows = new Map<string, JudgedPage[]>();
  // Logins and form submissions are not planned one by one, so they are ordered by name.
  const unplanned = new Map<string, JudgedPage[]>();
  const infraErrors: InfraError[] = [];
  return {
    page: (page) => void pages.set(placeKey(page.place), page),
    flow: (kind, place, entries) =>
      void (kind === 'flow' ? flows : unplanned).set(`${kind}_${fileNameOf(place)}`, entries),
    requests: (judged) => void (requests = judged),
    perf: (judged) => void perf.set(placeKey(judged.place), judged),
    infraError: (error) => void infraErrors.push(error),
    about: (facts) => void (about = { ...about, ...facts }),
    outcome: () => ({
      ...about,
      pages: [
        ...pages.values(),
        ...[...flows.values()].flat(),
        ...[...unplanned.keys()].sort().flatMap((key) => unplanned.get(key) ?? []),
      ],
      requests,
      perf: [...perf.values()],
      infraErrors: [...infraErrors],
    }),
  };
}
