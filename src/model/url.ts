/** Whether a host is the user's own machine or a name reserved for testing. */
export function isLocalHost(hostname: string): boolean {
  return /^(localhost|.+\.localhost|.+\.test|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/i.test(
    hostname.replace(/\.$/, ''),
  );
}

/** The address of a route, under the path of the app's URL and otherwise as written. */
export function routeUrl(appUrl: string, route: string): string {
  const { origin, pathname } = new URL(appUrl);
  return new URL(`${origin}${pathname.replace(/\/$/, '')}${route}`).href;
}
