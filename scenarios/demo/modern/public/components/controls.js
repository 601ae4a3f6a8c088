import { h } from '../dom.js';

const buttonClass = (tone) => (tone ? `Button Button--${tone}` : 'Button');

export const Button = ({ tone, ...attributes }, label) =>
  h(attributes.href ? 'a' : 'button', { class: buttonClass(tone), ...attributes }, label);

export const Field = (label, attributes) =>
  h('label', { class: 'Field' }, label, h('input', { class: 'Input', required: '', ...attributes }));

export const Status = () => h('p', { class: 'Status', role: 'status' });

/** A submit listener that hands the form's values to `submit`, and shows a failure in `status`. */
export const submitWith = (status, submit) => (event) => {
  event.preventDefault();
  submit(Object.fromEntries(new FormData(event.target))).catch((error) => {
    status.textContent = error.message;
  });
};
