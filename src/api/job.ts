import type { DeclaredResponse, RequestFacts } from '../model/index.js';

/** A request that is ready to be sent to either app. */
export interface RequestJob {
  request: RequestFacts;
  headers: Record<string, string>;
  body?: string;
  /** What the body must fit, by the keys of `request.statuses` or `default`. */
  responses?: Record<string, DeclaredResponse>;
  /** Where to find a real id when the guessed one is unknown. It goes between `before` and `after`. */
  lookup?: { list: string; field: string; before: string; after: string };
  /** It is a page, which a script may guard. */
  isPage?: boolean;
  /** Why it is not sent. */
  withheld?: string;
}
