import type { TabOptions } from '../browser/port.js';
import type { NetworkSettings } from '../model/index.js';
import { urlMatcher } from '../url/url-glob.js';
import { isThirdParty } from './third-party.js';

/** Undefined where the scenario blocks and mocks nothing: interception slows every request. */
export function interceptorFor(network: NetworkSettings, appUrl: string): TabOptions['intercept'] {
  if (network.thirdParty === 'allow' && network.block.length === 0 && network.mock.length === 0)
    return undefined;
  const isBlocked = urlMatcher(network.block, appUrl);
  const mocks = network.mock.map((mock) => ({ mock, matches: urlMatcher([mock.url], appUrl) }));
  return ({ url, method, type }) => {
    const mocked = mocks.find(
      ({ mock, matches }) =>
        matches(url) && (!mock.method || method === 'OPTIONS' || mock.method.toUpperCase() === method),
    );
    if (mocked) return method === 'OPTIONS' ? { ...mocked.mock, status: 204, body: '' } : mocked.mock;
    if (type === 'document') return 'continue';
    return isBlocked(url) || (network.thirdParty === 'block' && isThirdParty(appUrl, url))
      ? 'block'
      : 'continue';
  };
}
