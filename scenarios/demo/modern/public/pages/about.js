import { Article, Lead, Picture } from '../components/content.js';
import { h } from '../dom.js';

export const Page = () =>
  Article(
    'About us',
    Lead('We make nine lamps in one workshop, and we keep every spare part.'),
    Picture({
      src: '/images/workshop.svg',
      alt: 'Lamp shades on the workshop shelves',
      width: 400,
      height: 200,
    }),
    h('h2', {}, 'Small batches'),
    h('p', {}, 'Each shade is spun, painted and wired at the same bench, forty at a time.'),
    h('h2', { class: 'Prose-invite' }, 'Come and see the light'),
    h('p', {}, 'We open on Fridays, noon to dusk.'),
  );
