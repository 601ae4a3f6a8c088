import { type Capture, type Fact, type RequestRecord, type RuleId, valueOf } from '../model/index.js';
import { truncate } from '../text/text.js';
import { format1Path } from '../url/format-1-identity.js';
import { stablePath } from '../url/identity.js';
import { appRelative, readableUrl, withoutQuery } from '../url/url.js';
import type { Check } from './check.js';
import { ADVICE_FOR } from './shared/advice.js';
import { acrossVisits } from './shared/intermittent.js';

const NOUNS: Partial<Record<RequestRecord['type'], string>> = {
  script: 'Script',
  stylesheet: 'Style sheet',
  image: 'Image',
  font: 'Font',
  media: 'Media file',
  frame: 'Frame',
};

const CONFLICT_FIX =
  'Open the request, and see what the server already had. If it is an id made with Math.random, uiv gives that the same seed on every visit: set `emulate.seed: false`.';

/** What all facts about one URL have in common, so that they fold into one. */
export const urlSubject = (relativeUrl: string): string => `url ${stablePath(relativeUrl)}`;

/** Browsers ask for these unbidden. */
const isFavicon = ({ url }: RequestRecord): boolean =>
  /\/(favicon[^/]*|apple-touch-icon[^/]*)$/.test(withoutQuery(url));

function ruleOf({ status = 0, outcome }: RequestRecord): RuleId | undefined {
  if (status >= 500) return 'network/5xx';
  if (status >= 400) return status === 404 ? 'network/404' : 'network/4xx';
  return outcome === 'failed' ? 'network/failed' : undefined;
}

export const hasFailed = (request: RequestRecord): boolean => ruleOf(request) !== undefined;

function failedRequests({ appUrl, parts }: Capture): Fact[] {
  return (valueOf(parts.requests) ?? []).flatMap((request): Fact[] => {
    const rule = ruleOf(request);
    if (!rule || request.type === 'document' || isFavicon(request)) return [];
    const { method, status, failure = '' } = request;
    const url = appRelative(appUrl, request.url);
    const what = `${NOUNS[request.type] ?? method} ${truncate(readableUrl(withoutQuery(url)), 200)}`;
    const failed = rule === 'network/failed';
    return [
      {
        rule,
        cause: `${method} ${stablePath(url)} ${failed ? '' : status}`,
        format1: { cause: `${method} ${format1Path(url)} ${failed ? '' : status}` },
        subject: request.type === 'font' ? 'fonts' : urlSubject(url),
        // Another site's outage is not this change's doing.
        severity: rule === 'network/5xx' && request.thirdParty ? 'warn' : undefined,
        message: failed ? `${what} failed${failure && ` (${failure})`}` : `${what} answered ${status}`,
        ...(status === 409 && { fix: CONFLICT_FIX }),
        details: { url: request.url, method, ...(failed ? { failure } : { status: status ?? 0 }) },
      },
    ];
  });
}

function callsNotReplayed({ appUrl, parts }: Capture): Fact[] {
  return (valueOf(parts.requests) ?? [])
    .filter(({ notReplayed }) => notReplayed)
    .map(({ method, url, operation }) => {
      const [path, name] = [appRelative(appUrl, url), operation ? ` (${operation})` : ''];
      return {
        rule: 'network/not-replayed',
        cause: `${method} ${stablePath(path)}${name}`,
        message: `${method} ${truncate(readableUrl(path), 200)}${name} is not in the recording, so it went to the network`,
      };
    });
}

export const network: Check = {
  name: 'network',
  defaults: {
    harm: 'broken',
    recheck: 'error',
    advice: ADVICE_FOR.requests,
    accept: 'per-route',
    listedIn: 'network',
  },
  needs: ['requests'],
  explainsFailure: true,
  rules: {
    'network/5xx': {
      severity: 'block',
      priority: 'P1',
      summary: "A request got a 5xx status. Another site's only warns.",
      fix: "Read the server's log for the error.",
    },
    'network/4xx': {
      severity: 'warn',
      priority: 'P2',
      summary: 'A request got a 4xx status other than 404.',
      fix: "Check the request's parameters and credentials. If the page needs a login, give the route `as`.",
    },
    'network/404': {
      severity: 'info',
      severityIfNew: 'warn',
      priority: 'P3',
      summary: 'A request got 404. It warns where the reference has no such 404. Favicons are left out.',
      fix: 'Correct the URL, or add the file to the build.',
    },
    'network/failed': {
      severity: 'warn',
      priority: 'P2',
      summary: 'A request got no answer.',
      fix: 'Check that the server is up and allows this origin. `network.mock` answers for one that a test cannot reach.',
    },
    'network/not-replayed': {
      severity: 'info',
      priority: 'P3',
      incidental: true,
      recheck: 'never',
      summary: 'The recording of `network.replay` lacks a call, which went to the network.',
      fix: 'Record again with `uiv run --save-har FILE`, or mock the call.',
    },
  },
  inspect: (capture) => acrossVisits(capture, failedRequests),
  judge: ({ target, reference }) => [target, reference ?? []].flat().flatMap(callsNotReplayed),
};
