import { native } from '../natives.js';

const SAMPLES = 6;

/** Tokens differ on every request, and no visitor sees them. */
const withoutTokens = (body: string): string =>
  body.replace(/\b(value|nonce|content)=("[^"]*"|'[^']*')/gi, '');

/** Whether the server words any of these differently from one request to the next. */
export async function serverVaries(urls: string[]): Promise<boolean> {
  const varies = async (url: string): Promise<boolean> => {
    const bodies = new Set<string>();
    const startedMs = native.now();
    for (let sample = 0; sample < SAMPLES && bodies.size < 2 && native.now() - startedMs < 1000; sample++) {
      const response = await native.fetch(url, { cache: 'no-store', signal: AbortSignal.timeout(3000) });
      bodies.add(withoutTokens(await response.text()));
    }
    return bodies.size > 1;
  };
  return (await native.Promise.all(urls.map((url) => varies(url).catch(() => false)))).includes(true);
}
