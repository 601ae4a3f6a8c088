// What the proxy sees of a tab's requests, as the port tells it.
import { withoutFragment } from '../../url/url.js';
import type { ResponseStart } from '../port.js';
import { type Forwarding, isDownload } from '../proxy/forward.js';
import type { RecorderLink } from '../recorder.js';

const MAX_REDIRECTS = 20;

export interface Traffic extends Pick<Forwarding, 'requested' | 'answered'> {
  /** Rejects, with the reason, if the top frame's next document fails. WebKit would only show a page of its own. */
  watchNavigation(): Promise<never>;
  /** Sees to it that the top frame's document is known as one. Over plain HTTP it may have passed for an inner frame's. */
  arrivedAt(url: string): void;
  /** The origins of all documents since it was last asked. */
  takeOrigins(): string[];
}

export function watchTraffic(
  link: RecorderLink,
  sawCookies: (headers: string[], url: string) => void,
): Traffic {
  const redirectedFrom = new Map<string, string>();
  const frames = new Map<string, ResponseStart>();
  const origins = new Set<string>();
  let fail: (reason: string) => void = () => undefined;
  let redirects = 0;
  return {
    requested(request) {
      const { type, url } = request;
      const listener = link.requested(request, redirectedFrom.get(url));
      if (type === 'document') frames.clear();
      return {
        responded(response) {
          if (type === 'frame') frames.set(url, response);
          listener.responded(response);
        },
        ended(outcome, failure) {
          listener.ended(outcome, failure);
          if (type === 'document' && failure)
            fail(
              /certificate/.test(failure)
                ? `${failure}; set \`insecure: true\` on the app to accept it`
                : failure,
            );
        },
      };
    },
    answered({ url, type }, status, headers) {
      sawCookies(headers['set-cookie'] ?? [], url);
      const next =
        status >= 300 &&
        status < 400 &&
        URL.canParse(headers.location ?? 'http://', url) &&
        new URL(headers.location ?? '', url).href;
      if (next) redirectedFrom.set(next, redirectedFrom.get(url) ?? url);
      else if (type === 'document' || type === 'frame') origins.add(new URL(url).origin);
      if (type !== 'document') return;
      if (next && ++redirects >= MAX_REDIRECTS) fail('it redirects in a loop');
      if (status === 204 || status === 205 || (status < 300 && isDownload(headers)))
        fail('it is a download or an empty reply, not a page');
    },
    watchNavigation() {
      redirects = 0;
      redirectedFrom.clear();
      const failed = new Promise<never>((_, reject) => (fail = (reason) => reject(new Error(reason))));
      failed.catch(() => undefined);
      return failed;
    },
    arrivedAt(address) {
      const url = withoutFragment(address);
      const response = frames.get(url);
      frames.delete(url);
      if (!response) return;
      const listener = link.requested({ method: 'GET', url, type: 'document' });
      listener.responded(response);
      listener.ended('finished');
    },
    takeOrigins() {
      const taken = [...origins];
      origins.clear();
      return taken;
    },
  };
}
