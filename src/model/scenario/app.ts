import type { Side } from '../place.js';
import type { FrameworkName } from './scenario.js';

/** An app that answers, as the report describes it. */
export interface AppInfo {
  side: Side;
  /** The base of every route. It ends in a slash. */
  url: string;
  /** Who runs it: a command that uiv started, uiv's static server, or somebody else. */
  kind: 'started' | 'static' | 'external';
  command?: string;
  framework?: FrameworkName;
  /** A development server compiles on the first request, and may reload the page while it does. */
  devServer: boolean;
  /** Its output, relative to the run folder. */
  log?: string;
}
