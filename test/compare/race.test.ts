import { expect, test } from 'vitest';
import { alarms, runSites } from '../support/cli.js';
import { page } from '../support/site.js';

/** A picture's width stands in for the race, so that the test can say how each visit ends. */
function siteWith(winners) {
  let visits = 0;
  return {
    '/': page(`<p id="slide">Tea</p><script>
      const image = Object.assign(new Image(), { src: '/first.svg' });
      image.onload = () => (slide.textContent = image.width === 1 ? 'First slide' : 'Second slide');
    </script>`),
    '/first.svg': (request, response) =>
      response
        .writeHead(200, { 'content-type': 'image/svg+xml', 'cache-control': 'no-store' })
        .end(
          `<svg xmlns="http://www.w3.org/2000/svg" height="1" width="${winners[visits++] ?? winners.at(-1)}"/>`,
        ),
  };
}

const rulesWith = async (source, target) =>
  alarms((await runSites({ source: siteWith(source), target: siteWith(target), routes: ['/'] })).report).map(
    ({ rule }) => rule,
  );

test('equal apps whose race ends the same way on two visits are visited until it does not', async () => {
  expect(await rulesWith([1, 1, 2, 1], [2, 2, 2, 1, 2])).toEqual([]);
});

test('a difference that every visit shows is still reported', async () => {
  expect(await rulesWith([1], [2])).toEqual(['content/text']);
});
