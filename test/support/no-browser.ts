// The helpers of cli.ts, for a file that starts no browser. Importing them from here keeps it in the `unit` group.
export * from './cli.js';
