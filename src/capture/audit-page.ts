// Runs axe on a page that was read and is still frozen.
import { type A11ySettings, type AuditSettings, ok, type Part, type Parts } from '../model/index.js';
import { firstLineOf } from '../util/error.js';
import { ask, axeOffer, loadAxe } from './agent.js';
import type { Visit } from './visit.js';

function auditSettings({ level, bestPractices, skipRules, exclude }: A11ySettings): AuditSettings {
  const levels = ['a', 'aa', 'aaa'].slice(0, level.length);
  const tags = ['wcag2', 'wcag21', 'wcag22'].flatMap((version) => levels.map((name) => `${version}${name}`));
  return { tags: bestPractices ? [...tags, 'best-practice'] : tags, skipRules, exclude };
}

export async function auditPage(
  visit: Visit,
  settings: A11ySettings,
  onlyRules?: string[],
): Promise<Part<Parts['axe']>> {
  // A long page can take axe far longer than anything else; what is left of the job's time goes to the other app.
  const deadline = {
    timeoutMs: visit.settings.timeouts.jobMs * 0.4,
    reason: 'it took too long; raise `timeouts.job` to give it more time',
  };
  try {
    // Sending axe to a page takes three times as long as starting it there.
    if (visit.tab.keepScript) await visit.guard(visit.tab.keepScript(axeOffer()));
    await visit.inEveryFrame(loadAxe);
    return ok(
      await visit.guard(
        ask(visit.tab.frames()[0], 'audit', { ...auditSettings(settings), onlyRules }),
        deadline,
      ),
    );
  } catch (error) {
    visit.settings.signal.throwIfAborted();
    visit.isReusable = false;
    return { status: 'failed', reason: firstLineOf(error) };
  }
}
