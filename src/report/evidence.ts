// A finding's evidence, arranged for a reader.
import type { Where } from '../model/place.js';
import type { ElementRef, Finding } from '../model/report.js';

export interface Detail {
  name: string;
  value: string;
  multiline: boolean;
}

export const detailsOf = ({ details = {} }: Finding): Detail[] =>
  Object.entries(details)
    .map(([name, raw]) => {
      const value = String(raw).trimEnd();
      return { name, value, multiline: name === 'output' || /[\r\n]/.test(value) };
    })
    .filter(({ value }) => value !== '');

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
