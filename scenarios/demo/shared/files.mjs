import { readFileSync, readdirSync } from 'node:fs';
import { extname } from 'node:path';

const TYPES = {
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
};

/** An app's public folder and the shared one, as text by URL path. */
export function readPublicFiles(appFolder) {
  const files = {};
  for (const folder of [new URL('public/', import.meta.url), appFolder]) {
    for (const entry of readdirSync(folder, { recursive: true })) {
      const name = entry.replaceAll('\\', '/');
      if (TYPES[extname(name)]) files[`/${name}`] = readFileSync(new URL(name, folder), 'utf8');
    }
  }
  return files;
}

export const fileReply = (path, body) => ({
  status: 200,
  headers: { 'content-type': TYPES[extname(path)] },
  body,
});
