import { claimAnyPort, LOOPBACK } from '../apps/ports.js';
import { serveFolder } from '../apps/static/static-server.js';
import { UivError } from '../util/error.js';
import { createLifetime } from '../util/lifetime.js';

export async function serveReport(dir: string): Promise<{ url: string; close(): Promise<void> }> {
  const lifetime = createLifetime();
  const port = await claimAnyPort([], [], lifetime);
  if (port === undefined)
    throw new UivError('No port is free to serve the report.', 'Open report.html from the disk.');
  await serveFolder({ root: dir, basePath: '/', spa: false }, LOOPBACK, port, lifetime);
  return { url: `http://${LOOPBACK}:${port}/report.html`, close: () => lifetime.end() };
}
