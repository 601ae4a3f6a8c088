import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { alarms, project, runSites, uiv } from '../support/cli.js';
import { page, serveSite } from '../support/site.js';

const viewports = ['1000x600', '400x600'];
const flags = ['--only', 'media,layout'];
const messages = (report, route) => alarms(report, route).map(({ message }) => message);
const styled = (css, body) => page(body, { head: `<style>${css}</style>` });

describe('two apps', () => {
  let cdn;
  let run;
  afterAll(() => cdn.close());

  /** Each source of rules has a range of its own, and only the reference has `colour` there. */
  const between = (from) => `(${from}px <= width < ${from + 20}px)`;
  const sources = (side, colour) =>
    page(
      `<p class="foreign">Foreign</p><p class="imported">Imported</p><p class="inserted">Inserted</p>
      <div class="outer"><p>Nested</p></div><p class="layered">Layered</p><div id="host"></div>
      <div class="box"><p>Contained</p></div><p id="scripted">Scripted</p>
      <script>
        document.head.appendChild(document.createElement('style')).sheet
          .insertRule('@media ${between(560)} { .inserted { color: ${colour} } }');
        host.attachShadow({ mode: 'closed' }).innerHTML =
          '<style>@media ${between(680)} { :host { color: ${colour} } }</style><p>Shadowed</p>';
        const query = matchMedia('${between(800)}');
        query.onchange = () => setTimeout(() => (scripted.style.color = query.matches ? '${colour}' : ''), 150);
      </script>`,
      {
        head: `<link rel="stylesheet" href="${cdn.url}/${side}.css"><style>
          body { margin: 0 }
          .outer { p { @media ${between(600)} { color: ${colour} } } }
          @layer base { @media ${between(640)} { .layered { color: ${colour} } } }
          .box { container-type: inline-size; margin: 0 50px }
          @container ${between(640)} { .box p { color: ${colour} } }
          @media ${between(900)} { .nothing { color: ${colour} } }
        </style>`,
      },
    );
  const sheets = (side, colour) => ({
    [`/${side}.css`]: `@import "${side}-more.css"; @media ${between(480)} { .foreign { color: ${colour} } }`,
    [`/${side}-more.css`]: `@media ${between(520)} { .imported { color: ${colour} } }`,
  });

  const modes = (isSound) =>
    styled(
      `.night { background: #111; color: #eee } header { position: sticky; top: 0 } .long { height: 2000px }
      .shell { overflow-x: ${isSound ? 'clip' : 'hidden'} } @media print { h1 { font-size: ${isSound ? 20 : 40}px } }`,
      `<div class="shell"><header>Menu</header><p class="long">Text</p></div>
      <script>if (matchMedia('(prefers-color-scheme: dark)').matches) document.body.className = '${isSound ? 'night' : 'dark'}'</script>`,
    );

  const wide = (width) =>
    styled(
      `@media (500px <= width < 700px) { p { width: ${width} } }`,
      '<p style="background: #ddd">Table</p>',
    );

  const many = (changed) =>
    styled(
      Array.from({ length: 200 }, (_, index) => {
        const colour = index === 77 ? changed : '#00f';
        return `@media (${400 + 3 * index}px <= width < ${403 + 3 * index}px) { h1 { color: ${colour} } }`;
      }).join(''),
      '',
    );

  const same = styled(
    '@media (max-width: 700px) { h1 { color: red } } @media print { h1 { color: blue } }',
    '',
  );

  beforeAll(async () => {
    cdn = await serveSite({ ...sheets('source', '#c00'), ...sheets('target', '#080') });
    run = await runSites(
      {
        source: {
          '/sources': sources('source', '#c00'),
          '/modes': modes(true),
          '/wide': wide('auto'),
          '/many': many('#00f'),
          '/same': same,
        },
        target: {
          '/sources': sources('target', '#080'),
          '/modes': modes(false),
          '/wide': wide('650px'),
          '/many': many('#f00'),
          '/same': same,
        },
        routes: ['/sources', '/modes', '/wide', '/many', '/same'],
        viewports,
      },
      { flags },
    );
  });

  test.each([
    ['another origin', 480, 'p.foreign'],
    ['its import', 520, 'p.imported'],
    ['a script', 560, 'p.inserted'],
    ['nesting', 600, 'Nested'],
    ['a layer', 640, 'p.layered'],
    ['a shadow root', 680, 'Shadowed'],
    ['a container query', 740, 'Contained'],
    ['matchMedia', 800, 'Scripted'],
  ])('finds the range of a rule from %s', (_, from, element) => {
    const range = { from, to: from + 19 };
    const seen = alarms(run.report, '/sources').flatMap(({ occurrences }) => occurrences);
    const [{ elements }] = seen.filter(({ state }) =>
      state.widths.differing.some((one) => one.from === range.from && one.to === range.to),
    );
    expect(elements[0].name).toContain(element);
  });

  test('finds a dark theme that a script sets on loading, a print style and a header that scrolls away', () => {
    expect(messages(run.report, '/modes').sort()).toEqual([
      expect.stringMatching(/^in dark mode, the page has lost its dark styles: .*#111111/),
      expect.stringMatching(/^in print, .*font-size 20px → 40px .*@media print/),
      expect.stringMatching(
        /^when the page is scrolled, header no longer stays .*div\.shell.* has overflow-x: hidden/,
      ),
    ]);
  });

  test('runs the layout check in a range', () => {
    const fault = alarms(run.report, '/wide').find(({ rule }) => rule === 'layout/sideways-scroll');
    expect(fault).toMatchObject({
      severity: 'block',
      message: expect.stringMatching(/^from 500 to 699px, /),
    });
  });

  test('pictures each state, at its own width', () => {
    const [{ state }] = alarms(run.report, '/wide')[0].occurrences;
    for (const { path, width } of [state.screenshots.source, state.screenshots.target]) {
      expect(readFileSync(join(run.dir, path)).readUInt32BE(16)).toBe(500);
      expect(width).toBe(500);
    }
  });

  test('of 200 media queries it visits the one that changed, and says what it left out', () => {
    expect(messages(run.report, '/many')).toEqual([expect.stringMatching(/^from 631 to 633px, h1/)]);
    expect(run.report.unchecked.map(({ reason }) => reason)).toEqual([
      expect.stringMatching(/^Left out 183 of 199 ranges of widths/),
    ]);
  });

  test('enters no state where both apps load the same', () => {
    const folder = join(run.dir, 'captures/target');
    const names = readdirSync(folder).filter((name) => name.startsWith('same'));
    const records = names.map(
      (name) => JSON.parse(readFileSync(join(folder, name), 'utf8')).parts.media.value,
    );
    expect(records).toEqual([{ readings: [] }, { readings: [] }]);
  });

  test('`uiv report` finds the same in the stored run', async () => {
    const again = await uiv(['report', run.dir], { cwd: run.cwd });
    expect(again.report.findings).toEqual(run.report.findings);
  });
});

test('a baseline holds the states with no pictures, and shows a moved breakpoint', async () => {
  const site = (width) =>
    styled(`@media (max-width: ${width}px) { h1 { color: #c00; margin-left: 40px } }`, '');
  const checks = { a11y: false, media: true };
  const cwd = project({
    'site/index.html': site(799),
    'uiv.yaml': { target: { static: 'site' }, baseline: 'baseline', routes: ['/'], viewports, checks },
  });
  await uiv(['run'], { cwd });
  expect((await uiv(['approve'], { cwd })).code).toBe(0);
  expect(readdirSync(join(cwd, 'baseline/approved')).filter((name) => name.endsWith('.png'))).toHaveLength(2);

  writeFileSync(join(cwd, 'site/index.html'), site(599));
  const { report, dir } = await uiv(['run'], { cwd });
  const [finding, ...others] = alarms(report);
  expect(finding.message).toMatch(/^from 600 to 799px, h1 .*a breakpoint moved/);
  expect(others).toEqual([]);
  expect(existsSync(join(dir, finding.occurrences[0].state.screenshots.target.path))).toBe(true);
});

test('lists of schemes and locales run every page and flow in each', async () => {
  const site = (word) => ({
    '/': page(`<p id="words">Hello</p><script>
      if (matchMedia('(prefers-color-scheme: dark)').matches && navigator.language === 'de') words.textContent = '${word}';
    </script>`),
  });
  const { report } = await runSites(
    {
      source: site('Gute Nacht'),
      target: site('Guten Tag'),
      routes: ['/'],
      emulate: { colorScheme: ['light', 'dark'], locale: ['en', 'de'] },
      flows: { open: [{ goto: '/' }, { snapshot: 'home' }] },
    },
    { flags: ['--only', 'content,flow'] },
  );
  const settingOf = ({ colorScheme = 'light', locale = 'en' }) => `${colorScheme} ${locale}`;
  expect(report.flows.map(settingOf)).toEqual(['light en', 'light de', 'dark en', 'dark de']);
  const seen = alarms(report).flatMap(({ occurrences }) => occurrences);
  expect(new Set(seen.map((place) => `${settingOf(place)} ${place.flow}`))).toEqual(
    new Set(['dark de undefined', 'dark de open']),
  );
});

test('a placeholder that fades at another width is read at the end of that', async () => {
  const site = (more) => ({
    '/': styled(
      `::placeholder { color: #333 } ${more} @media (500px <= width < 700px) { ::placeholder { color: #a00 } }`,
      '<input aria-label="Search" placeholder="Search">',
    ),
  });
  const { report } = await runSites(
    { source: site(''), target: site('::placeholder { transition: color 20s }'), routes: ['/'], viewports },
    { flags },
  );
  expect(messages(report)).toEqual([]);
  expect(report.checks).toContainEqual(expect.objectContaining({ name: 'media', status: 'pass' }));
});
