// What a reader has chosen stands in the address, so that it outlasts a reload and the way back from a picture.

export const chosen = (name: string): string => new URLSearchParams(location.search).get(name) ?? '';

/** An empty value takes its name out. */
export function remember(choices: Record<string, string>): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(choices)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  try {
    if (url.href !== location.href) history.replaceState(null, '', url);
  } catch {
    // A sandboxed frame refuses, as in some CI systems' viewers. The choice holds until the page is left.
  }
}
