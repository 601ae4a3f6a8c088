// A finding's evidence, arranged for a reader.
import type { ElementRef, Finding, RequestResult, Where } from '../../model/index.js';
import { placeKey } from '../../model/index.js';
import { groupBy } from '../../util/group-by.js';

export interface Detail {
  name: string;
  label: string;
  value: string;
  multiline: boolean;
}

const LABELS: Record<string, string> = {
  cssRule: 'CSS rule',
  url: 'URL',
  class: 'Kind',
  text: 'Full text',
  from: 'Before',
  to: 'After',
  pageWidth: 'Page width (px)',
  loadMs: 'Load time (ms)',
};

/** Worth a line of their own even where the message has them, since people copy them. */
const ALWAYS_SHOWN = ['output', 'stack', 'location', 'cssRule'];

function labelOf(name: string): string {
  const words = name.replace(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return Object.hasOwn(LABELS, name) ? (LABELS[name] ?? name) : words.replace(/^./, (c) => c.toUpperCase());
}

/** The details that add something to the message. */
export const detailsOf = ({ details = {}, message }: Finding): Detail[] =>
  Object.entries(details)
    .map(([name, raw]) => {
      const value = String(raw).trimEnd();
      return { name, label: labelOf(name), value, multiline: name === 'output' || /[\r\n]/.test(value) };
    })
    .filter(({ name, value }) => value !== '' && (ALWAYS_SHOWN.includes(name) || !message.includes(value)));

/** Each element once, with its places: a site's header would otherwise be listed for every page. */
export function elementsOf({ occurrences }: Finding): (ElementRef & { places: Where[] })[] {
  const distinct = new Map<string, ElementRef & { places: Where[] }>();
  for (const occurrence of occurrences) {
    for (const element of occurrence.elements ?? []) {
      const key = JSON.stringify([element.name, element.selector, element.html]);
      const entry = distinct.get(key) ?? { ...element, places: [] };
      if (entry.places.at(-1) !== occurrence) entry.places.push(occurrence);
      distinct.set(key, entry);
    }
  }
  return [...distinct.values()];
}

/** By `placeKey`, in the findings' own order. */
export function findingsByPlace(findings: Finding[]): Map<string, Finding[]> {
  const byPlace = new Map<string, Finding[]>();
  for (const finding of findings) {
    for (const key of new Set(finding.occurrences.map(placeKey))) {
      const here = byPlace.get(key) ?? [];
      here.push(finding);
      byPlace.set(key, here);
    }
  }
  return byPlace;
}

const requestKey = ({ method, route, as }: Where): string => JSON.stringify([method, route, as]);

/** Variants of one request share a place, so each gets only findings that are no worse than its own worst. */
export function findingsOfRequests(findings: Finding[]): (request: RequestResult) => Finding[] {
  const sightings = findings.flatMap((finding) =>
    finding.occurrences.filter(({ method }) => method).map((place) => ({ finding, place })),
  );
  const byRequest = groupBy(sightings, ({ place }) => requestKey(place));
  const order = [undefined, 'info', 'warn', 'block'];
  return (request) =>
    [...new Set(byRequest.get(requestKey(request))?.map(({ finding }) => finding))].filter(
      ({ severity }) => order.indexOf(severity) <= order.indexOf(request.worst),
    );
}
