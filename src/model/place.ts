export type Side = 'source' | 'target';
export type Engine = 'chromium' | 'firefox' | 'webkit';

export interface Viewport {
  width: number;
  height: number;
}

/** Where something was seen: one page of the plan, on whichever app. */
export interface Place {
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

export const placeKey = ({ route, viewport, browser, device, as, flow, step }: Where): string =>
  JSON.stringify([route, viewport, browser, device, as, flow, step]);
