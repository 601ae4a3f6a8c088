// The script of report.html. The report reads without it; this adds what needs a click or a key.
import { enableCopying } from './copy.js';
import { enableCursor } from './cursor.js';
import { enableDecisions } from './decisions.js';
import { enableUnpacking } from './deferred.js';
import { showControls } from './dom.js';
import { enableFilters, restoreFilters, showCrops } from './filters.js';
import { enableKeys } from './keys.js';
import { enableLinks } from './links.js';
import { enableTheme } from './theme.js';
import { enableViewers, prepareViewers } from './viewer.js';

function prepare(): void {
  showControls(document);
  restoreFilters();
  showCrops(document);
  prepareViewers();
}

enableTheme();
enableCopying();
enableUnpacking();
enableViewers();
enableFilters();
enableCursor();
enableKeys();
prepare();
enableDecisions(prepare);
enableLinks();
