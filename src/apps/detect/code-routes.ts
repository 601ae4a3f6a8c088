// Guesses a server's GET routes from the text of its code. A wrong guess answers 404, and counts for nothing.
import { detectFramework } from './frameworks.js';
import { readProject } from './project.js';
import { handlerFiles } from './signs.js';
import { readSources } from './sources.js';

const DECLARATIONS = [
  // Fastify, Koa, Hono, Flask, FastAPI, Gin, Echo and chi, but no HTTP client.
  /\b(?:app|server|fastify|\w*router|\w*bp|blueprint|group|r|e|g)\.get\(\s*['"](\/[^'"\s]*)['"]/gi,
  /@\w+\.route\(\s*['"](\/[^'"\s]*)['"](?:\s*\)|[^)\n]*GET)/g,
  /\bHandle(?:Func)?\(\s*"(?:GET )?(\/[^"\s]*)"/g,
  // axum, actix and Rocket.
  /\.route\(\s*"(\/[^"\s]*)",\s*(?:\w+::)*get\(|#\[get\("(\/[^"\s]*)"/g,
  // Servers with no router.
  /\b(?:url|path|pathname) ===? ['"](\/[^'"\s]*)['"]/g,
];

const routeOfFile = (file: string): string =>
  file
    .replace(/^(src\/)?(app|pages|server|routes)|(\/(route|\+server|index))?(\.get)?\.[jt]s$/g, '')
    .replace(/\/\([^/]*\)/g, '') || '/';

export function guessGetRoutes(dir: string): string[] {
  const project = readProject(dir);
  const files = handlerFiles(project, detectFramework(project));
  if (files.length > 0) {
    const answersGet = (file: string): boolean =>
      !/\.(post|put|patch|delete)\.\w+$/.test(file) && /\bGET\b|export default/.test(project.read(file));
    return files.filter(answersGet).map(routeOfFile);
  }
  return readSources(dir).flatMap(({ text }) =>
    DECLARATIONS.flatMap((pattern) => [...text.matchAll(pattern)].map((match) => match[1] ?? match[2] ?? '')),
  );
}
