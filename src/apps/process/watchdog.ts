// A program that ends a command's processes where uiv could not. Each line of its input tells what uiv knows of them,
// and the system closes that input however uiv ends.
import { spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline';
import { hasMembers, type ProcessGroup, signalGroup, stopWith } from './process-group.js';

/**
 * Windows ends uiv's own child, the shell, along with uiv, and `taskkill /T` needs a live parent. The shell's children
 * still name it as their parent. One that is older than this program names an earlier owner of that id.
 */
function killChildrenOnWindows(parent: number): void {
  const since = Math.floor(performance.timeOrigin) - 10_000;
  const script = `Get-CimInstance Win32_Process -Filter 'ParentProcessId=${parent}' |
    Where-Object { ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() -ge ${since} } |
    ForEach-Object { taskkill /pid $_.ProcessId /T /F }`;
  spawnSync('powershell', ['-NoProfile', '-NonInteractive', '-Command', script], { windowsHide: true });
}

async function stop(group: ProcessGroup): Promise<void> {
  if (process.platform !== 'win32')
    await stopWith(
      (signal) => signalGroup(group, signal),
      () => hasMembers(group),
    );
  else if (!group.ended) killChildrenOnWindows(group.leader);
}

let last: string | undefined;
for await (const line of createInterface({ input: process.stdin })) last = line;
if (last) await stop(JSON.parse(last) as ProcessGroup);
