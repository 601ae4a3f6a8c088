// What in a folder shows a web UI, an HTTP server or an OpenAPI file. Each sign is a clause for the user.
import { posix } from 'node:path';
import type { FrameworkName } from '../../model/index.js';
import { FRAMEWORKS, PASSES_ARGUMENTS } from './frameworks.js';
import { type Project, scriptOf } from './project.js';
import { findFiles, MANIFESTS, type SourceText } from './sources.js';

/** A plugin or a library depends on these frameworks too, but has no such files. */
const PAGE_FILES: Partial<Record<FrameworkName, string[]>> = {
  next: ['{,src/}app/**/page.*', '{,src/}pages/**/*.{js,jsx,ts,tsx,mdx}', '!**/pages/api/**'],
  nuxt: ['{,app/,src/}app.vue', '{,app/,src/}pages/**/*.vue'],
  remix: ['{*,*/*}/root.{js,jsx,ts,tsx}'],
  gatsby: ['gatsby-config.*', 'src/pages/**'],
  astro: ['src/{pages,content}/**'],
  sveltekit: ['src/routes/**/+page*'],
  angular: ['{,projects/*/}src/index.html'],
  cra: ['public/index.html'],
  vite: ['{,src/,app/,client/,web/}*.html'],
};
const SERVES_PAGES =
  /(?<![\w-])(webpack(-dev-server| serve)|vue-cli-service serve|parcel(?! (build|watch))|(docusaurus|rsbuild|vitepress|vinxi|vike) (dev|start)|eleventy .*--serve|ember s(erve)?|(react-scripts|craco) start|remix dev|nx (serve|dev)|live-server|http-server|lite-server|browser-sync|^(npx )?serve)(?![\w-])/;

export function uiSign(project: Project, framework?: FrameworkName): string | undefined {
  const globs = framework && PAGE_FILES[framework];
  const page = globs && findFiles(project.dir, globs)[0];
  if (page) return `it uses ${framework}, and has ${page}`;
  const config = project.list('.').find((file) => /^(vite|nuxt)\.config\./.test(file));
  const root = config && /\b(?:root|srcDir)\s*:[^'"\n]*['"]([\w./-]+)['"]/.exec(project.read(config))?.[1];
  const entry = root && ['index.html', 'app.vue', 'pages'].find((file) => project.has(`${root}/${file}`));
  if (entry) return `it uses ${framework}, and has ${posix.join(root, entry)}`;
  // A page framework with handlers alone is an API, until the running app shows a page.
  return handlerFiles(project, framework).length > 0 ? undefined : scriptSign(project);
}

