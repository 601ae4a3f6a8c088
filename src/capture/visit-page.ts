// The visit to one route: load, settle, read.
import type { Capture, Navigation } from '../model/index.js';
import { firstLineOf } from '../util/error.js';
import { lookAhead } from './look-ahead.js';
import { navigate } from './navigate.js';
import { readPage, type ReadSettings, recordOf } from './read-page.js';
import { settle, waitForSelector } from './settle.js';
import { playStory } from './story.js';
import type { Visit } from './visit.js';

export interface PageSettings extends ReadSettings {
  url: string;
  waitFor?: string;
  /** The page will be operated, so its later timers must be left alone. */
  goesOn?: true;
}

/** A page that will not load or answer gives a capture too, with the reason in its navigation. */
export async function visitPage(visit: Visit, settings: PageSettings): Promise<Capture> {
  const { url, waitFor } = settings;
  try {
    const loadMs = Math.round(await navigate(visit, url));
    const story = await playStory(visit, url);
    let stillLoading = await settle(visit);
    const wasThere = !waitFor || (await visit.ask('isVisible', waitFor));
    const appeared = wasThere || (await waitForSelector(visit, waitFor));
    if (appeared && !wasThere) stillLoading = await settle(visit);
    const capture = {
      ...(await readPage(visit, { url, loadMs }, settings)),
      // A story that has finished may well be of a spinner.
      ...(story ? { story } : stillLoading && { stillLoading }),
      ...(!appeared && { missingSelector: waitFor }),
    };
    // A first visit does so once its page has been audited.
    return visit.settings.secondVisit && !settings.goesOn ? await lookAhead(visit, capture) : capture;
  } catch (error) {
    visit.settings.signal.throwIfAborted();
    const document = visit.requests.lastDocument();
    const navigation: Navigation = {
      url,
      finalUrl: document?.url ?? url,
      status: document?.status,
      failure: firstLineOf(error),
    };
    return recordOf(visit, settings, navigation);
  }
}
