// Routes from the names of files: a framework's pages, and a static folder's HTML.
import { join } from 'node:path';
import type { AppSettings, FrameworkName } from '../../model/index.js';
import { type DeclaredRoute, joinPath } from './declared.js';
import { dependenciesOf, listFiles } from './project-files.js';

const NO_PAGES = ['**/*.{test,spec,stories,d}.*', '**/__tests__/**'];
/** Error pages, and pieces that other pages take in. */
const NO_STATIC_PAGES = ['**/{404,50[0-9x],200}.htm{,l}', '**/{partials,includes,_includes,_layouts}/**'];

const escapeName = (name: string): string => name.replace(/[%?#\\[\]:$]/g, encodeURIComponent);

async function staticPages(folder: string): Promise<DeclaredRoute[]> {
  const names = await listFiles(folder, ['**/*.{html,htm}'], NO_STATIC_PAGES);
  return names.map((name) => ({
    path: `/${escapeName(name).replace(/(^|\/)index\.html?$/, '$1')}`,
    files: [join(folder, name)],
  }));
}

async function frameworkPages(dir: string, framework: AppSettings['framework']): Promise<DeclaredRoute[]> {
  const dependencies = dependenciesOf(dir);
  const routes: DeclaredRoute[] = [];
  for (const convention of CONVENTIONS) {
    if (
      convention.framework !== framework &&
      !convention.packages.some((name) => dependencies.includes(name))
    )
      continue;
    for (const folder of convention.folders) {
      for (const name of await listFiles(join(dir, folder), convention.files, NO_PAGES)) {
        const path = convention.routeOf(name.replace(/\.\w+$/, ''));
        if (path) routes.push({ path, files: [join(dir, folder, name)] });
      }
    }
  }
  return routes;
}

/** Pages nearer to the root come first, so that a limit drops the deepest. */
export async function readFileRoutes(
  app: Pick<AppSettings, 'dir' | 'static' | 'framework'>,
): Promise<DeclaredRoute[]> {
  const routes = [
    ...(app.dir ? await frameworkPages(app.dir, app.framework) : []),
    ...(app.static ? await staticPages(app.static) : []),
  ];
  const depthOf = ({ path }: DeclaredRoute): number => path.split('/').filter(Boolean).length;
  return routes.sort((a, b) => depthOf(a) - depthOf(b));
}

// How each framework turns a file's name into a route.

interface Convention {
  framework: FrameworkName;
  /** Any of these among the dependencies shows that the convention holds. */
  packages: string[];
  folders: string[];
  files: string[];
  /** Takes a file's path in its folder, without the extension. Undefined for a file that is no page. */
  routeOf(name: string): string | undefined;
}

const SCRIPTS = '{js,jsx,ts,tsx,md,mdx}';
const isGroup = (segment: string): boolean => /^\(.*\)$/.test(segment);
const withoutIndex = (name: string): string => name.replace(/(^|\/)index$/, '');
const ungrouped = (name: string): string[] => name.split('/').filter((segment) => !isGroup(segment));
/** In most frameworks `[...rest]` matches no segment too; in Next it needs one. */
const withOptionalRest = (name: string): string => name.replace(/(?<!\[)\[\.\.\.[^\]]+\]/g, '[$&]');

function nextApp(name: string): string | undefined {
  const folders = name.split('/').slice(0, -1);
  // Private folders, and routes that only intercept another one.
  if (folders.some((folder) => /^(_|\(\.{1,3}\))/.test(folder))) return undefined;
  const segments = folders.filter((folder) => !isGroup(folder) && !folder.startsWith('@'));
  return joinPath(...segments.map((segment) => segment.replace(/^%5F/i, '_')));
}

function svelteKit(name: string): string {
  const path = withOptionalRest(joinPath(...ungrouped(name).slice(0, -1)));
  return path.replace(/\[[xu]\+([\da-f]{2,6})\]/gi, (_, code: string) =>
    encodeURIComponent(String.fromCodePoint(Math.min(Number.parseInt(code, 16), 0x10ffff))),
  );
}

function remixSegment(segment: string): string {
  if (segment.startsWith('_')) return '';
  const name = segment.replace(/_$/, '');
  if (name === '$') return '[...splat]';
  const optional = /^\((\$?)(.+)\)$/.exec(name);
  if (optional) return optional[1] ? `:${optional[2]}?` : '';
  return name.replace(/^\$/, ':').replace(/\[([^\]]*)\]/g, '$1');
}

function remix(name: string): string | undefined {
  const [id = '', ...inside] = name.split('/');
  if (inside.length > 0 && !/^(route|index)$/.test(inside.join('/'))) return undefined;
  const segments = id.split(/\.(?![^[]*\])/);
  const last = segments.at(-1) ?? '';
  // A layout with no path of its own, and modules that sit beside the routes.
  if ((last.startsWith('_') && last !== '_index') || /^(server|client)$/.test(inside[0] ?? segments[1] ?? ''))
    return undefined;
  return joinPath(...segments.map(remixSegment));
}

const CONVENTIONS: Convention[] = [
  {
    framework: 'next',
    packages: ['next'],
    folders: ['app', 'src/app'],
    files: [`**/page.${SCRIPTS}`],
    routeOf: nextApp,
  },
  {
    framework: 'next',
    packages: ['next'],
    folders: ['pages', 'src/pages'],
    files: [`**/*.${SCRIPTS}`],
    routeOf: (name) =>
      /^(_app|_document|_error|404|500)$|^api(\/|$)/.test(name) ? undefined : joinPath(withoutIndex(name)),
  },
  {
    framework: 'nuxt',
    packages: ['nuxt'],
    folders: ['pages', 'app/pages', 'src/pages'],
    files: ['**/*.{vue,js,jsx,mjs,ts,tsx}'],
    routeOf: (name) =>
      /(^|\/)-[^/]*$/.test(name)
        ? undefined
        : joinPath(...ungrouped(withoutIndex(name.replace(/(\.(client|server)|@\w+)$/, ''))))
            // Nuxt 2 spells them `_id` and `_`.
            .replace(/\/_$/, '/[...path]')
            .replace(/\/_(?=\w)/g, '/:'),
  },
  {
    framework: 'sveltekit',
    packages: ['@sveltejs/kit'],
    folders: ['src/routes'],
    files: ['**/+page{,@*}.{svelte,md,svx}'],
    routeOf: svelteKit,
  },
  {
    framework: 'remix',
    packages: ['@remix-run/react', '@remix-run/dev', '@react-router/fs-routes'],
    folders: ['app/routes'],
    files: [`*.${SCRIPTS}`, `*/*.${SCRIPTS}`],
    routeOf: remix,
  },
  {
    framework: 'astro',
    packages: ['astro'],
    folders: ['src/pages'],
    files: ['**/*.{astro,md,mdx,html}'],
    routeOf: (name) =>
      /(^|\/)_|^(404|500)$/.test(name) ? undefined : withOptionalRest(joinPath(withoutIndex(name))),
  },
  {
    framework: 'gatsby',
    packages: ['gatsby'],
    folders: ['src/pages'],
    files: [`**/*.${SCRIPTS}`],
    routeOf: (name) =>
      /(^|\/)_|^(404|500)$/.test(name)
        ? undefined
        : joinPath(withoutIndex(name))
            .replace(/\{[^}]*?(\w+)\}/g, '[$1]')
            .replace('[...]', '[...path]'),
  },
];
