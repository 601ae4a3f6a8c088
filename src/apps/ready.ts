import { setTimeout as sleep } from 'node:timers/promises';
import { RequestError } from '../http/request.js';
import type { Side } from '../model/index.js';
import { formatDuration, listSome } from '../text/text.js';
import type { InfraError } from '../util/error.js';
import { appFailure, exitFailure, likelyFix, portTaken } from './failure.js';
import { announcedPorts, ownPorts, portFinder, type Search } from './follow.js';
import {
  describeProbeResult,
  failedWith,
  isUp,
  logReadiness,
  permanentFailure,
  probe,
  type ProbeResult,
  readyUrl,
  serverErrorFix,
  shownUrl,
  type Waiting,
} from './probe.js';
import { holderOf } from './process/listeners.js';
import type { ShellCommand } from './process/shell-command.js';

export interface Expected {
  url: string;
  port: number;
  /** Set when the server may listen elsewhere, and is then followed. */
  search?: Search;
}

const POLL_MS = 50;
const SEARCH_EVERY_MS = 300;
/** These listen on behalf of a container, outside the tree of the command that started it. */
const FORWARDERS = /docker|podman|vpnkit|rootless|gvproxy|slirp|pasta|conmon|orbstack|lima|ssh/i;

function isUsedByOtherProcess(shell: ShellCommand, port: number): boolean {
  const own = ownPorts(shell);
  if (!own || own.includes(port)) return false;
  const holder = holderOf(port);
  if (!holder || FORWARDERS.test(holder.name)) return false;
  // It may have begun to listen between the two looks.
  return !shell.tree.members()?.some(({ pid }) => pid === holder.pid);
}

function timeoutFailure(
  shell: ShellCommand,
  { url, port }: Expected,
  answer: ProbeResult,
  waiting: Waiting,
): InfraError {
  const { side, settings, timeoutMs } = waiting;
  const output = shell.output();
  const what = `was not ready at ${shownUrl(readyUrl(url, settings))} after ${formatDuration(timeoutMs)}`;
  const ports = ownPorts(shell) ?? announcedPorts(output);
  if (failedWith(answer, 'refused') && ports.length > 0 && !ports.includes(port)) {
    const likeliest = announcedPorts(output).find((announced) => ports.includes(announced)) ?? ports[0];
    const fix = `Set \`${side}.port: ${likeliest}\`, or let the app take its port from PORT or from {port} in \`${side}.start\`.`;
    return appFailure(
      side,
      `${what}: it listens on port ${listSome(ports.map(String))} instead`,
      fix,
      output,
    );
  }
  const fallback =
    answer instanceof RequestError
      ? `Check that the command starts a server on port ${port}. If it is only slow, raise \`timeouts.start\`.`
      : serverErrorFix(side);
  return appFailure(
    side,
    `${what}: ${describeProbeResult(answer)}`,
    likelyFix(side, output) ?? fallback,
    output,
  );
}

