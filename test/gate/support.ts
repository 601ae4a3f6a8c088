// For the tests of stored runs and baselines.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Every file under a folder, with a hash of its content. */
export const filesIn = (dir) =>
  Object.fromEntries(
    readdirSync(dir, { recursive: true, encoding: 'utf8' })
      .filter((name) => statSync(join(dir, name)).isFile())
      .sort()
      .map((name) => [
        name.replaceAll('\\', '/'),
        createHash('sha1')
          .update(readFileSync(join(dir, name)))
          .digest('hex'),
      ]),
  );

/** A report without what says when and where it was made. */
export const substanceOf = ({ verdict, summary, checks, pages, findings, unchecked }) =>
  JSON.parse(
    JSON.stringify({ verdict, summary, checks, pages, findings, unchecked }, (key, value) => {
      // A busy machine adds `load/slow` to any run, and with it to the counts of notes.
      if (['loadMs', 'approve', 'info'].includes(key) || (key === 'worst' && value === 'info'))
        return undefined;
      return value === findings ? findings.filter(({ rule }) => rule !== 'load/slow') : value;
    }),
  );
