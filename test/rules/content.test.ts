import { judge, outlineOf } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

const page = (...blocks) => ({ body: [['p', 'Tea from the hills'], ...blocks] });
const change = (before, after) => ({ source: page(before), target: page(after) });
const facts = (before, after) => ({ source: { page: before }, target: { page: after } });
const meta = (name, before, after) => facts({ meta: { [name]: before } }, { meta: { [name]: after } });
const link = (url) => ['a', { role: 'link', url }, 'ReportTerms'];
const menu = (url) => ['nav', { role: 'navigation' }, link(url)];
const heading = (tag, text) => [tag, { role: 'heading' }, text];
const button = (more) => ['button', { role: 'button', ...more }, 'Buy'];
const box = { x: 0, y: 20, width: 100, height: 20 };

rule(
  'content/text',
  {
    given: change(['p', 'It costs 12 euros'], ['p', 'It costs 15 euros']),
    severity: 'block',
    says: '15',
    nearMiss: change(
      ['p', 'It costs 12 euros'],
      ['div', ['span', { classes: 'css-1x2y' }, 'It costs 12 euros']],
    ),
  },
  {
    lost: {
      given: { source: page(['p', 'Free returns']), target: page() },
      says: '"Free returns" is missing',
    },
    'another dash': {
      given: change(['p', '1-5 of 12'], ['p', '1–5 of 12']),
      severity: 'warn',
      says: 'only a dash differs',
    },
    'other quotes': {
      given: change(['p', `"Tea's ready"`], ['p', '“Tea’s ready”']),
      severity: 'warn',
      says: 'only a quotation mark differs',
    },
    'a lost minus': { given: change(['p', 'Balance -12'], ['p', 'Balance 12']), says: '"Balance 12"' },
    'elapsed time': {
      given: change(['p', 'Sold 1 minute ago'], ['p', 'Sold 7 minutes ago']),
      severity: 'info',
      says: 'only the time that has passed differs',
    },
    'elapsed time in German': {
      given: change(['p', 'vor 1 Minute'], ['p', 'vor 7 Minuten']),
      severity: 'info',
      says: 'vor 7',
    },
    'elapsed time in another unit': {
      given: change(['p', 'Sold 7 minutes ago'], ['p', 'Sold 7 years ago']),
      says: 'years',
    },
    'a count beside elapsed time': {
      given: change(['p', '3 sold 5 days ago'], ['p', '4 sold 6 days ago']),
      says: '4 sold',
    },
    'a promised time': { given: change(['p', 'Ships in 3 days'], ['p', 'Ships in 9 days']), says: '9 days' },
  },
);

rule(
  'content/heading',
  {
    given: change(heading('h2', 'Our green teas'), heading('h2', 'Our black teas')),
    severity: 'block',
    says: 'black',
    nearMiss: change(heading('h2', 'Our teas'), ['section', heading('h2', 'Our teas')]),
  },
  {
    'another level': {
      given: change(heading('h2', 'Our teas'), heading('h4', 'Our teas')),
      says: 'is now an h4',
    },
    'a plain element': {
      given: change(heading('h2', 'Our teas'), ['div', 'Our teas']),
      says: 'is no longer a heading',
    },
  },
);

rule('content/navigation', {
  given: change(menu('/terms'), menu('/legal')),
  severity: 'block',
  says: 'now leads to /legal, not /terms',
  nearMiss: change(menu('/terms'), menu('/terms/')),
});

rule('content/noindex', {
  given: meta('robots', undefined, 'noindex, follow'),
  severity: 'block',
  says: 'now says noindex',
  nearMiss: meta('robots', 'none', 'noindex'),
});

rule('content/title', {
  given: facts({}, { title: 'Vite App' }),
  severity: 'warn',
  says: '"Tea shop" → "Vite App"',
  nearMiss: {
    ...facts({ title: '3 new' }, { title: '4 new' }),
    both: { noise: { words: {}, aspects: ['title'], regions: [] } },
  },
});

rule('content/description', {
  given: meta('description', 'Loose tea', undefined),
  severity: 'warn',
  says: 'description is lost: it was "Loose tea"',
  nearMiss: {
    ...meta('description', 'Loose tea', 'Tea'),
    scenario: { checks: { content: { text: 'loose' } } },
  },
});

rule('content/canonical', {
  given: meta('canonical', '/tea', '/'),
  severity: 'warn',
  says: 'canonical URL changed: "/tea" → "/"',
  nearMiss: meta('canonical', '/tea', '/tea/'),
});

rule('content/lang', {
  given: meta('lang', 'de', 'en'),
  severity: 'warn',
  says: '"de" → "en"',
  nearMiss: meta('lang', 'en-GB', 'en-gb'),
});

