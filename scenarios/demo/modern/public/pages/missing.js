import { Lead, SlimPage } from '../components/content.js';
import { Button } from '../components/controls.js';

export const Page = () =>
  SlimPage(
    'Page not found',
    Lead('It is dark in here. The page may have moved.'),
    Button({ href: '/' }, 'Back to the shop'),
  );
