import { Caption, Card, SlimPage } from '../components/content.js';
import { Button } from '../components/controls.js';
import { h } from '../dom.js';

export const Page = ({ number }) =>
  SlimPage(
    'Thank you',
    Card(
      h('h2', {}, 'Your order is in'),
      Caption('Order number'),
      h('p', { class: 'OrderNumber' }, number),
      Button({ href: '/products' }, 'Keep browsing'),
    ),
  );
