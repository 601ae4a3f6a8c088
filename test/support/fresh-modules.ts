// Files that share a process load each library once. The project's own modules start afresh, since helpers
// register their clean-up as they load.
import { vi } from 'vitest';

vi.resetModules();
// Each fresh copy of a module adds its own `exit` listener.
process.setMaxListeners(0);
