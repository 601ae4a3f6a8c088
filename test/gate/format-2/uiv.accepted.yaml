# Findings accepted with `uiv approve --finding`. Delete an entry to have it reported again.
format: 2
accepted:
  - {id: 290a92595d, rule: console/error, message: 'console.error: Boom (changed:1)', reason: A sample, only: {routes: [/changed]}}