/** Wherever its pages are, a folder whose script runs a dev server is an app. */
function scriptSign(project: Project): string | undefined {
  const devServers = Object.values(FRAMEWORKS).flatMap(
    ({ devServer, serves }) => (devServer && serves) || [],
  );
  for (const name of ['dev', 'develop', 'start', 'serve']) {
    const script = scriptOf(project, name) ?? '';
    const programs = script.split(/&&?|;|["']/).map((part) => part.trim().replace(PASSES_ARGUMENTS, ''));
    const tool =
      SERVES_PAGES.exec(script)?.[0] ??
      programs.find((program) => devServers.some((one) => one.test(program)));
    if (tool) return `the "${name}" script runs ${tool}`;
  }
  return undefined;
}

/** The login page of Django's admin, which may be all the pages that a site has. */
export function adminPage(project: Project, sources: SourceText[]): string | undefined {
  if (!project.has('manage.py')) return undefined;
  const [, path] =
    sources.map(({ text }) => /['"]\^?([\w/-]*)['"],\s*admin\.site\.urls/.exec(text)).find(Boolean) ?? [];
  return path === undefined ? undefined : `/${path}login/`;
}

/** Files in which a page framework answers with data. */
export const handlerFiles = (project: Project, framework?: FrameworkName): string[] =>
  framework && ['next', 'nuxt', 'sveltekit', 'astro'].includes(framework)
    ? findFiles(project.dir, [
        '{,src/}app/**/route.{js,ts}',
        '{,src/}pages/api/**/*.{js,ts}',
        'server/api/**/*.{js,ts}',
        'src/routes/**/+server.{js,ts}',
      ])
    : [];

/** A file shows a server when it matches all of a row. */
const SERVER_CODE: [file: RegExp, ...code: RegExp[]][] = [
  [
    /\.[cm]?[jt]s$|www$/,
    /['"](node:)?(https?2?|express|fastify|koa|polka|restify|@nestjs\/core)['"]/,
    /\.listen\(/,
  ],
  [
    /\.[cm]?[jt]s$/,
    /\b(app|server|fastify)\.listen\(\s*(\{|\d|[\w.(]*port)|\b(Bun|Deno)\.serve\(|\bHapi\.server\(|@hono\/node-server/i,
  ],
  [
    /\.py$/,
    /^[ \t]*\w+(: *\w+)? *= *(\w+\.)?(Flask|FastAPI|Starlette|Sanic|Quart|Litestar|Bottle)\(|\.serve_forever\(|\bweb\.run_app\(/m,
  ],
  [
    /\.go$/,
    /"net\/http"|gin-gonic|labstack\/echo|gofiber|fasthttp/,
    /\bListenAndServe(TLS)?\(|\bhttp\.Serve\(|\b(gin\.(Default|New)|echo\.New|fiber\.New)\(/,
  ],
  [
    /\.rs$/,
    /\baxum::(serve|Server)|\bHttpServer::new|\brocket::build|\bwarp::serve|\b(tide::new|tiny_http|poem::|hyper::server)/,
  ],
];
const SERVER_FRAMEWORKS: FrameworkName[] = ['django', 'spring', 'rails', 'laravel'];

/** A library may hold a server's code, but has no program that runs it. */
function isRunnable(project: Project, sources: SourceText[], file: string): boolean {
  if (file.endsWith('.go')) return sources.some(({ text }) => /^package main\b/m.test(text));
  if (file.endsWith('.rs'))
    return sources.some(({ text }) => /\bfn main\(|#\[(rocket::)?launch\]/.test(text));
  if (file.endsWith('.py')) return true;
  const { bin, exports, files, types } = project.manifest;
  const hasScript = ['dev', 'start', 'serve'].some((name) => scriptOf(project, name));
  return hasScript || bin !== undefined || !(exports ?? files ?? types);
}

/** A parent build and its library modules name Spring Boot too. */
function isSpringApplication(project: Project): boolean {
  const code = findFiles(project.dir, ['src/main/**/*.{java,kt,groovy}'], 15);
  if (code.length > 0)
    return code.some((file) =>
      /SpringBootApplication|SpringApplication|runApplication/.test(project.read(file)),
    );
  return !/<module>|^\s*include\b/m.test(project.read('pom.xml', 'settings.gradle', 'settings.gradle.kts'));
}

export function serverSign(
  project: Project,
  sources: SourceText[],
  framework?: FrameworkName,
): string | undefined {
  if (framework === 'spring' && !isSpringApplication(project)) return undefined;
  if (framework && SERVER_FRAMEWORKS.includes(framework)) return `it uses ${framework}`;
  const server = sources.find(({ file, text }) =>
    SERVER_CODE.some(([name, ...code]) => name.test(file) && code.every((sign) => sign.test(text))),
  );
  if (server && isRunnable(project, sources, server.file)) return `${server.file} starts an HTTP server`;
  return /^web:/m.test(project.read('Procfile')) ? 'Procfile has a web process' : undefined;
}

const SENDS_PAGES =
  /\b(res|response|reply|ctx)\.(render|view)\(|\b(render_template|TemplateResponse|HTMLResponse|LoadHTMLGlob|ExecuteTemplate)\b|<!doctype html|<html[\s>]/i;
const SENDS_FILES =
  /\b(static|sendFile|StaticFiles|FileServer|ServeFile|ServeDir|readFile(Sync)?|createReadStream|send_from_directory)\b/i;
const SENDS_JSON =
  /\.json\(|\.JSON\(|application\/json|\b(jsonify|JsonResponse|FastAPI|rest_framework|json\.NewEncoder|fastify)\b|\bJson[(<]|['"`]\/api\b/;

/** That a server answers with pages. */
export function pagesSign(project: Project, sources: SourceText[]): string | undefined {
  const sender = sources.find(({ text }) => SENDS_PAGES.test(text));
  if (sender) return `${sender.file} sends HTML`;
  const [template] = findFiles(project.dir, [
    '**/{templates,views}/**/*.{html,erb,haml,slim,blade.php,twig,ejs,pug,hbs,njk,jinja,j2,ftl,ftlh,mustache,tmpl,gohtml}',
    'src/main/{webapp,resources/{static,public,META-INF/resources}}/**/*.{html,jsp,xhtml}',
    '!**/*.{json,text,xml}.*',
    '!**/*{mail,Mail}*{,/**}',
  ]);
  if (template) return `it has the page ${template}`;
  const [page] = findFiles(project.dir, ['{,**/public/,**/static/,www/,web/}index.html']);
  return page && sources.some(({ text }) => SENDS_FILES.test(text)) ? `it serves ${page}` : undefined;
}

export const sendsJson = (sources: SourceText[]): boolean =>
  sources.some(({ text }) => SENDS_JSON.test(text));

export function findOpenApi(project: Project): string | undefined {
  const named = findFiles(project.dir, ['**/*{openapi,OpenAPI,swagger}*.{yaml,yml,json}'], 4);
  const others = findFiles(project.dir, ['{,api/,docs/,openapi/}*.{yaml,yml,json}', '!*lock*'], 2);
  return [...named, ...others].find((file) =>
    /(^|[{,]\s*)["']?(openapi|swagger)["']?\s*:\s*["']?[23]\./m.test(project.read(file)),
  );
}

/** The page that shows a folder of plain HTML to be a site. Beside a manifest, a stray report is none. */
export function plainPage(project: Project): string | undefined {
  const hasManifest = MANIFESTS.some((file) => project.has(file));
  if (project.manifest.bin !== undefined) return undefined;
  const folders = [
    '',
    'public/',
    'www/',
    'site/',
    'html/',
    ...(hasManifest ? [] : ['src/', 'docs/', 'dist/']),
  ];
  return (
    folders.map((folder) => `${folder}index.html`).find((file) => project.has(file)) ??
    (hasManifest ? undefined : project.list('.').find((file) => /\.html?$/.test(file)))
  );
}

/** What a folder with no web app holds in its place. */
export function otherKind(project: Project, sources: SourceText[]): [label: string, reason: string] {
  const program = sources.find(({ text }) =>
    /^package main\b|\bfn main\(|__name__ == ['"]__main__/m.test(text),
  );
  const tool =
    (project.manifest.bin !== undefined && 'package.json has a "bin"') ||
    (/^\[(project|tool\.poetry)\.scripts\]/m.test(project.read('pyproject.toml')) &&
      'pyproject.toml has scripts') ||
    (program && `${program.file} is a program`);
  if (tool) return ['a command-line tool', `${tool}, and nothing serves HTTP`];
  const manifest = MANIFESTS.find((file) => project.has(file));
  if (!manifest) return ['no project', 'it has no manifest, OpenAPI file or HTML page'];
  return project.has('.storybook')
    ? ['a library', `it has ${manifest} and a Storybook, which is started only as a \`target\``]
    : ['a library', `it has ${manifest}, but no pages, and nothing serves HTTP`];
}
