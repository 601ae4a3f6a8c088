// Finds the files that a page's script errors were written in.
import { type Annotations, type Capture, ok, valueOf } from '../model/index.js';
import type { SourcePage, Sources } from '../sources/sources.js';
import { sessionHeaders } from './session.js';
import type { Visit } from './visit.js';

export function sourcePageOf({ settings: { session } }: Visit, { appUrl, parts }: Capture): SourcePage {
  return {
    headersFor: (url) => (session ? sessionHeaders(session, appUrl, url) : {}),
    scripts: (valueOf(parts.requests) ?? []).flatMap(({ type, url, thirdParty }) =>
      type === 'script' && !thirdParty ? [url] : [],
    ),
  };
}

export async function traceErrors(visit: Visit, capture: Capture, sources: Sources): Promise<Annotations> {
  const entries = valueOf(capture.parts.console);
  if (!entries?.some(({ level }) => level === 'error')) return {};
  const page = sourcePageOf(visit, capture);
  const traced = entries.map(async (entry) => {
    const authored = entry.level === 'error' ? await sources.ofError(entry, page) : undefined;
    return authored ? { ...entry, authored } : entry;
  });
  return { parts: { console: ok(await Promise.all(traced)) } };
}
