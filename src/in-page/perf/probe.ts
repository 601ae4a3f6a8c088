// The script in a page that is measured.
import { type Phase, PROBE, type Probe } from '../../model/perf/perf-record.js';
import { seedWebStorage } from '../flow/web-storage.js';
import { aim, disarm } from './controls.js';
import { isQuiet, navigationEntry, watchActivity } from './quiet.js';
import { slowestClick, vitals, watchVitals } from './vitals.js';

function phasesOf(entry: PerformanceNavigationTiming): Record<Phase, number> {
  const between = (startMs: number, endMs: number): number => Math.round(Math.max(0, endMs - startMs));
  const handshakeMs = entry.secureConnectionStart || entry.connectEnd;
  return {
    dns: between(entry.domainLookupStart, entry.domainLookupEnd),
    tcp: between(entry.connectStart, handshakeMs),
    tls: between(handshakeMs, entry.connectEnd),
    ttfb: between(entry.requestStart, entry.responseStart),
    download: between(entry.responseStart, entry.responseEnd),
    domParsing: between(entry.responseEnd, entry.domInteractive),
    domContentLoaded: between(0, entry.domContentLoadedEventEnd),
    domComplete: between(0, entry.domComplete),
    load: between(entry.loadEventStart, entry.loadEventEnd),
    total: between(0, entry.loadEventEnd),
  };
}

const probe: Probe = {
  seedWebStorage,
  isQuiet,
  disarm,
  aim,
  slowestClick,
  read() {
    const phases = phasesOf(navigationEntry());
    const values = { ...vitals.values, load: phases.total };
    return Promise.resolve({ ...vitals, values, phases, startedAtMs: performance.timeOrigin });
  },
};

if (window === top && location.protocol.startsWith('http')) {
  Object.defineProperty(window, PROBE, { value: probe });
  watchVitals();
  watchActivity();
}
