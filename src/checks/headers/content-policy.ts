// What a Content-Security-Policy allows that another one did not.
import { isLocalHost } from '../../url/url.js';

/** Sources by directive. A page may have several policies, and each of them must allow a thing. */
type Policy = Map<string, string[]>;

/** Where a policy lacks a directive, the first of these that it has applies. */
const FALLBACKS: Record<string, string[]> = {
  'script-src-elem': ['script-src', 'default-src'],
  'script-src-attr': ['script-src', 'default-src'],
  'style-src-elem': ['style-src', 'default-src'],
  'style-src-attr': ['style-src', 'default-src'],
  'worker-src': ['child-src', 'script-src', 'default-src'],
  'frame-src': ['child-src', 'default-src'],
};

/** These restrict nothing, or are judged together with X-Frame-Options. */
const NOT_COMPARED =
  /^(report-uri|report-to|frame-ancestors|block-all-mixed-content|plugin-types|prefetch-src)$/;
/** A nonce or a hash lets in one script of the page's own, and each build has others. */
const OWN_CODE = /^'(nonce|sha\d+)-/;

export const parsePolicies = (header = ''): Policy[] =>
  header
    .toLowerCase()
    .split(',')
    .filter((policy) => policy.trim())
    .map((policy) => {
      const directives = policy.split(';').map((directive) => directive.trim().split(/\s+/));
      // The first of two with one name counts.
      return new Map(
        directives.flatMap(([name, ...sources]) => (name ? [[name, sources] as const] : [])).reverse(),
      );
    });

/** Two apps on one machine differ in their ports. */
const withoutLocalPort = (source: string): string =>
  source.replace(/([^/:]+):\d+/, (all, host: string) => (isLocalHost(host) ? 'localhost' : all));

function effective(sources: string[]): string[] {
  const isStrict = sources.includes("'strict-dynamic'");
  const ignoresInline = isStrict || sources.some((source) => OWN_CODE.test(source));
  return sources
    .filter((source) => !/^'(none|report-sample)'$/.test(source) && !OWN_CODE.test(source))
    .filter((source) => !(ignoresInline && source === "'unsafe-inline'"))
    .filter((source) => !isStrict || (source.startsWith("'") && source !== "'self'"))
    .map(withoutLocalPort);
}

/** The sources of each policy that restricts a directive. */
export function sourcesOf(policies: Policy[], directive: string): string[][] {
  const names = [directive, ...(FALLBACKS[directive] ?? (directive.endsWith('-src') ? ['default-src'] : []))];
  return policies.flatMap((policy) => {
    const sources = names.map((name) => policy.get(name)).find(Boolean);
    return sources ? [effective(sources)] : [];
  });
}

function covers(wider: string, source: string): boolean {
  if (wider === source) return true;
  if (/^(data|blob|filesystem):$/.test(source) || (source.startsWith("'") && source !== "'self'"))
    return false;
  if (wider === '*') return true;
  if (/^[a-z]+:$/.test(wider))
    return source.startsWith(wider) || (wider === 'https:' && !/^\*$|^[a-z]+:(\/\/|$)/.test(source));
  const [outer = '', inner = ''] = [wider, source].map((one) => one.replace(/^https:\/\/|\/$/g, ''));
  return (
    inner === outer ||
    inner.startsWith(`${outer}/`) ||
    (outer.startsWith('*.') && inner.replace(/\/.*/, '').endsWith(outer.slice(1)))
  );
}

const allows = (lists: string[][], source: string): boolean =>
  lists.every((sources) => sources.some((wider) => covers(wider, source)));

export const newSources = (before: string[][], after: string[][]): string[] =>
  [...new Set(after.flat())].filter((source) => allows(after, source) && !allows(before, source));

/** Each as a clause, such as `script-src now allows 'unsafe-eval'`. */
export function policyWeakenings(before: Policy[], after: Policy[], isSecure: boolean): string[] {
  const directives = new Set([...before, ...after].flatMap((policy) => [...policy.keys()]));
  if (!isSecure) directives.delete('upgrade-insecure-requests');
  return [...directives].flatMap((directive) => {
    const [was, is] = [sourcesOf(before, directive), sourcesOf(after, directive)];
    if (NOT_COMPARED.test(directive) || was.length === 0) return [];
    if (is.length === 0) return [`${directive} is lost`];
    const added = newSources(was, is);
    return added.length > 0 ? [`${directive} now allows ${added.join(' ')}`] : [];
  });
}
