// What the document's headers no longer protect, and what a redirect does differently.
import {
  type Capture,
  type DocumentHeaders,
  type Fact,
  type Pair,
  type Redirect,
  type RuleId,
  valueOf,
} from '../../model/index.js';
import { listSome, quote, truncate } from '../../text/text.js';
import { pageIdentity, queryOf, readableUrl, withoutQuery } from '../../url/url.js';
import type { Check, CheckContext } from '../check.js';
import { landingOf } from '../load/load-failure.js';
import { newSources, parsePolicies, policyWeakenings, sourcesOf } from './content-policy.js';

type Values = DocumentHeaders['values'];

const CSP = 'content-security-policy';

const tokensOf = (value = ''): string[] => value.toLowerCase().match(/[^\s,;"]+/g) ?? [];

const secondsOf = (value: string | undefined, name: string): number =>
  Number(new RegExp(`\\b${name}="?(\\d+)`, 'i').exec(value ?? '')?.[1] ?? 0);

// Security

/** From the weakest value to the strongest. `unset` stands where a browser's default does. */
const STRENGTHS: Record<string, string[]> = {
  'x-content-type-options': ['unset', 'nosniff'],
  'referrer-policy': [
    'unsafe-url',
    'no-referrer-when-downgrade',
    'origin-when-cross-origin',
    'unset strict-origin-when-cross-origin origin',
    'strict-origin same-origin',
    'no-referrer',
  ],
  'cross-origin-opener-policy': [
    'unset unsafe-none',
    'same-origin-allow-popups noopener-allow-popups',
    'same-origin',
  ],
  'cross-origin-embedder-policy': ['unset unsafe-none', 'credentialless require-corp'],
  'cross-origin-resource-policy': ['unset cross-origin', 'same-site', 'same-origin'],
};

/** The last value that a browser knows is the one that counts. */
function strengthOf(levels: string[], value?: string): number {
  const ranks = ['unset', ...tokensOf(value)].map((token) =>
    levels.findIndex((level) => level.split(' ').includes(token)),
  );
  return ranks.findLast((rank) => rank >= 0) ?? 0;
}

/** Who may frame the page. `frame-ancestors` overrules X-Frame-Options, and either may take the other's place. */
function framersOf(values: Values): { header: string; sources: string[][] } {
  const sources = sourcesOf(parsePolicies(values[CSP]), 'frame-ancestors');
  if (sources.length > 0) return { header: CSP, sources };
  const options = tokensOf(values['x-frame-options']);
  return {
    header: 'x-frame-options',
    sources: options.includes('deny') ? [[]] : options.includes('sameorigin') ? [["'self'"]] : [],
  };
}

/** As `camera=(self "https://a.example")`: each feature with those who may use it. */
const permissionsOf = (value = ''): Map<string, string[]> =>
  new Map(
    [...value.matchAll(/([\w-]+)=(\([^)]*\)|[^,]*)/g)].map(([, feature = '', allowed = '']) => [
      feature,
      tokensOf(allowed.replace(/[()]/g, '')),
    ]),
  );

function loosenedFeatures(before?: string, after?: string): string[] {
  const now = permissionsOf(after);
  return [...permissionsOf(before)]
    .filter(([, allowed]) => !allowed.includes('*'))
    .filter(([feature, allowed]) => (now.get(feature) ?? ['*']).some((who) => !allowed.includes(who)))
    .map(([feature]) => feature);
}

/** Each header that protects less than it did, with how. */
function weakenings(before: Values, after: Values, isSecure: boolean): [header: string, how: string][] {
  const changed = (header: string): [string, string] => [
    header,
    `${quote(before[header] ?? '', 80)} → ${quote(after[header] ?? '', 80)}`,
  ];
  const found = Object.entries(STRENGTHS)
    .filter(([header, levels]) => strengthOf(levels, after[header]) < strengthOf(levels, before[header]))
    .map(([header]) => changed(header));

  const [framed, framedNow] = [framersOf(before), framersOf(after)];
  const framers =
    framedNow.sources.length === 0 ? ['any site'] : newSources(framed.sources, framedNow.sources);
  if (framed.sources.length > 0 && framers.length > 0) {
    const how = `${listSome(framers)} may now put the page in a frame`;
    found.push([framed.header, how]);
    if (framed.header === CSP && before['x-frame-options'] && !after['x-frame-options'])
      found.push(['x-frame-options', how]);
  }
  for (const how of policyWeakenings(parsePolicies(before[CSP]), parsePolicies(after[CSP]), isSecure))
    found.push([CSP, how]);

  const features = loosenedFeatures(before['permissions-policy'], after['permissions-policy']);
  if (features.length > 0) found.push(['permissions-policy', `it allows more use of ${listSome(features)}`]);

  // Browsers ignore it over plain HTTP, so a local app rarely sends it.
  const hsts = 'strict-transport-security';
  const hasSubdomains = (values: Values): boolean => tokensOf(values[hsts]).includes('includesubdomains');
  const isShorter = secondsOf(after[hsts], 'max-age') < secondsOf(before[hsts], 'max-age');
  if (isSecure && (isShorter || (hasSubdomains(before) && !hasSubdomains(after)))) found.push(changed(hsts));
  return found;
}

function securityFacts(before: Values, after: Values, isSecure: boolean): Fact[] {
  const found = weakenings(before, after, isSecure);
  const lost = [...new Set(found.map(([header]) => header).filter((header) => !after[header]))].sort();
  const facts = found
    .filter(([header]) => after[header])
    .map(([header, how]): Fact => ({
      rule: 'headers/security',
      cause: `${header} ${how}`,
      message: `The header ${header} is weaker: ${truncate(how, 200)}`,
      details: { from: before[header] ?? '', to: after[header] ?? '' },
    }));
  if (lost.length === 0) return facts;
  const names = lost.length > 1 ? `headers ${listSome(lost, lost.length)} are` : `header ${lost[0]} is`;
  const onlyReports = lost.includes(CSP) && after[`${CSP}-report-only`];
  return [
    {
      rule: 'headers/security',
      cause: `lost ${lost.join()}`,
      message: `The security ${names} lost${onlyReports ? '; the policy now only reports' : ''}`,
      details: { from: lost.map((header) => `${header}: ${before[header]}`).join('\n') },
    },
    ...facts,
  ];
}

// Caching and robots

function cachingOf(values: Values): {
  stores: 'nowhere' | 'privately' | 'anywhere';
  asks: boolean;
  lasts: boolean;
} {
  const control = values['cache-control'];
  const tokens = tokensOf(control);
  const stores = tokens.includes('no-store')
    ? 'nowhere'
    : tokens.includes('private')
      ? 'privately'
      : 'anywhere';
  const neverReused = stores === 'nowhere' || tokens.includes('no-cache');
  return {
    stores,
    asks: neverReused || tokens.includes('max-age=0'),
    lasts: !neverReused && secondsOf(control, 'max-age') + secondsOf(control, 's-maxage') > 0,
  };
}

/** Lifetimes are not compared: a cache on the way counts them down. */
function cachingChange(before: Values, after: Values): string | undefined {
  const [was, is] = [cachingOf(before), cachingOf(after)];
  if (was.stores !== 'anywhere' && is.stores === 'anywhere') return 'shared caches may now store the page';
  if (was.stores === 'nowhere' && is.stores !== 'nowhere') return 'the browser may now store the page';
  if (was.asks && !is.asks) return 'browsers may now show an old copy without asking';
  return was.lasts && !is.lasts ? 'the page is no longer cached' : undefined;
}

function cachingFacts(before: Values, after: Values): Fact[] {
  const [from = '', to = ''] = [before['cache-control'], after['cache-control']];
  const effect = cachingChange(before, after);
  const how = to ? `changed from ${quote(from)} to ${quote(to)}` : `is lost (it was ${quote(from)})`;
  const mixedUp = ['cookie', 'authorization'].filter(
    (name) => tokensOf(before['vary']).includes(name) && !tokensOf(after['vary']).includes(name),
  );
  const facts: Fact[] = [];
  if (effect)
    facts.push({
      rule: 'headers/caching',
      cause: effect,
      message: `The header cache-control ${how}, so ${effect}`,
      details: { from, to },
    });
  if (mixedUp.length > 0 && cachingOf(after).stores === 'anywhere')
    facts.push({
      rule: 'headers/caching',
      cause: `vary ${mixedUp.join()}`,
      message: `The header vary no longer names ${listSome(mixedUp)}, so a shared cache may show one visitor's page to another`,
    });
  return facts;
}

const ROBOTS_LIMITS = ['noindex', 'nofollow', 'noarchive', 'nosnippet', 'noimageindex'];

function robotsLimitsOf(value?: string): string[] {
  const tokens = tokensOf(value).flatMap((token) => (token === 'none' ? ['noindex', 'nofollow'] : [token]));
  return ROBOTS_LIMITS.filter((limit) => tokens.some((token) => token.endsWith(limit)));
}

/** A meta tag may take the header's place. A new `noindex` is the `content` check's to tell. */
function robotsFacts({ target, reference }: Pair, before: Values, after: Values): Fact[] {
  const onPage = (capture?: Capture): string[] => robotsLimitsOf(valueOf(capture?.parts.page)?.meta.robots);
  const [was, is] = [robotsLimitsOf(before['x-robots-tag']), robotsLimitsOf(after['x-robots-tag'])];
  const lost = was.filter((limit) => ![...is, ...onPage(target)].includes(limit));
  const gained = is.includes('noindex')
    ? []
    : is.filter((limit) => ![...was, ...onPage(reference)].includes(limit));
  return [
    ...(lost.length > 0 ? [`no longer says ${listSome(lost)}`] : []),
    ...(gained.length > 0 ? [`now says ${listSome(gained)}`] : []),
  ].map((how) => ({ rule: 'headers/robots', cause: how, message: `The header x-robots-tag ${how}` }));
}

// Redirects

const isPermanent = (status: number): boolean => status === 301 || status === 308;
const described = (status: number): string =>
  `${status} (${isPermanent(status) ? 'permanent' : 'temporary'})`;
const address = (url: string): string => truncate(readableUrl(withoutQuery(url)), 80);
/** Those on the way to the page, then those behind its links. */
const redirectsOf = ({ parts }: Capture): Redirect[] => [
  ...(valueOf(parts.headers)?.redirects ?? []),
  ...(valueOf(parts.links) ?? []).flatMap(({ url, redirectsTo, redirectStatus }) =>
    redirectsTo && redirectStatus ? [{ from: url, to: redirectsTo, status: redirectStatus }] : [],
  ),
];

function redirectFact(before: Redirect, after: Redirect): Fact[] {
  const fact = (rule: RuleId, cause: string, how: string): Fact => ({
    rule,
    cause,
    message: `The redirect from ${address(after.from)} to ${address(after.to)} ${how}`,
  });
  // By name, since a value may be a token. One that the target was never given is not its to keep.
  const [asked, kept, now] = [queryOf(after.from), queryOf(before.to), queryOf(after.to)];
  const wasAsked = queryOf(before.from);
  const dropped = [...new Set(kept.keys())].filter(
    (name) => !now.has(name) && (asked.has(name) || !wasAsked.has(name)),
  );
  const statuses = `${described(before.status)} → ${described(after.status)}`;
  return [
    ...(dropped.length > 0
      ? [
          fact(
            'headers/redirect-query',
            dropped.join(),
            `now drops ${listSome(dropped.map((name) => quote(name)))} from the query`,
          ),
        ]
      : []),
    ...(before.status === after.status
      ? []
      : [
          {
            ...fact('headers/redirect-status', statuses, `has another status: ${statuses}`),
            // For a GET the two differ in name alone.
            severity:
              isPermanent(before.status) === isPermanent(after.status) ? ('info' as const) : undefined,
          },
        ]),
  ];
}

function redirectFacts(target: Capture, reference: Capture, { renamed }: CheckContext): Fact[] {
  const now = redirectsOf(target);
  const facts = redirectsOf(reference).flatMap((before) => {
    const candidates = now.filter(({ from }) =>
      [before.from, renamed(before.from)].map(withoutQuery).includes(withoutQuery(from)),
    );
    const after = candidates.find(({ from }) => from === before.from) ?? candidates[0];
    const leadsAlike =
      after && [before.to, renamed(before.to)].map(pageIdentity).includes(pageIdentity(after.to));
    return leadsAlike ? redirectFact(before, after) : [];
  });
  const [first] = valueOf(reference.parts.headers)?.redirects ?? [];
  const landing = landingOf(target);
  const isByScript =
    first &&
    valueOf(target.parts.headers)?.redirects.length === 0 &&
    pageIdentity(landing) === pageIdentity(landingOf(reference)) &&
    ![first.from, renamed(first.from)].map(pageIdentity).includes(pageIdentity(landing));
  if (isByScript)
    facts.push({
      rule: 'headers/redirect-status',
      cause: `${first.status} by the page`,
      message: `The server no longer redirects ${address(first.from)} with ${described(first.status)}: the page now goes to ${address(landing)} by itself`,
    });
  return facts;
}

const STAND_INS = { static: "uiv's own static server", development: 'a development server' };

export const headers: Check = {
  name: 'headers',
  defaults: {
    needsWholePage: true,
    harm: 'content',
    recheck: 'never',
    advice: 'Restore the lost headers and redirects',
  },
  needs: ['headers'],
  needsReference: true,
  appliesTo: ({ flow }) => flow === undefined,
  rules: {
    'headers/security': {
      fix: 'Send the header again, from the app or the server in front of it.',
      severity: 'warn',
      priority: 'P2',
      summary: 'A security header of the document is lost, or allows more than it did.',
    },
    'headers/caching': {
      fix: 'Set `Cache-Control` and `Vary` for this page as they were.',
      severity: 'warn',
      priority: 'P2',
      summary: 'The document may now be stored or reused where it could not, or is no longer cached.',
    },
    'headers/robots': {
      fix: 'Set `X-Robots-Tag` as it was.',
      severity: 'warn',
      priority: 'P2',
      summary: 'X-Robots-Tag lost or gained a limit, such as `nofollow`.',
    },
    'headers/redirect-status': {
      fix: 'Give the redirect its old status: search engines and caches keep only a permanent one.',
      severity: 'warn',
      priority: 'P2',
      summary:
        'A redirect changed between permanent and temporary, or is now left to the page. Info for 301 against 308, and 302 against 307.',
    },
    'headers/redirect-query': {
      fix: "Pass the query on to the redirect's `Location`.",
      severity: 'warn',
      priority: 'P2',
      summary: 'A redirect drops a query parameter that it used to keep.',
    },
  },
  judge(pair, context) {
    const { target, reference } = pair;
    const [before, after] = [valueOf(reference?.parts.headers), valueOf(target.parts.headers)];
    if (!reference || !before || !after) return [];
    const facts = [
      ...securityFacts(before.values, after.values, target.navigation.finalUrl.startsWith('https:')),
      ...cachingFacts(before.values, after.values),
      ...robotsFacts(pair, before.values, after.values),
      ...redirectFacts(target, reference, context),
    ];
    const server = before.server === after.server ? undefined : (after.server ?? before.server);
    if (!server) return facts;
    // Such a server's replies say nothing of the deployed app's.
    const remark = `; only the ${after.server ? 'target' : 'source'} runs on ${STAND_INS[server]}`;
    return facts.map((fact) => ({ ...fact, severity: 'info', message: `${fact.message}${remark}` }));
  },
};
