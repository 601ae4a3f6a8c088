import type { Side } from '../../model/index.js';
import type { Secrets } from '../../store/secrets.js';
import type { Visit } from '../visit.js';

/** One app's side of a flow. */
export interface Player {
  visit: Visit;
  side: Side;
  secrets: Secrets;
  /** The status that the scenario expects of a route of this app, if it names one. */
  expectedStatus: (route: string) => number | undefined;
  /** What still said that the page was loading at the latest snapshot. */
  stillLoading?: string;
}

/** The page is not as the step needs it. The message is a clause, such as "nothing matches". */
export class StepFailure extends Error {
  constructor(
    message: string,
    readonly candidates?: string[],
  ) {
    super(message);
  }
}
