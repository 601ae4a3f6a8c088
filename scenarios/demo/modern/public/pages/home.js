import { Lead, Picture } from '../components/content.js';
import { Button } from '../components/controls.js';
import { ProductGrid } from '../components/product-grid.js';
import { h } from '../dom.js';

const Hero = () =>
  h(
    'section',
    { class: 'Hero' },
    h(
      'div',
      { class: 'Frame Split' },
      h(
        'div',
        {},
        h('p', { class: 'Hero-news' }, h('span', { class: 'Hero-dot' }), 'The winter batch is ready'),
        h('h1', {}, 'Lamps for long evenings'),
        Lead('Warm, dimmable light from steel, stone and linen. Built to be mended, never thrown away.'),
        Button({ href: '/products', tone: 'glow' }, 'Shop all lamps'),
      ),
      Picture({
        src: '/images/evening.svg',
        alt: 'Three lamps glowing in a dark room',
        width: 400,
        height: 300,
      }),
    ),
  );

export const Page = ({ featured }) => [
  Hero(),
  h('section', { class: 'Frame Section' }, h('h2', {}, 'Most loved'), ProductGrid(featured)),
];
