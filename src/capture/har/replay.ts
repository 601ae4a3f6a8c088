// Answers a visit's API calls from a recording.
import type { RequestStart } from '../../browser/port.js';
import type { Place, RecordedCall } from '../../model/index.js';
import { isRedacted, isSecretParameter, percentDecoded } from '../../text/secret-names.js';
import { isTimestamp, isUuid } from '../../url/identity.js';
import { isSafeRequest } from '../../url/safe-request.js';
import { appRelative, withoutQuery } from '../../url/url.js';
import { CACHE_BUSTER, leavesOf, parseBody } from '../payload.js';

const MADE_UP_NAME = /^(nonce|_?csrf\w*|_?xsrf\w*|(request|trace|correlation|idempotency)[_-]?(id|key))$/i;
const RANDOM_NUMBER = /^0\.\d{8,}$/;

type Fields = Map<string, string>;

/** What the HAR's `pageref` calls a visit. It is the same at every viewport and in every engine. */
export const visitName = ({ route, flow, as }: Place): string =>
  `${flow === undefined ? 'page' : 'steps'} ${flow ?? route}${as === undefined ? '' : ` as ${as}`}`;

/** The query's values under `?name`, and the body's under `.name`. */
function fieldsOf(url: string, body: string | undefined): Fields {
  const fields: Fields = new Map();
  const { searchParams } = new URL(url);
  for (const name of searchParams.keys()) fields.set(`?${name}`, searchParams.getAll(name).join());
  for (const [path, value] of body ? leavesOf(parseBody(body)) : [])
    fields.set(path && `.${path}`, /(^|\.)query$/.test(path) ? withoutLayout(String(value)) : String(value));
  return fields;
}

/** Each client library lays a GraphQL document out in its own way. */
const withoutLayout = (query: string): string =>
  query.includes('{') ? query.replace(/__typename|[\s,]/g, '') : query;

function isVolatile(path: string, values: (string | undefined)[]): boolean {
  const name = path.split(/[?.]/).at(-1) ?? '';
  const areAll = (test: (value: string) => boolean): boolean =>
    values.every((value) => value !== undefined && test(value));
  return (
    (path.startsWith('?') && CACHE_BUSTER.test(name)) ||
    MADE_UP_NAME.test(name) ||
    areAll((value) => isTimestamp(value) || RANDOM_NUMBER.test(value) || isSecretParameter(name, value)) ||
    // A client makes up the id of a record that it creates. Any other id says which record is meant.
    (path === '.id' && areAll(isUuid))
  );
}

const differences = (recorded: Fields, asked: Fields): string[] =>
  [...new Set([...recorded.keys(), ...asked.keys()])].filter(
    (path) => recorded.get(path) !== asked.get(path) && !isRedacted(recorded.get(path) ?? ''),
  );

function isSamePath(recorded: string, asked: string): boolean {
  const segmentsOf = (path: string): string[] => path.replace(/\/$/, '').split('/').map(percentDecoded);
  const [own, other] = [segmentsOf(recorded), segmentsOf(asked)];
  return own.length === other.length && own.every((part, index) => part === other[index] || isRedacted(part));
}

/** Those that pass the test, or all where none does. */
function preferring<T>(items: T[], test: (item: T) => boolean): T[] {
  const passing = items.filter(test);
  return passing.length > 0 ? passing : items;
}

function matching(calls: RecordedCall[], { url, body }: RequestStart): RecordedCall[] {
  // Firefox does not tell a request's body in time. That is no matter where the recording has only one.
  const lacksBody = body === undefined && new Set(calls.map(({ sent }) => sent)).size === 1;
  const asked = fieldsOf(url, body);
  const alike = calls.flatMap((call) => {
    const recorded = fieldsOf(call.url, lacksBody ? undefined : call.sent);
    const paths = differences(recorded, asked);
    const isAlike = paths.every((path) => isVolatile(path, [recorded.get(path), asked.get(path)]));
    return isAlike ? [{ call, isExact: paths.length === 0 }] : [];
  });
  return preferring(alike, ({ isExact }) => isExact).map(({ call }) => call);
}

export interface Replay {
  /** Whether the recording has any call to that path, which is enough to allow a preflight. */
  knows(url: string): boolean;
  /** Undefined for a call that the recording lacks. */
  answer(request: RequestStart): RecordedCall | undefined;
}

/** For one visit. A repeated call gets the next reply, and the last one from then on. */
export function createReplay(calls: RecordedCall[], appUrl: string, place?: Place): Replay {
  const given = new Set<RecordedCall>();
  let lastWrite = -1;

  function callsTo(url: string): RecordedCall[] {
    const paths = [new URL(url).pathname, withoutQuery(appRelative(appUrl, url))];
    return calls.filter((call) => paths.some((path) => isSamePath(new URL(call.url).pathname, path)));
  }

  function candidatesFor(request: RequestStart): RecordedCall[] {
    const { origin } = new URL(request.url);
    const sameMethod = callsTo(request.url).filter(({ method }) => method === request.method);
    const preferences: ((call: RecordedCall) => boolean)[] = [
      ({ user }) => user === place?.as,
      ({ visit }) => place !== undefined && visit === visitName(place),
      ({ url }) => new URL(url).origin === origin,
    ];
    return preferences.reduce(preferring, matching(sameMethod, request));
  }

  return {
    knows: (url) => callsTo(url).length > 0,
    answer(request) {
      const candidates = candidatesFor(request);
      const isLater = (call: RecordedCall): boolean => calls.indexOf(call) > lastWrite;
      // After a write, a read gets what followed that write in the recording.
      const due = preferring(candidates, isLater);
      const call = due.find((one) => !given.has(one)) ?? due.at(-1);
      if (!call) return undefined;
      given.add(call);
      if (!isSafeRequest({ ...call, body: call.sent })) lastWrite = Math.max(lastWrite, calls.indexOf(call));
      return call;
    },
  };
}
