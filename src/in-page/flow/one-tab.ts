// A flow follows one tab, so a page of the app that asks for a new one opens in this one.

let followsScripts = false;

function isPageOfApp(address: string | URL): boolean {
  try {
    const { origin, protocol } = new URL(address, document.baseURI);
    return origin === location.origin && protocol.startsWith('http');
  } catch {
    return false;
  }
}

/** A pop-up window is left alone, since its opener waits for what it says. */
function followScripts(): void {
  if (followsScripts) return;
  followsScripts = true;
  const open = window.open.bind(window);
  window.open = (url, target, features) => {
    const isTab = /^(_blank)?$/i.test(target ?? '') && !/width|height|popup/i.test(features ?? '');
    return url && isTab && isPageOfApp(url) ? open(url, '_top') : open(url, target, features);
  };
}

/** Prepares for a click on the element. */
export function keepInTab(element: Element): void {
  followScripts();
  const opener = element.closest('a[href]') ?? element.closest<HTMLButtonElement>('button, input')?.form;
  // A field named `target` or `action` hides the form's property of that name.
  const address = opener?.getAttribute('href') ?? opener?.getAttribute('action') ?? '';
  if (opener?.matches('[target=_blank i]') && isPageOfApp(address)) opener.setAttribute('target', '_top');
}
