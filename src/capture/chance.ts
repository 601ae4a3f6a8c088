import { type Capture, valueOf } from '../model/capture.js';
import type { Visit } from './visit.js';

const MOST_SAMPLED_URLS = 6;

const sampledUrls = ({ parts }: Capture): string[] =>
  (valueOf(parts.requests) ?? [])
    .filter(
      ({ method, type, status, thirdParty, outcome }) =>
        method === 'GET' &&
        /^(document|api)$/.test(type) &&
        status === 200 &&
        outcome === 'finished' &&
        !thirdParty,
    )
    .map(({ url }) => url)
    .slice(0, MOST_SAMPLED_URLS);

/** Whether the page draws random numbers, or its server answers the same request in several ways. */
export const involvesChance = (visit: Visit, capture: Capture): Promise<boolean> =>
  visit.ask('involvesChance', sampledUrls(capture)).catch(() => false);