rule(
  'content/link',
  {
    given: change(link('/terms'), link('/legal')),
    severity: 'warn',
    says: 'now leads to /legal, not /terms',
    nearMiss: {
      ...change(link('/terms'), link('/legal')),
      scenario: { routes: [{ path: '/legal', source: '/terms' }] },
    },
  },
  {
    'in a closed menu': {
      given: facts(
        {
          links: [
            { url: '/help', text: 'Help' },
            { url: '/jobs', text: 'Jobs' },
          ],
        },
        { links: [{ url: '/help', text: 'Help' }] },
      ),
      says: 'is lost: "Jobs" (/jobs)',
    },
  },
);

rule('content/role', {
  given: change(button(), ['div', 'Buy']),
  severity: 'warn',
  says: 'lost its role button: it is now a plain div',
  nearMiss: change(button(), ['div', { role: 'button' }, 'Buy']),
});

const picture = (name, url = '/pot.png') => ['img', { role: 'img', name, url, box }];
rule('content/name', {
  given: change(picture('A teapot'), picture('image')),
  severity: 'warn',
  says: 'alt text "A teapot" → "image"',
  nearMiss: change(picture('A teapot'), ['picture', picture('A teapot')]),
});

const input = (value, id) => ['input', { role: 'textbox', name: 'Amount', value, id, box }];
rule('content/value', {
  given: change(input('1'), input('0')),
  severity: 'warn',
  says: 'value "1" → "0"',
  nearMiss: change(input('1', 'amount'), input('1', 'field-7')),
});

const focusOn = (from, to, step = 'open') => ({
  both: { body: [input('1'), button()], place: { flow: 'pay', step } },
  source: { page: { focus: from } },
  target: { page: { focus: to } },
});
const [FIELD, BUTTON] = ['input', 'button'].map((name) =>
  outlineOf(input('1'), button()).nodes.findIndex(({ tag }) => tag === name),
);
rule(
  'content/focus',
  {
    given: focusOn(FIELD, BUTTON),
    severity: 'warn',
    says: 'The focus is no longer on field "Amount": it is on button',
    nearMiss: focusOn(-1, BUTTON),
  },
  { lost: { given: focusOn(FIELD, -1), says: 'nothing has it' } },
);

const scrolled = (from, to, more = {}) => ({
  source: { scroll: { y: from, ...more } },
  target: { scroll: { y: to, ...more } },
});
rule('content/scroll', {
  given: scrolled(0, 900),
  severity: 'warn',
  says: 'The page is scrolled down by 900px, but at the top on the source',
  nearMiss: scrolled(0, 900, { byStep: true }),
});

const downloaded = (from, to) => ({ source: { downloads: from }, target: { downloads: to } });
rule(
  'content/download',
  {
    given: downloaded(['orders.csv'], []),
    severity: 'block',
    says: '"orders.csv" is no longer downloaded',
    nearMiss: downloaded(['orders-2026-01-05.csv'], ['orders-2026-01-06.csv']),
  },
  { renamed: { given: downloaded(['orders.csv'], ['export']), severity: 'warn', says: 'is now "export"' } },
);

rule('content/disabled', {
  given: change(button(), button({ disabled: true })),
  severity: 'warn',
  says: 'is now disabled',
  nearMiss: change(button({ disabled: true }), button({ disabled: true, classes: 'off' })),
});

rule('content/viewport', {
  given: facts({}, { viewportMeta: undefined }),
  severity: 'warn',
  says: 'viewport meta tag is lost',
  nearMiss: facts({}, { viewportMeta: 'width=device-width' }),
});

const story = (title, ...lines) => ({ body: [heading('h1', title), ...lines.map((line) => ['p', line])] });
const TEA = [
  'Our tea grows on steep hills above the river',
  'We pick it by hand in early spring',
  'Every leaf dries slowly under the open sky',
];
const JOBS = [
  'Three positions are vacant at head office',
  'Send us your application before June',
  'Nobody here works weekends',
];
rule('content/rewritten', {
  given: { source: story('About', ...TEA), target: story('Careers', ...JOBS) },
  severity: 'block',
  says: 'The page is a different one: 0% of its content is shared. Its heading was "About", and is "Careers"',
  nearMiss: { source: story('About', ...TEA), target: { body: [['main', ...story('About', ...TEA).body]] } },
});

rule('content/gained', {
  given: meta('description', undefined, 'Loose tea'),
  severity: 'info',
  says: 'description is new: "Loose tea"',
  nearMiss: meta('robots', undefined, 'index, follow'),
});

const passing = (before, after) => facts({ passingErrors: before }, { passingErrors: after });
rule('content/passing-error', {
  given: passing([], ['Could not save']),
  severity: 'warn',
  says: '"Could not save"',
  nearMiss: passing(['Sync failed after 2 tries'], ['Sync failed after 3 tries']),
});

const blank = { passingErrors: [], turnsBlank: true };
rule('content/turns-blank', {
  given: facts({ passingErrors: [] }, blank),
  severity: 'block',
  says: 'blank',
  nearMiss: facts(blank, blank),
});
