// Loaded into uiv's process by the scale benchmark. At exit it prints the peak memory of Node, and of all that Node started.
import { execFile } from 'node:child_process';

const SAMPLE_MS = 2000;
let childrenKb = 0;

function sample() {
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
process.on('exit', () => console.error(`\npeak kB: ${process.resourceUsage().maxRSS} ${childrenKb}`));
