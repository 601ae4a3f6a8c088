export function enableTheme(): void {
  const { dataset } = document.documentElement;
  document.querySelector('#theme')?.addEventListener('click', () => {
    const current = dataset.theme ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
    dataset.theme = current === 'dark' ? 'light' : 'dark';
  });
}
