// The links that a page draws only once its menus are open.
import type { Link } from '../model/index.js';
import { logDropped } from '../util/debug.js';
import { settle } from './settle.js';
import type { Visit } from './visit.js';

const MAX_MENUS = 8;

/** It changes the page, and so comes after all else that a visit is for. */
export async function readMenuLinks(visit: Visit): Promise<Link[]> {
  const links: Link[] = [];
  const documents = visit.documents();
  try {
    await visit.ask('thaw');
    for (let count = 0; count < MAX_MENUS && (await visit.ask('openMenu')); count++) {
      await settle(visit);
      links.push(...(await visit.ask('links')));
      if (visit.documents() !== documents) break;
    }
  } catch (error) {
    // A menu that breaks its page only keeps its links to itself.
    logDropped('opening a menu')(error);
    visit.settings.signal.throwIfAborted();
  }
  return links;
}
