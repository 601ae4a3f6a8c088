export interface NetworkMock {
  /** A glob over the whole URL, or over its path when it starts with a slash. */
  url: string;
  method?: string;
  status: number;
  headers: Record<string, string>;
  body: string;
  /** Absent where the body is text. */
  encoding?: 'base64';
}
