import { Article, Lead } from '../components/content.js';
import { h } from '../dom.js';

export const Page = () =>
  Article(
    'Warranty',
    Lead('Ten years on every lamp, with no receipt needed.'),
    h('h2', {}, 'What we cover'),
    h(
      'p',
      {},
      'Switches, dimmers, cables, joints and batteries. Send the lamp in, and we mend it within a week.',
    ),
    h('h2', {}, 'After ten years'),
    h('p', {}, 'We still sell each part at cost, and one screwdriver fits them all.'),
  );
