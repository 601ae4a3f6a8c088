// The rules of `load` that only several pages together can show.
import { judgedPage, reportOf } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(async (texts) => {
  const pages = await Promise.all(
    Object.entries(texts).map(([path, text]) =>
      judgedPage({ route: { path }, both: { body: [['p', text]] } }),
    ),
  );
  return (await reportOf({ outcome: { pages } })).findings;
});

rule('load/same-page', {
  given: { '/': 'Welcome', '/tea': 'Welcome', '/cart': 'Welcome' },
  severity: 'warn',
  says: 'Every route shows the same page',
  nearMiss: { '/': 'Welcome', '/tea': 'Welcome', '/cart': 'Your cart' },
});