async function poll(shell: ShellCommand, expected: Expected, waiting: Waiting): Promise<string> {
  const { side, settings, signal, busyTimeoutMs = waiting.timeoutMs } = waiting;
  const startedAt = performance.now();
  let { timeoutMs } = waiting;
  let output = '';
  // A dev server may compile for a long time before it gives its first answer.
  const ask = (base: string): Promise<ProbeResult> =>
    probe(readyUrl(base, settings), waiting, Math.max(1000, startedAt + timeoutMs - performance.now()));
  const findPort = expected.search && portFinder(shell, expected.search, waiting);
  const onPort = (found: number): string => `http://localhost:${found}${settings.basePath ?? '/'}`;
  let { url, port } = expected;
  let searchAt = 0;
  for (;;) {
    let answer = await ask(url);
    if (!settings.url && url.startsWith('http:') && failedWith(answer, 'broken')) {
      const secureUrl = url.replace('http:', 'https:');
      const secure = await ask(secureUrl);
      if (isUp(secure) || failedWith(secure, 'certificate')) [url, answer] = [secureUrl, secure];
    }
    // Among several servers that were given no port, the one on this port is as likely to be the API.
    const isGuess = expected.search?.amongSeveral && url === expected.url;
    if (isUp(answer) && !isGuess) {
      if (isUsedByOtherProcess(shell, port)) throw portTaken(side, port, shell.output());
      logReadiness(waiting, url, describeProbeResult(answer));
      return url;
    }
    const failure = permanentFailure(side, url, answer);
    if (failure) throw failure;
    if (performance.now() >= searchAt) {
      shell.tree.members(); // Notes children while their parents live, so that they can be stopped later.
      const found = isGuess || failedWith(answer, 'refused') ? await findPort?.() : undefined;
      if (found !== undefined) logReadiness(waiting, url, `the app is on port ${found}`);
      if (found !== undefined && isGuess) return onPort(found);
      if (found !== undefined) [url, port] = [onPort(found), found];
      searchAt = performance.now() + SEARCH_EVERY_MS;
    }
    const waitedMs = performance.now() - startedAt;
    // Gatsby, Angular and Spring build before they listen. A server that fails logs each probe, which is no progress.
    if (answer instanceof RequestError && shell.output() !== output) {
      output = shell.output();
      timeoutMs = Math.min(Math.floor(waitedMs / 1000) * 1000 + waiting.timeoutMs, busyTimeoutMs);
    }
    if (waitedMs >= timeoutMs) throw timeoutFailure(shell, { url, port }, answer, { ...waiting, timeoutMs });
    await sleep(POLL_MS, undefined, { signal });
  }
}

/** Waits until a command's own server answers, and gives its URL. An exit ends the wait at once. */
export async function waitUntilReady(
  shell: ShellCommand,
  expected: Expected,
  waiting: Waiting,
): Promise<string> {
  const settled = new AbortController();
  const signal = AbortSignal.any([waiting.signal, settled.signal]);
  try {
    const url = await Promise.race([poll(shell, expected, { ...waiting, signal }), shell.exited]);
    if (typeof url === 'string' && !shell.hasExited()) return url;
    throw exitFailure(waiting.side, 'did not start', shell, await shell.exited);
  } finally {
    settled.abort();
  }
}

/** Long enough for a server that is restarting, short enough that a wrong URL is no wait. */
const GRACE_MS = 2000;
const EXTERNAL_POLL_MS = 100;

function fixFor(side: Side, answer: ProbeResult): string {
  if (!(answer instanceof RequestError)) return serverErrorFix(side);
  if (answer.failure === 'timeout')
    return 'Check that the app responds. If it is only slow, raise `timeouts.start`.';
  if (answer.failure === 'unknown-host') return "Check the URL's spelling, and the network.";
  if (answer.failure === 'broken') return 'Check the port, and whether the app uses http:// or https://.';
  return `Start the app, or check the URL. Set \`${side}.dir\` for uiv to start it, or \`${side}.ready\` for uiv to wait for it.`;
}

/** Waits for an app that uiv has no process for. Only `ready` says that it may still be on its way. */
export async function waitForResponse(appUrl: string, waiting: Waiting): Promise<void> {
  const { side, settings, signal, timeoutMs } = waiting;
  const url = readyUrl(appUrl, settings);
  const startedAt = performance.now();
  const patienceMs = settings.ready ? timeoutMs : Math.min(timeoutMs, GRACE_MS);
  for (;;) {
    const answer = await probe(url, waiting, Math.max(1000, startedAt + timeoutMs - performance.now()));
    if (isUp(answer)) return logReadiness(waiting, url, describeProbeResult(answer));
    const failure = permanentFailure(side, url, answer);
    if (failure) throw failure;
    if (performance.now() - startedAt >= patienceMs) {
      throw appFailure(
        side,
        `is not up at ${shownUrl(url)}: ${describeProbeResult(answer)}`,
        fixFor(side, answer),
      );
    }
    await sleep(EXTERNAL_POLL_MS, undefined, { signal });
  }
}
