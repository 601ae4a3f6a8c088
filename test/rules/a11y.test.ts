import { judge } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

const violating = (impact) => ({
  axe: [
    {
      id: 'button-name',
      help: 'Buttons need a name',
      helpUrl: 'https://axe.example/button-name',
      tags: ['wcag2a'],
      elements: [{ selector: '.cart', html: '<button class="cart">', impact, advice: 'Name it.' }],
    },
  ],
});

rule(
  'a11y/button-name',
  {
    given: { target: violating('critical') },
    severity: 'block',
    existing: 'info',
    says: '<button class="cart">: Buttons need a name',
    nearMiss: { both: { page: { isHtml: false } }, target: violating('critical') },
  },
  {
    serious: { given: { target: violating('serious') }, says: 'button-name' },
    moderate: { given: { target: violating('moderate') }, severity: 'warn', says: 'button-name' },
    minor: { given: { target: violating('minor') }, severity: 'info', says: 'button-name' },
  },
);

rule('a11y/score', {
  given: { both: violating('critical'), scenario: { checks: { a11y: { minScore: 86 } } } },
  severity: 'block',
  says: 'score is 85, under the minimum of 86',
  also: ['a11y/button-name info existing'],
  nearMiss: { scenario: { checks: { a11y: { minScore: 100 } } } },
});
