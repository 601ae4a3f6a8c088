// The record of one HTTP request and its answers: plain data, from which `api` and `security` judge.
import type { Shape } from '../../util/json-shape.js';

/** A host that can never exist. The open-redirect probe names it, and never goes there. */
export const PROBE_HOST = 'uiv.invalid';

export const SLOW_MS = 2000;

export const BROKEN_JSON = 'with broken JSON';

/** All that judging needs to know of a request. It holds no header and no body, which may be secret. */
export interface RequestFacts {
  /** `anonymous` asks for something protected without login; `redirect` offers a foreign address. */
  purpose: 'listed' | 'valid' | 'invalid' | 'anonymous' | 'redirect';
  method: string;
  /** Under the app's URL, with its query. */
  path: string;
  /** What its findings are about, such as `GET /users/{id}`. */
  operation: string;
  /** Completes the operation: `with broken JSON`. */
  variant?: string;
  as?: string;
  covers?: string[];
  /** Those that the scenario expects or the document declares. Absent where nobody says. */
  statuses?: string[];
  withinMs?: number;
  secured?: boolean;
  /** Where its values come from: all from the document's examples, or some made up. Absent where it has none. */
  input?: 'examples' | 'guessed';
  /** Its path names a record, which need not exist. */
  namesRecord?: boolean;
  /** Invalid input that an API may as well ignore, or a probe for which nothing speaks but its chance. */
  tentative?: boolean;
}

/** What a visitor who is not logged in is shown. */
export interface Sight {
  hasPasswordField: boolean;
  /** Its first words. */
  text: string;
  /** Set where a script took the visitor elsewhere. */
  landing?: string;
}

export interface Reply {
  status: number;
  durationMs: number;
  mediaType: string;
  location?: string;
  /** Where it redirects to the same path or one under it, as from `/admin` to `/admin/`. That turns nobody away. */
  furtherIn?: string;
  /** The start of an error's body. */
  excerpt?: string;
  shape?: Shape;
  /** How the body breaks its schema or its own media type, each as a clause. */
  violations?: string[];
  /** Why the body could not be held against its schema. */
  unread?: string;
  sight?: Sight;
  /** With `api.compare: values`, how the target's values differ from the source's: the first few, and their number. */
  values?: { changes: ValueChange[]; count: number };
}

/** The values are JSON, redacted and cut short. A list's `lost` and `gained` are one item each. */
export interface ValueChange {
  kind: 'changed' | 'lost' | 'gained' | 'reordered';
  /** Such as `items[].price`. Empty for the whole body. */
  field: string;
  /** Such as `items[2].price`. */
  path: string;
  from?: string;
  to?: string;
}

export type Answer = {
  /** Where it differs from the request's: with an id from the API's own list. */
  path?: string;
  curl: string;
} & (
  | { reply: Reply; failure?: undefined }
  | { reply?: undefined; failure: string; timedOut: boolean; crashed?: boolean }
);

export interface Exchange {
  request: RequestFacts;
  /** Why it was not sent. */
  withheld?: string;
  /** Why its values were not compared, where `api.compare` asks for that. */
  uncompared?: string;
  target?: Answer;
  source?: Answer;
}

export const checkFor = ({ purpose }: RequestFacts): 'api' | 'security' =>
  purpose === 'anonymous' || purpose === 'redirect' ? 'security' : 'api';

/** `POST /users with broken JSON`. */
export const requestLabel = ({ operation, variant }: RequestFacts): string =>
  variant ? `${operation} ${variant}` : operation;

/** The parameter whose address a reply redirects to, which is '' where the app cut its name off. */
export function redirectingParameter({ location = '' }: Reply): string | undefined {
  const base = 'http://app.test/';
  const url = URL.canParse(location, base) ? new URL(location, base) : undefined;
  return url?.hostname === PROBE_HOST ? url.pathname.split('/')[1] : undefined;
}
