// Cuts the logs of a long visit into the stretches between two looks at them.
import { type Capture, type ConsoleEntry, ok, type RequestRecord, valueOf } from '../../model/index.js';

export interface LogCursor {
  /** A request that was open at the last look comes again, with its end. */
  requests(all: RequestRecord[]): RequestRecord[];
  console(all: ConsoleEntry[]): ConsoleEntry[];
  /** The capture, with only what has happened since the last one. */
  narrow(capture: Capture): Capture;
}

export function createLogCursor(): LogCursor {
  const [open, counts] = [new Set<number>(), new Map<string, number>()];
  let [requestsSeen, dialogsSeen, downloadsSeen] = [0, 0, 0];
  const cursor: LogCursor = {
    requests(all) {
      const fresh = all.filter(({ outcome }, index) => {
        if (index < requestsSeen) return outcome !== 'pending' && open.delete(index) && outcome !== 'aborted';
        if (outcome === 'pending') open.add(index);
        return true;
      });
      requestsSeen = all.length;
      return fresh;
    },
    console: (all) =>
      all.flatMap((entry) => {
        const key = `${entry.origin} ${entry.level} ${entry.text}`;
        const count = entry.count - (counts.get(key) ?? 0);
        counts.set(key, entry.count);
        return count > 0 ? [{ ...entry, count }] : [];
      }),
    narrow(capture) {
      const { parts, dialogs } = capture;
      const [requests, messages] = [valueOf(parts.requests), valueOf(parts.console)];
      const fresh = dialogs.slice(dialogsSeen);
      dialogsSeen = dialogs.length;
      const downloads = capture.downloads?.slice(downloadsSeen);
      downloadsSeen = capture.downloads?.length ?? downloadsSeen;
      return {
        ...capture,
        dialogs: fresh,
        downloads,
        parts: {
          ...parts,
          ...(requests && { requests: ok(cursor.requests(requests)) }),
          ...(messages && { console: ok(cursor.console(messages)) }),
        },
      };
    },
  };
  return cursor;
}
