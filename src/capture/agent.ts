// The Node side of the agent that uiv keeps in every page.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Frame } from '../browser/port.js';
import { AGENT, type Agent, type AgentSettings } from '../model/index.js';
import { packageFile } from '../util/package-file.js';

let agentSource: string | undefined;
let axeSource: string | undefined;

export const agentScript = (): string =>
  (agentSource ??= readFileSync(packageFile('dist/in-page/agent.js'), 'utf8'));

export const startScript = (settings: AgentSettings): string => `${AGENT}.start(${JSON.stringify(settings)})`;

export async function ask<Method extends keyof Agent>(
  frame: Frame,
  method: Method,
  ...args: Parameters<Agent[Method]>
): Promise<Awaited<ReturnType<Agent[Method]>>> {
  const json = await frame.evaluate(`${AGENT}.call(${JSON.stringify(method)}, ${JSON.stringify(args)})`);
  return JSON.parse(json as string) as Awaited<ReturnType<Agent[Method]>>;
}

/** One other character would double the script's size at each step on its way to the page. */
const inAscii = (script: string): string =>
  Buffer.from(
    script.replace(/[\u0080-\uffff]/g, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`),
  ).toString('latin1');

/** `define` and `module` are shadowed, or axe would hand itself to the page's module loader. */
export const axeOffer = (): string =>
  (axeSource ??= `${AGENT}.offerAxe(function (setTimeout, clearTimeout, define, module) {
${inAscii(readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'))}
return window.axe; })`);

/** Evaluated, since a script element fails under a content security policy. */
export async function loadAxe(frame: Frame): Promise<void> {
  if (await ask(frame, 'startAxe')) return;
  await frame.evaluate(axeOffer());
  await ask(frame, 'startAxe');
}
