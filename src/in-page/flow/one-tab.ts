// A flow follows one tab, so a page of the app that asks for a new one opens in this one.

let followsScripts = false;
/** The pop-ups that wait for their first page. Absent where uiv does not follow them. */
let waiting: { popup: Window; url: string }[] | undefined;
const popups = new Set<Window>();

function isPageOfApp(address: string | URL): boolean {
  try {
    const { origin, protocol } = new URL(address, document.baseURI);
    return origin === location.origin && protocol.startsWith('http');
  } catch {
    return false;
  }
}

/** A pop-up stays a window of its own, since its opener waits for what it says. */
function followScripts(): void {
  if (followsScripts) return;
  followsScripts = true;
  const open = window.open.bind(window);
  window.open = (url, target, features) => {
    const isTab = /^(_blank)?$/i.test(target ?? '') && !/width|height|popup/i.test(features ?? '');
    if (url && isTab && isPageOfApp(url)) return open(url, '_top');
    const isNew = !/^_(self|top|parent)$/i.test(target ?? '') && !/noopener|noreferrer/i.test(features ?? '');
    if (!waiting || !isNew || document.querySelector(`iframe[name="${CSS.escape(target ?? '')}"]`))
      return open(url, target, features);
    const popup = open('', target, features);
    if (!popup) return popup;
    const address = url ? new URL(url, document.baseURI).href : '';
    // A name may stand for a window that is open already.
    if (!popups.has(popup)) waiting.push({ popup, url: address });
    else if (address) popup.location.href = address;
    popups.add(popup);
    return popup;
  };
}

export function followPopups(): void {
  waiting = [];
  followScripts();
}

export const hasNewPopup = (): boolean => waiting?.some(({ popup }) => !popup.closed) ?? false;

export function loadPopups(): boolean {
  const loading = waiting?.splice(0).filter(({ popup, url }) => url && !popup.closed) ?? [];
  for (const { popup, url } of loading) popup.location.replace(url);
  return loading.length > 0;
}

/** Prepares for a click on the element. */
export function keepInTab(element: Element): void {
  followScripts();
  const opener = element.closest('a[href]') ?? element.closest<HTMLButtonElement>('button, input')?.form;
  // A field named `target` or `action` hides the form's property of that name.
  const address = opener?.getAttribute('href') ?? opener?.getAttribute('action') ?? '';
  if (opener?.matches('[target=_blank i]') && isPageOfApp(address)) opener.setAttribute('target', '_top');
}
