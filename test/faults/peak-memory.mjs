// Preloaded into uiv: tells its peak memory as it exits.
process.on('exit', () =>
  process.stderr.write(`Peak: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB\n`),
);
