// Names the files behind a size or a number of requests.
import type { Metric, NamedElement, Resource, Sample } from '../../model/index.js';
import { formatBytes } from '../../model/index.js';
import { listSome, truncate } from '../../text/text.js';
import { stablePath } from '../../url/identity.js';
import { readableUrl } from '../../url/url.js';
import { groupBy } from '../../util/group-by.js';

export interface Explanation {
  clause?: string;
  /** What is the same on every page that has this cause. Without it, the route is. */
  culprit?: string;
  elements?: NamedElement[];
  details?: Record<string, string>;
}

const MAX_LISTED = 8;
/** A file with less of the whole change is not named in the message. */
const NAMED_SHARE = 0.15;
const NOUNS = {
  script: 'scripts',
  css: 'style sheets',
  image: 'images',
  font: 'fonts',
  other: 'other requests',
};

interface File {
  /** Equal across builds, whose hashes differ. */
  key: string;
  name: string;
  bytes: number;
}

export const shownUrl = (url: string): string => truncate(readableUrl(url), 80);

function filesOf(name: Metric, sample: Sample | undefined): File[] {
  const type = { js: 'script', css: 'css' }[name as string];
  const resources = sample?.resources.filter((resource) => !type || resource.type === type) ?? [];
  return [...groupBy(resources, ({ url }) => stablePath(url))]
    .map(([key, same]) => ({
      key,
      name: shownUrl(same[0].url),
      bytes: same.reduce((sum, { bytes }) => sum + bytes, 0),
    }))
    .sort((a, b) => b.bytes - a.bytes);
}

export function largestFiles(name: Metric, sample: Sample): Explanation {
  const files = filesOf(name, sample).slice(0, MAX_LISTED);
  const [largest] = files;
  return {
    clause: largest && `the largest file is ${largest.name}, with ${formatBytes(largest.bytes)}`,
    culprit: largest?.key,
    details: { files: files.map((file) => `${file.name}: ${formatBytes(file.bytes)}`).join('\n') },
  };
}

function tellChange(before: File | undefined, after: File | undefined): string {
  if (!before || !after)
    return `${(after ?? before)?.name} (${formatBytes((after ?? before)?.bytes ?? 0)}) is ${after ? 'new' : 'gone'}`;
  const change = after.bytes - before.bytes;
  return `${after.name} ${change > 0 ? 'grew' : 'shrank'} by ${formatBytes(Math.abs(change))}`;
}

/** Those that changed the way the total did, most first. */
export function changedFiles(name: Metric, target: Sample, source: Sample): Explanation {
  const [before, after] = [source, target].map(
    (sample) => new Map(filesOf(name, sample).map((file) => [file.key, file])),
  );
  const total = (target.values[name] ?? 0) - (source.values[name] ?? 0);
  const changes = [...new Set([...(after?.keys() ?? []), ...(before?.keys() ?? [])])]
    .map((key) => ({
      key,
      share: ((after?.get(key)?.bytes ?? 0) - (before?.get(key)?.bytes ?? 0)) / total,
      text: tellChange(before?.get(key), after?.get(key)),
    }))
    .filter(({ share }) => Math.abs(share) > 0.01)
    .sort((a, b) => b.share - a.share);
  const named = changes.filter(({ share }, index) => index === 0 || share >= NAMED_SHARE).slice(0, 2);
  const listed = changes.toSorted((a, b) => Math.abs(b.share) - Math.abs(a.share)).slice(0, MAX_LISTED);
  return {
    clause: listSome(named.map(({ text }) => text)) || undefined,
    culprit: changes[0]?.key,
    details: { files: listed.map(({ text }) => text).join('\n') },
  };
}

export function explainRequests(target: Sample, source: Sample | undefined): Explanation {
  const sign = (target.values.requests ?? 0) < (source?.values.requests ?? 0) ? -1 : 1;
  const ofType = (sample: Sample | undefined, type: string): Resource[] =>
    sample?.resources.filter((resource) => resource.type === type) ?? [];
  const [most] = Object.entries(NOUNS)
    .map(([type, noun]) => ({ type, noun, now: ofType(target, type), before: ofType(source, type) }))
    .sort((a, b) => sign * (b.now.length - b.before.length - a.now.length + a.before.length));
  if (!most) return {};
  const { type, noun, now, before } = most;
  const [more, fewer] = sign > 0 ? [now, before] : [before, now];
  const example =
    more.find(({ url }) => !fewer.some((other) => stablePath(other.url) === stablePath(url))) ?? more.at(-1);
  const count = source ? `${noun} went from ${before.length} to ${now.length}` : `${now.length} are ${noun}`;
  return { clause: example && `${count}, such as ${shownUrl(example.url)}`, culprit: type };
}
