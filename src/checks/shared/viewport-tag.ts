export const VIEWPORT_SUBJECT = 'viewport tag';

/** Whether a viewport meta tag has a phone lay the page out at its own width. */
export const followsDevice = (content = ''): boolean =>
  /(^|[\s,;])(width\s*=\s*device-width|initial-scale\s*=\s*1(\.0*)?\s*($|[\s,;]))/i.test(content);
