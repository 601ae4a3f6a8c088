import type { Route, User } from '../../../model/index.js';
import { listSome } from '../../../text/text.js';
import type { Field } from '../../field.js';
import type { BasicInput, ScenarioInput, UserInput } from '../../input.js';
import { readSteps } from './steps.js';

function readBasic({ login, username, password = '' }: BasicInput, field: Field): string {
  if (login === undefined ? username === undefined : !login.includes(':'))
    field.refuse(
      'is missing a username and password',
      'Write `{ username: name, password: "${PASSWORD}" }`.',
    );
  return `Basic ${Buffer.from(login ?? `${username}:${password}`).toString('base64')}`;
}

function readUser(name: string, input: UserInput, field: Field, routes: Route[]): User {
  const { steps, cookies = {}, headers = {}, basic } = input;
  const keys = ['steps', 'cookies', 'headers', 'basic'];
  if (
    !steps &&
    Object.keys({ ...cookies, ...headers, ...basic }).length === 0 &&
    !keys.some((key) => field.at(key).refused || field.at(key).lostEntries)
  )
    field.refuse('has no login method', 'Give it `steps`, `cookies`, `headers` or `basic`.');
  for (const [index, step] of (steps ?? []).entries())
    if (step.snapshot !== undefined)
      field.at('steps', index).refuse('is a snapshot, which is not allowed in a login', 'Take it in a flow.');
  const byName = Object.fromEntries(
    Object.entries(headers).map(([header, value]) => [header.toLowerCase(), value.trim()]),
  );
  if (basic && 'authorization' in byName)
    field.at('basic').refuse('cannot be used with an Authorization header', 'Remove one of them.');
  return {
    name,
    steps: readSteps(steps, field.at('steps'), routes),
    cookies,
    headers: basic ? { ...byName, authorization: readBasic(basic, field.at('basic')) } : byName,
  };
}

export const readAuth = (inputs: Record<string, UserInput> = {}, field: Field, routes: Route[]): User[] =>
  Object.entries(inputs).map(([name, input]) => readUser(name, input, field.at(name), routes));

/** Refuses an `as` that names no user. `auth` is the field of that key. */
function requireUser(name: string | undefined, field: Field, users: User[], auth: Field): void {
  const known = users.map((user) => user.name);
  if (name === undefined || known.includes(name) || auth.at(name).refused) return;
  field.refuse(
    'is not a user of `auth`',
    field.suggest(known) ?? (known.length > 0 ? `The users are ${listSome(known, 10)}.` : 'Add it there.'),
  );
}

export function requireUsers(
  { routes = [], flows = {}, api }: Partial<ScenarioInput>,
  root: Field,
  users: User[],
): void {
  for (const [index, { as }] of routes.entries())
    requireUser(as, root.at('routes', index, 'as'), users, root.at('auth'));
  for (const [name, { as }] of Object.entries(flows))
    requireUser(as, root.at('flows', name, 'as'), users, root.at('auth'));
  requireUser(api?.as, root.at('api', 'as'), users, root.at('auth'));
  for (const [index, { as }] of (api?.requests ?? []).entries())
    requireUser(as, root.at('api', 'requests', index, 'as'), users, root.at('auth'));
}
