import type { Cookie } from './port.js';

export const isOfHost = ({ domain }: Cookie, { hostname }: URL): boolean =>
  domain.startsWith('.') ? `.${hostname}`.endsWith(domain) : hostname === domain;

export const goesTo = (cookie: Cookie, url: URL): boolean =>
  isOfHost(cookie, url) && `${url.pathname}/`.startsWith(cookie.path.replace(/\/?$/, '/'));

export const hasExpired = ({ expires }: Cookie): boolean =>
  expires !== undefined && expires * 1000 <= Date.now();
