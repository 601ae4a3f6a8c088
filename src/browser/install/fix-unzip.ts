import { createRequire } from 'node:module';

interface Slicer {
  createFromFd(fd: number): { createReadStream(): object };
}

/**
 * Puppeteer unzips through fd-slicer, whose streams call themselves destroyed once they have read their last chunk.
 * Node 24.16 resumes no such stream, so a large file would never finish. This keeps the flag from Node.
 */
export function fixUnzip(): void {
  let slicer: Slicer;
  try {
    const from = ['@puppeteer/browsers', 'extract-zip', 'yauzl'].reduce(
      (parent, name) => createRequire(parent).resolve(name),
      import.meta.url,
    );
    slicer = createRequire(from)('fd-slicer') as Slicer;
  } catch {
    // A newer unzipper does without it.
    return;
  }
  const streams: unknown = Object.getPrototypeOf(slicer.createFromFd(0).createReadStream());
  Object.defineProperty(streams, 'destroyed', { value: false, writable: true });
}
