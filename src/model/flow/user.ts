// What a user brings to a visit: cookies and stored values.

/** As the value of `as`, it asks for no user, unless `auth` has one of this name. */
export const ANONYMOUS = 'anonymous';

export interface Cookie {
  name: string;
  value: string;
  /** With a dot before it, subdomains get the cookie too. */
  domain: string;
  path: string;
  httpOnly: boolean;
  secure: boolean;
  sameSite?: 'Strict' | 'Lax' | 'None';
  /** In seconds since 1970. Absent for one that ends with the browser's session. */
  expires?: number;
}

export interface KeyPaths {
  keyPath?: string;
  keyPathArray?: string[];
}

/** What JSON cannot hold is under the `Encoded` name. */
export interface DatabaseRecord {
  key?: unknown;
  keyEncoded?: unknown;
  value?: unknown;
  valueEncoded?: unknown;
}

export interface DatabaseStore extends KeyPaths {
  name: string;
  autoIncrement: boolean;
  indexes: (KeyPaths & { name: string; unique: boolean; multiEntry: boolean })[];
  records: DatabaseRecord[];
}

/** An IndexedDB database, as Playwright's storage state spells it. */
export interface Database {
  name: string;
  version: number;
  stores: DatabaseStore[];
}

export interface WebStorage {
  local: Record<string, string>;
  session: Record<string, string>;
  databases?: Database[];
}

/** A browser's cookies and storage, as Playwright saved them. */
export interface SavedState {
  cookies: Cookie[];
  origins: { origin: string; storage: WebStorage }[];
}
