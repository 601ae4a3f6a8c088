// Says what is behind a number: the element, the file or the handler.
import type { Interaction, Metric, NamedElement, Resource, Sample, Shift } from '../../model/index.js';
import { formatQuantity } from '../../model/index.js';
import { stablePath } from '../../url/identity.js';
import { changedFiles, explainRequests, type Explanation, largestFiles, shownUrl } from './explain-size.js';

/** A file that took less of a stretch is not what held it up. */
const HOLDING_SHARE = 0.4;

const time = (ms: number): string => formatQuantity('ms', ms);
const bare = ({ name, selector }: NamedElement): NamedElement => ({ name, selector });
const durationOf = (resource: Resource | undefined): number =>
  resource ? resource.endMs - resource.startMs : 0;

/** The file that best explains a moment being so late, or so much later than on the source. */
function slowFile(name: Metric, target: Sample, source: Sample | undefined): string | undefined {
  const [momentMs = 0, beforeMs = 0] = [target.values[name], source?.values[name]];
  const twinOf = ({ url }: Resource): Resource | undefined =>
    source?.resources.find((other) => stablePath(other.url) === stablePath(url));
  const lostMs = (resource: Resource): number => durationOf(resource) - durationOf(twinOf(resource));
  const [slowest] = target.resources
    .filter(({ endMs, startMs }) => endMs <= momentMs && startMs >= (target.values.ttfb ?? 0) - 1)
    .sort((a, b) => lostMs(b) - lostMs(a));
  if (!slowest || lostMs(slowest) < HOLDING_SHARE * (momentMs - beforeMs)) return undefined;
  const twin = twinOf(slowest);
  return `${shownUrl(slowest.url)} took ${time(durationOf(slowest))}${twin ? `, not ${time(durationOf(twin))}` : ''}`;
}

function slowServer(name: Metric, target: Sample, source: Sample | undefined): string | undefined {
  const lostMs = (metric: Metric): number => (target.values[metric] ?? 0) - (source?.values[metric] ?? 0);
  if (lostMs('ttfb') < HOLDING_SHARE * lostMs(name)) return undefined;
  const { dns, tcp, tls, ttfb } = target.phases;
  const stretches: [string, number][] = [
    [`the server took ${time(ttfb)} to answer`, ttfb],
    [`connecting took ${time(dns + tcp + tls)}`, dns + tcp + tls],
    ['a redirect came before the page', (target.values.ttfb ?? 0) - ttfb - dns - tcp - tls],
  ];
  return stretches.sort((a, b) => b[1] - a[1])[0]?.[0];
}

function explainPaint(target: Sample, source: Sample | undefined, why: string | undefined): Explanation {
  const paint = target.largestPaint;
  if (!paint) return { clause: why };
  const before = source?.largestPaint;
  const other = before && before.name !== paint.name ? ` (it was ${before.name})` : '';
  const wait =
    paint.url && paint.requestDelayMs > paint.renderDelayMs
      ? `it was asked for ${time(paint.requestDelayMs)} after the first byte`
      : `it was drawn ${time(paint.renderDelayMs)} after ${paint.url ? 'it had arrived' : 'the first byte'}`;
  return {
    clause: `the largest element is ${paint.name}${other}, and ${why ?? wait}`,
    elements: [bare(paint)],
    details: paint.url ? { url: paint.url } : {},
  };
}

function describeShift({ name, moved: { x, y }, atMs, cause }: Shift): string {
  const way =
    Math.abs(y) >= Math.abs(x)
      ? `${Math.abs(y)}px ${y > 0 ? 'down' : 'up'}`
      : `${Math.abs(x)}px ${x > 0 ? 'right' : 'left'}`;
  const distance = x === 0 && y === 0 ? '' : ` ${way}`;
  return cause
    ? `${cause.name} pushed ${name}${distance} after ${time(atMs)}`
    : `${name} moved${distance} after ${time(atMs)}`;
}

export function explainInteraction(interaction: Interaction): Explanation {
  const { name, durationMs, handlerMs, script } = interaction;
  const where = script ? `, in ${shownUrl(script)}` : '';
  return {
    clause:
      handlerMs >= durationMs / 2
        ? `the handlers of ${name} ran for ${time(handlerMs)}${where}`
        : `the page was busy with other work when ${name} was clicked${where}`,
    culprit: name,
    elements: [bare(interaction)],
  };
}

/** With `source`, it explains the change from there. */
export function explain(name: Metric, target: Sample, source?: Sample): Explanation {
  const { shift, interaction } = target;
  switch (name) {
    case 'js':
    case 'css':
    case 'transfer':
      return source ? changedFiles(name, target, source) : largestFiles(name, target);
    case 'requests':
      return explainRequests(target, source);
    case 'cls':
      if (!shift) return {};
      return {
        clause: describeShift(shift),
        culprit: shift.cause?.name,
        elements: [shift.cause ?? [], bare(shift)].flat(),
      };
    case 'inp':
      return interaction ? explainInteraction(interaction) : {};
    default: {
      const why = slowServer(name, target, source) ?? slowFile(name, target, source);
      if (name === 'lcp') return explainPaint(target, source, why);
      return {
        clause: why ?? 'no one file held it up, so the time went into scripts, layout or a chain of requests',
      };
    }
  }
}
