import { Card, Lead, SlimPage } from '../components/content.js';
import { Button } from '../components/controls.js';
import { h } from '../dom.js';

const REWARDS = {
  '/products': '10% off any lamp',
  '/delivery': 'Free express delivery',
  '/products/1': 'A spare shade',
};

function Rewards() {
  const items = Object.entries(REWARDS).map(([href, name]) =>
    h('li', {}, h('a', { class: 'Prose-link', href }, name)),
  );
  const list = h('ul', { hidden: '' }, items);
  function toggle({ target }) {
    list.hidden = !list.hidden;
    target.setAttribute('aria-expanded', String(!list.hidden));
  }
  return [
    h('p', {}, Button({ type: 'button', 'aria-expanded': 'false', onclick: toggle }, 'Spend points')),
    list,
  ];
}

export const Page = ({ account: { email, memberSince, points } }) =>
  SlimPage(
    'Your account',
    Card(
      h('h2', {}, `${points} glow points`),
      Lead(`Signed in as ${email}, a member since ${memberSince}.`),
      Button({ href: '/logout' }, 'Sign out'),
    ),
    ...Rewards(),
  );
