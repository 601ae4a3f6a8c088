export const BOTH_SIDES = ['source', 'target'] as const;
export type Side = (typeof BOTH_SIDES)[number];
export type Engine = 'chromium' | 'firefox' | 'webkit';

export interface Viewport {
  width: number;
  height: number;
}

/** A colour scheme or locale other than the first that the scenario lists. */
export interface Variant {
  colorScheme?: 'light' | 'dark';
  locale?: string;
}

/** Where something was seen: one page of the plan, on whichever app. */
export interface Place extends Variant {
  route: string;
  /** Such as `1280x720`. */
  viewport: string;
  browser: Engine;
  device?: string;
  as?: string;
  flow?: string;
  step?: string;
}

/** A page's place, or an HTTP request's: that has a `method`, and neither viewport nor browser. */
export interface Where extends Partial<Place> {
  route: string;
  method?: string;
}

/** In CSS pixels, from the top left corner of the viewport. */
export interface Point {
  x: number;
  y: number;
}

/** In CSS pixels, from the top left corner of the screenshot. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Picture {
  /** Relative to the run folder, with forward slashes. */
  path: string;
  /** In CSS pixels. */
  width: number;
  height: number;
}

/** Such as `dark, de-DE`. Empty for the scenario's first scheme and locale. */
export const variantLabel = ({ colorScheme, locale }: Variant): string =>
  [colorScheme, locale].filter(Boolean).join(', ');

/** A baseline's file names are made from it, so a place with no variant has the key that it always had. */
export function placeKey(place: Where): string {
  const { route, viewport, browser, device, as, flow, step } = place;
  const variant = variantLabel(place);
  return JSON.stringify([route, viewport, browser, device, as, flow, step, ...(variant ? [variant] : [])]);
}
