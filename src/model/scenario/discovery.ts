// Where routes come from, and what a run says of them.
import { pageIdentity } from '../../url/url.js';

/** In order of authority. */
export const DISCOVERY_SOURCES = ['storybook', 'artifacts', 'files', 'router', 'sitemap', 'crawl'] as const;
export type DiscoverySource = (typeof DISCOVERY_SOURCES)[number];
export type RouteOrigin = 'scenario' | DiscoverySource | 'baseline';

export interface DiscoverSettings {
  from: DiscoverySource[];
  /** Migration plans. */
  artifacts: string[];
  /** How many links the crawl follows in a row. */
  depth: number;
  /** How many routes may be discovered. Listed ones do not count. */
  limit: number;
  /** Values for parameters that no crawled URL fills, by name. */
  samples: Record<string, string>;
  exclude: string[];
  /** The user whom routes are discovered as. */
  as?: string;
}

const ADMIN_PAGES = '/admin/**';

export const DEFAULT_DISCOVERY: DiscoverSettings = {
  from: [...DISCOVERY_SOURCES],
  artifacts: [],
  depth: 3,
  limit: 200,
  samples: { id: '1', slug: 'example-page', category: 'general' },
  exclude: ['/api/**', '/_next/**', '/_nuxt/**', ADMIN_PAGES],
};

/** The default globs come first. For a user, the admin pages are excluded only where the scenario itself says so. */
export const excludedFor = ({ exclude, as }: DiscoverSettings, user = as): string[] =>
  exclude.filter((_, index) => user === undefined || index !== exclude.indexOf(ADMIN_PAGES));

/** Why an address that discovery met is no route. */
export type DropReason =
  | 'limit'
  | 'depth'
  | 'variant'
  | 'outside'
  | 'excluded'
  | 'action'
  | 'not-a-page'
  | 'broken-link'
  | 'guess-not-found'
  | 'not-found'
  | 'needs-login';

export const MAX_NAMED_DROPS = 100;

export interface DroppedRoutes {
  reason: DropReason;
  count: number;
  /** The first few. */
  paths: string[];
}

export interface RoutesSummary {
  total: number;
  origins: Partial<Record<RouteOrigin, number>>;
  /** The settings that bounded discovery. Absent where the listed routes were used alone. */
  limit?: number;
  depth?: number;
  dropped: DroppedRoutes[];
}

const LOGIN_PATH =
  /(^|[/_.-])(log[_-]?[io]n|sign[_-]?in|sso|oauth2?|authorize|authenticate|auth|sessions?\/new)($|[/_.-])/i;

export const isLoginPath = (route: string): boolean => LOGIN_PATH.test(pageIdentity(route));

const LOGIN_ROUTES = [
  /\/((wp|user|admin)[_-])?(log[_-]?[io]n|sign[_-]?in|sessions?\/new)(\.\w+)?\/?$/i,
  /^(\/#!?)?(\/[a-z]{2}(-[a-z]{2})?)?\/((log[_-]?in|sign[_-]?in|sso|oauth2?)(\/.*)?|auth(enticate|orize)?(\/(log-?out|sign-?out|callback|authorize))?\/?)$/i,
];

/** Whether a route is there to sign in. `/settings/auth` only has such a word in it. */
export const isLoginRoute = (route: string): boolean =>
  LOGIN_ROUTES.some((pattern) => pattern.test(pageIdentity(route)));

/** By the paths alone. A route with such a word in it may lead on to a page below it, which has the word too. */
export const leadsToLogin = (asked: string, landing: string): boolean =>
  !isLoginRoute(asked) &&
  (isLoginPath(asked) && landing.startsWith('/') ? isLoginRoute(landing) : isLoginPath(landing));

/** Of the file that `uiv routes` writes. It rises when an older uiv would misread the file. */
export const REGISTRY_VERSION = 1;
export const REGISTRY_HEADING = '# uiv route registry.';
