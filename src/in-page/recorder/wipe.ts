/** Only Web Storage can be emptied for sure while the page is open. Anything else costs the tab. */
export async function wipe(): Promise<boolean> {
  if (origin === 'null') return true;
  try {
    localStorage.clear();
    sessionStorage.clear();
  } catch {
    // A frame that is denied storage has none.
    return true;
  }
  const files = async (): Promise<unknown[]> => {
    const folder = (await navigator.storage.getDirectory()) as unknown as { keys(): AsyncIterator<string> };
    return (await folder.keys().next()).done ? [] : [folder];
  };
  const stores = [
    () => indexedDB.databases(),
    () => caches.keys(),
    () => navigator.serviceWorker.getRegistrations(),
    files,
  ];
  // A store that the engine or the origin lacks throws, and holds nothing.
  const contents = await Promise.allSettled(stores.map(async (list) => list()));
  return contents.every((content) => content.status === 'rejected' || content.value.length === 0);
}
