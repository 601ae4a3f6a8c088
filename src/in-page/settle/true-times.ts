// The page's clock may be far from the true one, by which its browser and its server go. Times that cross are converted.

const COOKIE_EXPIRY = /(;\s*expires\s*=)([^;]+)/i;
/** Of a JSON Web Token, in seconds. */
const TIME_CLAIMS = ['iat', 'nbf', 'exp', 'auth_time'];
/** An older token is a part of the app's data, and was as old when the baseline was taken. */
const FRESH_TOKEN_S = 3600;
/** What token checks commonly allow for. */
const SKEW_MS = 2000;

function convertCookies(aheadMs: () => number): void {
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, 'cookie');
  Object.defineProperty(Document.prototype, 'cookie', {
    ...cookie,
    set(this: Document, text: unknown) {
      const converted = String(text).replace(COOKIE_EXPIRY, (whole, name: string, date: string) => {
        const timeMs = Date.parse(date);
        return timeMs > 0 ? name + new Date(timeMs - aheadMs()).toUTCString() : whole;
      });
      cookie?.set?.call(this, converted);
    },
  });
  if (!('CookieStore' in window)) return;
  CookieStore.prototype.set = new Proxy(Reflect.get(CookieStore.prototype, 'set'), {
    apply(set, store, args: [CookieInit | undefined]) {
      const [init] = args;
      const converted = init?.expires ? [{ ...init, expires: Number(init.expires) - aheadMs() }] : args;
      return Reflect.apply(set, store, converted) as Promise<void>;
    },
  });
}

/** Only the decoded claims change. The token that goes back to the server stays as it was signed. */
function convertTokens(aheadMs: () => number): void {
  JSON.parse = new Proxy(JSON.parse, {
    apply(parse, target, args) {
      const claims = Reflect.apply(parse, target, args) as Record<string, unknown> | null;
      const issued = claims?.['iat'] ?? claims?.['nbf'];
      if (!claims || typeof issued !== 'number') return claims;
      if (Math.abs((Date.now() - aheadMs()) / 1000 - issued) > FRESH_TOKEN_S) return claims;
      for (const name of TIME_CLAIMS)
        if (typeof claims[name] === 'number') claims[name] += Math.floor(aheadMs() / 1000);
      return claims;
    },
  });
}

/** `aheadMs` is how far the page's clock is ahead of the true one. */
export function installTrueTimes(aheadMs: () => number): void {
  if (Math.abs(aheadMs()) < SKEW_MS) return;
  convertCookies(aheadMs);
  convertTokens(aheadMs);
}
