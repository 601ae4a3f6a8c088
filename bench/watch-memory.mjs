// Loaded into uiv's process by the scale benchmark. At exit it prints the peak memory of Node, and of all that Node started.
import { execFile } from 'node:child_process';

const SAMPLE_MS = 2000;
let childrenKb = 0;
/** Node's own peak so far, at each sample. */
const peaksKb = [];

function sample() {
  peaksKb.push(process.resourceUsage().maxRSS);
  // Windows has no `ps`, and gets no figure.
  execFile('ps', ['-A', '-o', 'pid=,ppid=,rss='], (error, output) => {
    if (error) return;
    const rows = output
      .trim()
      .split('\n')
      .map((row) => row.trim().split(/\s+/).map(Number));
    const under = (parent) =>
      rows.filter((row) => row[1] === parent).reduce((sum, [pid, , kb]) => sum + kb + under(pid), 0);
    childrenKb = Math.max(childrenKb, under(process.pid));
  });
}

setInterval(sample, SAMPLE_MS).unref();
process.on('exit', () => {
  const quarters = [1, 2, 3].map((quarter) => peaksKb[Math.floor((quarter * peaksKb.length) / 4)] ?? 0);
  console.error(`\npeak kB: ${process.resourceUsage().maxRSS} ${childrenKb} ${quarters.join()}`);
});
