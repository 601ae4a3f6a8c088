import { setFlagsFromString } from 'node:v8';

/**
 * V8 optimises thousands of uiv's functions in the background, and so takes a tenth of the processor from the browser.
 * Told to wait, it optimises only the hot ones. The flag changed its name after Node 20.
 */
export function optimiseLate(): void {
  const isNode20 = process.versions.node.startsWith('20.');
  setFlagsFromString(isNode20 ? '--interrupt-budget=1000000' : '--invocation-count-for-turbofan=30000');
}
