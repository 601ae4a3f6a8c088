import { fileLink } from '../shared/links.js';
import { requirementsView } from '../shared/requirements.js';
import { topErrorsOf } from '../shared/top-errors.js';
import { describeGap } from '../shared/wording.js';
import { accessibilityView } from './accessibility.js';
import { type Context, placesView } from './context.js';
import { controlsView } from './explore.js';
import { findingsView } from './findings.js';
import { flowsView } from './flows.js';
import { browsersView, devicesView } from './matrices.js';
import { pagesView } from './pages.js';
import { perfView } from './perf.js';
import { requestsView } from './requests.js';

interface Section {
  /** Its anchor, and the name of its partial. */
  id: string;
  title: string;
  /** The partial's data. With nothing, or an empty list, the section is left out. */
  view(context: Context): object | undefined;
  /** It lists `.item` elements, and stands under the filters. */
  filtered?: true;
}

const SECTIONS: Section[] = [
  { id: 'findings', title: 'Findings', view: findingsView, filtered: true },
  { id: 'flows', title: 'Flows', view: flowsView, filtered: true },
  { id: 'pages', title: 'Pages', view: pagesView, filtered: true },
  { id: 'requests', title: 'API requests', view: requestsView, filtered: true },
  { id: 'controls', title: 'Controls', view: controlsView },
  { id: 'browsers', title: 'Browsers', view: browsersView },
  { id: 'devices', title: 'Devices', view: devicesView },
  { id: 'requirements', title: 'Requirements', view: ({ report }) => requirementsView(report) },
  { id: 'errors', title: 'Frequent errors', view: ({ report }) => topErrorsOf(report) },
  { id: 'performance', title: 'Performance', view: perfView },
  { id: 'accessibility', title: 'Accessibility', view: accessibilityView },
  {
    id: 'unchecked',
    title: 'Not checked',
    view: (context) =>
      context.report.unchecked.map(({ what, reason, places }) => ({
        what: describeGap(what),
        reason,
        places: placesView(places, context),
      })),
  },
  {
    id: 'environment',
    title: 'This run',
    view: ({ report: { apps, environment } }) => ({
      ...environment,
      apps: apps.map((app) => ({ ...app, logHref: app.log && fileLink(app.log) })),
    }),
  },
];

export const sectionsView = (context: Context): object[] =>
  SECTIONS.flatMap((section) => {
    const data = section.view(context);
    if (!data || (Array.isArray(data) && data.length === 0)) return [];
    return { id: section.id, title: section.title, filtered: section.filtered, data };
  });
