// Routes from the names of files: a framework's pages, and a static folder's HTML.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { AppSettings, FrameworkName } from '../../model/index.js';
import { logDropped } from '../../util/debug.js';
import { configuredTexts, inRouterMode } from '../router/config.js';
import { parseModules } from '../router/modules.js';
import { type DeclaredRoute, escapeName, joinPath } from './declared.js';
import { dependenciesOf, listFiles } from './project-files.js';

const NO_PAGES = ['**/*.{test,spec,stories,d}.*', '**/__tests__/**'];
/** Error pages, and pieces that other pages take in. */
const NO_STATIC_PAGES = ['**/{404,50[0-9x],200}.htm{,l}', '**/{partials,includes,_includes,_layouts}/**'];

async function staticPages(folder: string): Promise<DeclaredRoute[]> {
  const names = await listFiles(folder, ['**/*.{html,htm}'], NO_STATIC_PAGES);
  return names.map((name) => ({
    path: `/${escapeName(name).replace(/(^|\/)index\.html?$/, '$1')}`,
    files: [join(folder, name)],
  }));
}

async function pagesBy(convention: Convention, dir: string): Promise<DeclaredRoute[]> {
  const { folders = convention.folders, extensions } = (await convention.configured?.(dir)) ?? {};
  // The longest first, so that `about.page.tsx` loses all of `page.tsx`.
  const endings = (extensions ?? convention.extensions).toSorted((a, b) => b.length - a.length);
  const patterns = convention.files.flatMap((stem) => endings.map((ending) => `${stem}.${ending}`));
  const routes: DeclaredRoute[] = [];
  for (const folder of folders) {
    for (const name of await listFiles(resolve(dir, folder), patterns, NO_PAGES)) {
      const ending = endings.find((one) => name.endsWith(`.${one}`)) ?? '';
      const path = convention.routeOf(name.slice(0, -ending.length - 1));
      if (path) routes.push({ path, files: [resolve(dir, folder, name)] });
    }
  }
  if (!convention.mayUseHash || routes.length === 0) return routes;
  return inRouterMode(routes, dir, await parseModules(dir, /HashHistory/, logDropped('reading the router')));
}

async function frameworkPages(dir: string, framework: AppSettings['framework']): Promise<DeclaredRoute[]> {
  const dependencies = dependenciesOf(dir);
  const holding = CONVENTIONS.filter(
    (convention) =>
      (framework !== undefined && convention.framework === framework) ||
      convention.packages.some((name) => dependencies.includes(name)),
  );
  return (await Promise.all(holding.map((convention) => pagesBy(convention, dir)))).flat();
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

/** What a project's own settings put in place of the usual. */
interface Configured {
  folders?: string[];
  extensions?: string[];
}

interface Convention {
  framework?: FrameworkName;
  /** Any of these among the dependencies shows that the convention holds. */
  packages: string[];
  folders: string[];
  /** Globs, without the extension. */
  files: string[];
  extensions: string[];
  configured?(dir: string): Promise<Configured>;
  mayUseHash?: true;
  /** Takes a file's path in its folder, without the extension. Undefined for a file that is no page. */
  routeOf(name: string): string | undefined;
}

const SCRIPTS = ['js', 'jsx', 'ts', 'tsx'];
const SCRIPTS_AND_MARKDOWN = [...SCRIPTS, 'md', 'mdx'];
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
  // A layout with no path of its own, and a module for the server alone, which Remix cannot build as a route.
  if ((last.startsWith('_') && last !== '_index') || (last === 'server' && segments.length > 1))
    return undefined;
  return joinPath(...segments.map(remixSegment));
}

/** Next ignores the folder under src where the root has one. Markdown is a page only with a plugin, which may add the extension itself. */
async function nextSettings(dir: string, folder: string): Promise<Configured> {
  const listed = await configuredTexts(dir, 'next.config', 'pageExtensions');
  const hasMarkdown = dependenciesOf(dir).some((name) => /mdx|markdoc|nextra/.test(name));
  return {
    folders: [existsSync(join(dir, folder)) ? folder : `src/${folder}`],
    extensions: listed.length > 0 ? listed : hasMarkdown ? SCRIPTS_AND_MARKDOWN : SCRIPTS,
  };
}

const NUXT_FOLDERS = ['pages', 'app/pages', 'src/pages'];
const MAX_LAYERS = 100;

