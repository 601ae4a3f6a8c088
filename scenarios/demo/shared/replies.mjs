// What a route may answer. A `page` is plain data, which each app renders in its own way.

export const json = (value, status = 200, headers = {}) => ({
  status,
  headers: { 'content-type': 'application/json', ...headers },
  body: JSON.stringify(value),
});

export const refuse = (status, error) => json({ error }, status);

export const redirect = (location, headers = {}, status = 303) => ({
  status,
  headers: { location, ...headers },
});

export const page = (view, title, data = {}, status = 200) => ({ status, page: { view, title, data } });

export const notFound = () => page('missing', 'Page not found', {}, 404);

/** An empty value deletes the cookie. */
export const cookie = (name, value) =>
  `${name}=${value}; Path=/; HttpOnly; SameSite=Lax${value === '' ? '; Max-Age=0' : ''}`;
