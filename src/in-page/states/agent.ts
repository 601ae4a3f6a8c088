// The part of the agent that reads a page's states.
import type { StateAgent } from '../../model/page/agent.js';
import { native } from '../natives.js';
import { pause, wake } from '../settle/freeze.js';
import { hashOfMarkupAndRules } from './code-hash.js';
import { containerAnswers, readMediaQueries } from './media.js';
import { copySheets, unreadableSheets } from './rules.js';

export const stateAgent: StateAgent = {
  hashOfMarkupAndRules,
  unreadableSheets: () => unreadableSheets(),
  copySheets,
  wake,
  pause,
  mediaQueries: readMediaQueries,
  containerAnswers,
  scrollWindow: (top) => native.scrollTo({ top, behavior: 'instant' }),
};
