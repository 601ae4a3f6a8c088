import type { Flow, Route, Scenario, User } from '../../../model/index.js';
import { ANONYMOUS, isLoginRoute } from '../../../model/index.js';
import { endsSession } from '../../../text/destructive.js';
import { listSome } from '../../../text/text.js';
import type { Field } from '../../field.js';
import type { BasicInput, ScenarioInput, UserInput } from '../../input.js';
import { readSteps } from './steps.js';
import { readStorageState } from './storage-state.js';

function readBasic({ login, username, password = '' }: BasicInput, field: Field): string {
  if (login === undefined ? username === undefined : !login.includes(':'))
    field.refuse(
      'is missing a username and password',
      'Write `{ username: name, password: "${PASSWORD}" }`.',
    );
  return `Basic ${Buffer.from(login ?? `${username}:${password}`).toString('base64')}`;
}

function readUser(name: string, input: UserInput, field: Field, routes: Route[]): User {
  const {
    steps,
    cookies = {},
    headers = {},
    basic,
    storageState,
    localStorage = {},
    sessionStorage = {},
  } = input;
  const keys = ['steps', 'cookies', 'headers', 'basic', 'storageState', 'localStorage', 'sessionStorage'];
  if (
    !steps &&
    !storageState &&
    Object.keys({ ...cookies, ...headers, ...basic, ...localStorage, ...sessionStorage }).length === 0 &&
    !keys.some((key) => field.at(key).refused || field.at(key).lostEntries)
  )
    field.refuse(
      'has no login method',
      'Give it `steps`, `cookies`, `headers`, `basic`, `storageState`, `localStorage` or `sessionStorage`.',
    );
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
    storage: { local: localStorage, session: sessionStorage },
    saved: storageState === undefined ? undefined : readStorageState(storageState, field.at('storageState')),
  };
}

export const readAuth = (inputs: Record<string, UserInput> = {}, field: Field, routes: Route[]): User[] =>
  Object.entries(inputs).map(([name, input]) => readUser(name, input, field.at(name), routes));

/** Refuses an `as` that names no user. `auth` is the field of that key. */
function requireUser(name: string | undefined, field: Field, users: User[], auth: Field): void {
  const known = users.map((user) => user.name);
  if (name === undefined || name === ANONYMOUS || known.includes(name) || auth.at(name).refused) return;
  field.refuse(
    'is not a user of `auth`',
    field.suggest(known) ?? (known.length > 0 ? `The users are ${listSome(known, 10)}.` : 'Add it there.'),
  );
}

export function requireUsers(
  { routes = [], flows = {}, api, discover, as: everyone }: Partial<ScenarioInput>,
  root: Field,
  users: User[],
): void {
  requireUser(everyone, root.at('as'), users, root.at('auth'));
  requireUser(discover?.as, root.at('discover', 'as'), users, root.at('auth'));
  for (const [index, { as }] of routes.entries())
    requireUser(as, root.at('routes', index, 'as'), users, root.at('auth'));
  for (const [name, { as }] of Object.entries(flows))
    requireUser(as, root.at('flows', name, 'as'), users, root.at('auth'));
  requireUser(api?.as, root.at('api', 'as'), users, root.at('auth'));
  for (const [index, { as }] of (api?.requests ?? []).entries())
    requireUser(as, root.at('api', 'requests', index, 'as'), users, root.at('auth'));
}

// Gives the default user to all that names none.

type Visitors = Pick<Scenario, 'routes' | 'routeTemplates' | 'discover' | 'flows' | 'api'>;

/** A user would be sent on from the first, and lose the session at the second. */
const isForStrangers = (path: string): boolean => isLoginRoute(path) || endsSession(path);

function logsInItself({ template, steps: [first] }: Flow): boolean {
  return template ? template.name === 'login' : first?.action === 'goto' && isLoginRoute(first.path.target);
}

/** A lone user that nothing could name is there to be used. A baseline keeps the visitor whom it was approved with. */
function impliedUser({
  auth = {},
  routes,
  flows,
  api,
  baseline,
}: Partial<ScenarioInput>): string | undefined {
  const names = Object.keys(auth);
  return names.length === 1 && !routes && !flows && !api && baseline === undefined ? names[0] : undefined;
}

export function assignUsers(
  input: Partial<ScenarioInput>,
  { routes, routeTemplates, discover, flows, api }: Visitors,
): Visitors & Pick<Scenario, 'as'> {
  const userNamed = (name: string | undefined): string | undefined =>
    name === ANONYMOUS && !input.auth?.[name] ? undefined : name;
  const as = userNamed(input.as ?? input.discover?.as ?? impliedUser(input));
  const withUser = <Item extends { as?: string }>(item: Item, staysOut = false): Item => ({
    ...item,
    as: userNamed(item.as ?? (staysOut ? undefined : as)),
  });
  const routeWithUser = (route: Route): Route => withUser(route, isForStrangers(route.path));
  return {
    as,
    routes: routes.map(routeWithUser),
    routeTemplates: routeTemplates.map((template) => ({ ...template, route: routeWithUser(template.route) })),
    discover: discover && withUser({ ...discover, as: input.discover?.as }),
    flows: flows.map((flow) => withUser(flow, logsInItself(flow))),
    api: api && {
      ...withUser(api),
      requests: api.requests.map((request) => withUser(request, isForStrangers(request.path))),
    },
  };
}
