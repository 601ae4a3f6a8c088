export const ICONS = {
  pass: '✅',
  warn: '⚠️',
  fail: '❌',
  block: '❌',
  info: 'ℹ️',
  inconclusive: '❔',
  skipped: '➖',
};
