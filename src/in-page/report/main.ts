// The script of report.html. The report reads without it; this adds what needs a click.
import { enableCopying } from './copy.js';
import { enableUnpacking } from './deferred.js';
import { enableFilters } from './filters.js';
import { enableLinks } from './links.js';
import { enableTheme } from './theme.js';
import { enableViewers } from './viewer.js';

for (const control of document.querySelectorAll<HTMLElement>('[data-needs-script]')) control.hidden = false;
enableTheme();
enableCopying();
enableUnpacking();
enableViewers();
enableLinks(enableFilters());
