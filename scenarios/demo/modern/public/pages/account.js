import { Card, Lead, SlimPage } from '../components/content.js';
import { Button } from '../components/controls.js';
import { h } from '../dom.js';

export const Page = ({ account: { email, memberSince, points } }) =>
  SlimPage(
    'Your account',
    Card(
      h('h2', {}, `${points} glow points`),
      Lead(`Signed in as ${email}, a member since ${memberSince}.`),
      Button({ href: '/logout' }, 'Sign out'),
    ),
  );
