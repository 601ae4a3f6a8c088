import { SlimPage } from '../components/content.js';
import { Button, Field } from '../components/controls.js';
import { h } from '../dom.js';

export const Page = ({ failed }) =>
  SlimPage(
    'Sign in',
    h(
      'form',
      { class: 'Card Stack', method: 'post', action: '/login' },
      failed && h('p', { class: 'Alert', role: 'alert' }, 'That email and password do not match.'),
      Field('Email', { type: 'email', name: 'email', autocomplete: 'email' }),
      Field('Password', { type: 'password', name: 'password', autocomplete: 'current-password' }),
      Button({ type: 'submit', tone: 'signIn' }, 'Sign in'),
    ),
  );
