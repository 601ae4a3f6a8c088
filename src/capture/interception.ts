import type { TabOptions } from '../browser/port.js';
import type { NetworkSettings, Place } from '../model/index.js';
import { urlMatcher } from '../url/url-glob.js';
import { createReplay } from './har/replay.js';
import { isThirdParty } from './third-party.js';

/** The visit that a replay answers, which is told of each call that the recording lacks, as `METHOD URL`. */
interface ReplayedVisit {
  place: Place;
  notReplayed: Set<string>;
}

/** For one visit. Undefined where the scenario blocks and mocks nothing: interception slows every request. */
export function interceptorFor(
  network: NetworkSettings,
  appUrl: string,
  visit?: ReplayedVisit,
): TabOptions['intercept'] {
  const replay = network.replay && createReplay(network.replay, appUrl, visit?.place);
  if (network.thirdParty === 'allow' && network.block.length === 0 && network.mock.length === 0 && !replay)
    return undefined;
  const isBlocked = urlMatcher(network.block, appUrl);
  const mocks = network.mock.map((mock) => ({ mock, matches: urlMatcher([mock.url], appUrl) }));
  return (request) => {
    const { url, method, type } = request;
    const mocked = mocks.find(
      ({ mock, matches }) =>
        matches(url) && (!mock.method || method === 'OPTIONS' || mock.method.toUpperCase() === method),
    );
    if (mocked) return method === 'OPTIONS' ? { ...mocked.mock, status: 204, body: '' } : mocked.mock;
    if (type === 'document') return 'continue';
    if (isBlocked(url)) return 'block';
    if (method === 'OPTIONS' && replay?.knows(url)) return { url, status: 204, headers: {}, body: '' };
    const recorded = type === 'api' && replay?.answer(request);
    if (recorded) return recorded;
    if (network.thirdParty === 'block' && isThirdParty(appUrl, url)) return 'block';
    if (replay && type === 'api') visit?.notReplayed.add(`${method} ${url}`);
    return 'continue';
  };
}
