import { chosen, remember } from './address.js';
import { on } from './dom.js';

export function enableTheme(): void {
  const { dataset } = document.documentElement;
  if (/^(light|dark)$/.test(chosen('theme'))) dataset.theme = chosen('theme');
  on('click', '#theme', () => {
    const current = dataset.theme ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
    dataset.theme = current === 'dark' ? 'light' : 'dark';
    remember({ theme: dataset.theme });
  });
  // An earlier entry of the history has the theme of its own time.
  addEventListener('popstate', () => remember({ theme: dataset.theme ?? '' }));
}
