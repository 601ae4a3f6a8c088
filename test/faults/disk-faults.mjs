// Preloaded into uiv. At a write to a path that matches FAULT_AT, the disk is full, or uiv gets the signal FAULT.
import fs from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';

const { FAULT, FAULT_AT } = process.env;
const { writeFile } = fs;
fs.writeFile = async (path, ...rest) => {
  if (!new RegExp(FAULT_AT).test(path)) return writeFile(path, ...rest);
  if (FAULT !== 'ENOSPC') {
    process.kill(process.pid, FAULT);
    await sleep(50);
    return writeFile(path, ...rest);
  }
  await writeFile(path, 'torn');
  throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
};
syncBuiltinESMExports();
