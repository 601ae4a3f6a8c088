import type { Capture } from '../model/capture.js';
import type { Scenario } from '../model/scenario.js';

/** Where a page's clock starts. On a whole second, so that two pages which show it rarely fall on either side of one. */
export const clockStart = ({ emulate }: Scenario, approved?: Capture): number =>
  emulate.clockMs ?? approved?.clockMs ?? Math.ceil(Date.now() / 1000) * 1000;
