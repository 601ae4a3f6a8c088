// The requests of the `security` check that no operation gives.
import { PROBE_HOST } from '../model/index.js';
import { withoutQuery } from '../url/url.js';
import { escape } from './encode.js';
import type { RequestJob } from './job.js';

const USUAL_NAMES =
  'next url to redirect redirect_to redirect_uri redirect_url redirectTo redirectUrl return return_to return_url returnTo returnUrl continue callbackUrl dest destination goto target'.split(
    ' ',
  );
const NAMES_AN_ADDRESS =
  /redirect|return|callback|continue|dest|ur[il]$|^(next|to|goto|target|link|back|from)$/i;

export const protectedPageJob = (path: string): RequestJob => ({
  request: { purpose: 'anonymous', method: 'GET', path, operation: `GET ${path}`, variant: 'without login' },
  headers: { accept: 'text/html, */*;q=0.5' },
  isPage: true,
});

export const namesAnAddress = (name: string): boolean => NAMES_AN_ADDRESS.test(name);

/**
 * Offers the reserved host in every parameter that may name an address. The address ends in the
 * parameter's name, so that a redirect tells which one it came from.
 */
export function redirectJob({ request, headers }: RequestJob, declared: string[] = []): RequestJob {
  const pairs = (/\?([^#]*)/.exec(request.path)?.[1] ?? '').split('&').filter(Boolean);
  const nameOf = (pair: string): string => pair.replace(/=.*/s, '');
  const known = [...declared.map(escape), ...pairs.map(nameOf)].filter(namesAnAddress);
  const names = [...new Set(known.length > 0 ? known : USUAL_NAMES)];
  const query = [
    ...pairs.filter((pair) => !names.includes(nameOf(pair))),
    ...names.map((name) => `${name}=https://${PROBE_HOST}/${name}`),
  ];
  return {
    request: {
      purpose: 'redirect',
      method: 'GET',
      path: `${withoutQuery(request.path)}?${query.join('&')}`,
      operation: withoutQuery(request.operation),
      variant: 'with a foreign address',
      as: request.as,
      tentative: known.length === 0,
    },
    headers,
  };
}

/** The same probe without a scheme, which gets past a test for a leading slash. */
export const schemeless = (path: string): string =>
  path.replaceAll(`=https://${PROBE_HOST}/`, `=//${PROBE_HOST}/`);

/** The probe with no other address than this parameter's. */
export const narrowedTo = (path: string, name: string): string =>
  path.replace(/\?(.*)/s, (_, query: string) => {
    const kept = query
      .split('&')
      .filter((pair) => !pair.includes(`//${PROBE_HOST}/`) || pair.startsWith(`${name}=`));
    return `?${kept.join('&')}`;
  });
