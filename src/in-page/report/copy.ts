const CONFIRMATION_MS = 1500;

async function copy(button: HTMLElement): Promise<void> {
  const code = button.parentElement?.querySelector('code');
  if (!code) return;
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = 'Copied';
  } catch {
    // A report served over plain HTTP has no clipboard.
    getSelection()?.selectAllChildren(code);
    button.textContent = 'Selected';
  }
  setTimeout(() => (button.textContent = 'Copy'), CONFIRMATION_MS);
}

export function enableCopying(): void {
  document.addEventListener('click', ({ target }) => {
    if (target instanceof HTMLElement && target.matches('.command button')) void copy(target);
  });
}
