import { Transform } from 'node:stream';
import { logAndReturn } from '../../util/debug.js';

const SNIFFED_BYTES = 64;

const mayMove = (start: Buffer): boolean =>
  /^GIF8|^RIFF[^]{4}WEBPVP8X[^]*ANIM|^\x89PNG[^]*acTL/.test(start.toString('latin1', 0, SNIFFED_BYTES));

async function firstFrame(image: Buffer): Promise<Buffer> {
  const { default: sharp } = await import('sharp');
  return sharp(image).png({ compressionLevel: 1 }).toBuffer().catch(logAndReturn('freezing an image', image));
}

/** WebKit has no setting that stops an animated image, so it is given the first frame alone. It goes by content, not by type. */
export function stillImage(): Transform {
  let held: Buffer[] | undefined = [];
  let isAnimated = false;
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      if (!held) return done(null, chunk);
      held.push(chunk);
      if (isAnimated) return done();
      const start = Buffer.concat(held);
      isAnimated = mayMove(start);
      if (isAnimated || start.length < SNIFFED_BYTES) return done();
      held = undefined;
      done(null, start);
    },
    flush(done) {
      const image = held && Buffer.concat(held);
      if (image && isAnimated) firstFrame(image).then((still) => done(null, still), done);
      else done(null, image);
    },
  });
}
