// Routes from the names of files: a framework's pages, and a static folder's HTML.
import { join } from 'node:path';
import type { AppSettings } from '../../model/index.js';
import type { DeclaredRoute } from './declared.js';
import { CONVENTIONS } from './file-conventions.js';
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
