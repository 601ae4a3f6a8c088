// V8's defaults suit a server that has the machine to itself. A run is short, and shares the machine with its browser.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const LARGE_HEAP_BYTES = 120e6;
const CHECK_MS = 250;

export function tuneV8(): void {
  // Optimising all but the hottest functions costs more than it saves. The flag changed its name after Node 20.
  const isNode20 = process.versions.node.startsWith('20.');
  setFlagsFromString(isNode20 ? '--interrupt-budget=1000000' : '--invocation-count-for-turbofan=30000');

  // V8 lets garbage pile up to three times the live heap, which is too much for a very long page. A lower limit counts
  // only from the next collection on, so the first must hold until then.
  setFlagsFromString('--heap-growing-percent=100');
  const watching = setInterval(() => {
    if (getHeapStatistics().used_heap_size < LARGE_HEAP_BYTES) return;
    setFlagsFromString('--heap-growing-percent=25');
    clearInterval(watching);
  }, CHECK_MS).unref();
}
