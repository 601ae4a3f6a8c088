import { h } from '../dom.js';

export const formatPrice = (cents) => `$${(cents / 100).toFixed(2)}`;

export const Lead = (text) => h('p', { class: 'Text--lead' }, text);

export const Caption = (text) => h('p', { class: 'Text--caption' }, text);

export const Card = (...children) => h('div', { class: 'Card' }, ...children);

export const Picture = (attributes) => h('div', {}, h('img', { class: 'Picture', ...attributes }));

export const SlimPage = (title, ...children) =>
  h('div', { class: 'Frame Section Frame--slim' }, h('h1', {}, title), ...children);

export const Article = (title, ...children) =>
  h('article', { class: 'Frame Section Frame--slim Prose' }, h('h1', {}, title), ...children);

export const Total = ({ totalCents }) =>
  h('p', { class: 'Total' }, h('span', {}, 'Total'), ' ', h('span', {}, formatPrice(totalCents)));
