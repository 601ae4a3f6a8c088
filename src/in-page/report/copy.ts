import { on, one } from './dom.js';

const CONFIRMATION_MS = 1500;

/** False where there is no clipboard, as in a report served over plain HTTP. */
async function copied(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

function confirmOn(control: HTMLElement, word: string): void {
  const label = (control.dataset.label ??= control.textContent);
  control.textContent = word;
  setTimeout(() => (control.textContent = label), CONFIRMATION_MS);
}

async function copyCommand(button: HTMLElement): Promise<void> {
  const code = button.parentElement && one('code', button.parentElement);
  if (!code) return;
  const isCopied = await copied(code.textContent);
  if (!isCopied) getSelection()?.selectAllChildren(code);
  confirmOn(button, isCopied ? 'Copied' : 'Selected');
}

/** Without the query, which holds this reader's filters and the token of `uiv review`. */
async function copyLink(link: HTMLAnchorElement): Promise<void> {
  const url = new URL(link.href);
  url.search = '';
  confirmOn(link, (await copied(url.href)) ? 'Link copied' : 'It is in the address bar');
}

export function enableCopying(): void {
  on('click', '.command button', (button) => void copyCommand(button));
  on('click', '.permalink', (link) => void copyLink(link as HTMLAnchorElement));
}
