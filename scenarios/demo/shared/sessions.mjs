import { randomUUID } from 'node:crypto';

const DEMO_LOGIN = { email: 'shopper@example.test', password: 'lamplight' };
const ACCOUNT = { email: DEMO_LOGIN.email, memberSince: 2021, points: 340 };

const tokens = new Set();

/** Gives a session token, or undefined for a wrong login. */
export function signIn(email, password) {
  if (email !== DEMO_LOGIN.email || password !== DEMO_LOGIN.password) return undefined;
  const token = randomUUID();
  tokens.add(token);
  return token;
}

export const signOut = (request) => tokens.delete(request.cookies.session);

export const accountOf = (request) => (tokens.has(request.cookies.session) ? ACCOUNT : undefined);
