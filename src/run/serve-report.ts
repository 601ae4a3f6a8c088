import { claimAnyPort, LOOPBACK } from '../apps/ports.js';
import { serveFolder, type Wrapper } from '../apps/static/static-server.js';
import { UivError } from '../util/error.js';
import { createLifetime } from '../util/lifetime.js';

export interface ReportServer {
  url: string;
  close(): Promise<void>;
}

export async function serveReport(dir: string, wrap?: Wrapper): Promise<ReportServer> {
  const lifetime = createLifetime();
  const port = await claimAnyPort([], [], lifetime);
  if (port === undefined)
    throw new UivError('No port is free to serve the report.', 'Open report.html from the disk.');
  await serveFolder({ root: dir, basePath: '/', spa: false }, LOOPBACK, port, lifetime, wrap);
  return { url: `http://${LOOPBACK}:${port}/report.html`, close: () => lifetime.end() };
}