/** The app's own, those of the layers under layers/, and those of the local layers that any of them extends. */
async function nuxtFolders(dir: string): Promise<string[]> {
  const registered = await listFiles(dir, ['layers/*/nuxt.config.*']);
  const layers = new Set([resolve(dir), ...registered.map((config) => resolve(dir, dirname(config)))]);
  const folders: string[] = [];
  for (const layer of layers) {
    const sources = (await configuredTexts(layer, 'nuxt.config', 'srcDir')).map((folder) =>
      join(folder, 'pages'),
    );
    folders.push(...[...NUXT_FOLDERS, ...sources].map((folder) => resolve(layer, folder)));
    for (const base of await configuredTexts(layer, 'nuxt.config', 'extends'))
      if (base.startsWith('.') && layers.size < MAX_LAYERS) layers.add(resolve(layer, base));
  }
  return [...new Set(folders)];
}

const VUE_ROUTER_PLUGIN = /vue-router\/(vite|unplugin|webpack|rollup|esbuild)|['"]vite-plugin-pages['"]/;

/** Without the plugin, src/pages is a folder like any other. */
async function vueRouterSettings(dir: string): Promise<Configured> {
  const configs = await parseModules(
    dir,
    VUE_ROUTER_PLUGIN,
    logDropped('reading the configuration'),
    '*.config',
  );
  if (configs.length === 0) return { folders: [] };
  const folders = await configuredTexts(dir, '*.config', 'routesFolder');
  return folders.length > 0 ? { folders } : {};
}

/** A dot outside brackets is a slash, `@` starts the name of a view, and `+` repeats a parameter. */
function vueRouter(name: string): string {
  const nested = name.replace(/@[\w-]+$/, '').replace(/\.(?![^[]*\])/g, '/');
  return joinPath(...ungrouped(withoutIndex(nested))).replace(/\[(\w+)(\]\]?)\+/g, '[...$1$2');
}

const CONVENTIONS: Convention[] = [
  {
    framework: 'next',
    packages: ['next'],
    folders: ['app', 'src/app'],
    files: ['**/page'],
    extensions: SCRIPTS,
    configured: (dir) => nextSettings(dir, 'app'),
    routeOf: nextApp,
  },
  {
    framework: 'next',
    packages: ['next'],
    folders: ['pages', 'src/pages'],
    files: ['**/*'],
    extensions: SCRIPTS,
    configured: (dir) => nextSettings(dir, 'pages'),
    routeOf: (name) =>
      /^(_app|_document|_error|404|500)$|^api(\/|$)/.test(name) ? undefined : joinPath(withoutIndex(name)),
  },
  {
    framework: 'nuxt',
    packages: ['nuxt'],
    folders: NUXT_FOLDERS,
    files: ['**/*'],
    extensions: ['vue', 'js', 'jsx', 'mjs', 'ts', 'tsx'],
    configured: async (dir) => ({ folders: await nuxtFolders(dir) }),
    routeOf: (name) =>
      /(^|\/)-[^/]*$/.test(name)
        ? undefined
        : joinPath(...ungrouped(withoutIndex(name.replace(/(\.(client|server)|@\w+)$/, ''))))
            // Nuxt 2 spells them `_id` and `_`.
            .replace(/\/_$/, '/[...path]')
            .replace(/\/_(?=\w)/g, '/:'),
  },
  {
    packages: ['vue-router', 'unplugin-vue-router'],
    folders: ['src/pages'],
    files: ['**/*'],
    extensions: ['vue'],
    configured: vueRouterSettings,
    mayUseHash: true,
    routeOf: vueRouter,
  },
  {
    framework: 'sveltekit',
    packages: ['@sveltejs/kit'],
    folders: ['src/routes'],
    files: ['**/+page{,@*}'],
    extensions: ['svelte', 'md', 'svx'],
    routeOf: svelteKit,
  },
  {
    framework: 'remix',
    packages: ['@remix-run/react', '@remix-run/dev', '@react-router/fs-routes'],
    folders: ['app/routes'],
    files: ['*', '*/*'],
    extensions: SCRIPTS_AND_MARKDOWN,
    routeOf: remix,
  },
  {
    framework: 'astro',
    packages: ['astro'],
    folders: ['src/pages'],
    files: ['**/*'],
    extensions: ['astro', 'md', 'mdx', 'html'],
    routeOf: (name) =>
      /(^|\/)_|^(404|500)$/.test(name) ? undefined : withOptionalRest(joinPath(withoutIndex(name))),
  },
  {
    framework: 'gatsby',
    packages: ['gatsby'],
    folders: ['src/pages'],
    files: ['**/*'],
    extensions: SCRIPTS_AND_MARKDOWN,
    routeOf: (name) =>
      /(^|\/)_|^(404|500)$/.test(name)
        ? undefined
        : joinPath(withoutIndex(name))
            .replace(/\{[^}]*?(\w+)\}/g, '[$1]')
            .replace('[...]', '[...path]'),
  },
];
