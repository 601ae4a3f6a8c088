// Finds a server that listens on another port than the one it was given.
import { isUp, probe, readyUrl, type Waiting } from './probe.js';
import { listenersOf } from './process/listeners.js';
import type { ShellCommand } from './process/shell-command.js';

/** A side server (an API, metrics) may be up a little before the app is. */
const GRACE_MS = 2000;
const PROBE_MS = 2000;

/** The ports that output gives as the server's own, as in "Local: http://localhost:5173/". */
export function announcedPorts(output: string): number[] {
  const ports = output.split('\n').flatMap((line) => {
    if (!/local\b|listen|running|started|starting|ready|serving|available/i.test(line)) return [];
    if (/proxy|in use|debugger|inspect/i.test(line)) return [];
    const port =
      /(?:(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\]| ):|\bport:? |\b(?:on|at) )(\d{2,5})\b(?![.:]\d)/i.exec(
        line,
      )?.[1];
    return port && Number(port) < 65_536 ? [Number(port)] : [];
  });
  return [...new Set(ports)];
}

/** The ports on which a command listens, or undefined if the OS does not report them. */
export function ownPorts(shell: ShellCommand): number[] | undefined {
  const listeners = listenersOf(shell.tree.members());
  return listeners && [...new Set(listeners.map(({ port }) => port))];
}

export interface Search {
  /** Where the framework listens by default; it moves a few ports up when that is busy. */
  defaultPort?: number;
  /** The command runs several servers, of which only one serves the pages. */
  amongSeveral: boolean;
}

/** Gives a function to poll, which returns the port once there is good reason to take it for the app's. */
export function portFinder(
  shell: ShellCommand,
  search: Search,
  waiting: Waiting,
): () => Promise<number | undefined> {
  const { defaultPort = -Infinity, amongSeveral } = search;
  const isUsual = (port: number): boolean => port >= defaultPort && port < defaultPort + 10;
  const firstSeenAt = new Map<number, number>();
  return async () => {
    const announced = announcedPorts(shell.output());
    const own = ownPorts(shell);
    for (const port of (own ?? announced).toSorted((a, b) => Number(isUsual(b)) - Number(isUsual(a)))) {
      if (!firstSeenAt.has(port)) firstSeenAt.set(port, performance.now());
      const graceMs = isUsual(port) ? 0 : GRACE_MS * (amongSeveral ? 3 : 1);
      if (performance.now() - (firstSeenAt.get(port) ?? 0) < graceMs) continue;
      const answer = await probe(readyUrl(`http://localhost:${port}/`, waiting.settings), waiting, PROBE_MS);
      if (!isUp(answer)) continue;
      const isPage = answer.status < 400 && /html/.test(answer.headers['content-type'] ?? '');
      const isAnnounced = own !== undefined && !amongSeveral && announced.includes(port);
      if (isUsual(port) || isPage || isAnnounced) return port;
    }
    return undefined;
  };
}
