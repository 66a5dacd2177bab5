// Preloaded into Lanescope's processes, which each add their peak of memory to a file. A captured program does not.
const { appendFileSync } = require('node:fs');

if (process.argv[1]?.endsWith('cli.js'))
  process.on('exit', () =>
    appendFileSync(process.env.PEAKS_FILE, `${1024 * process.resourceUsage().maxRSS}\n`),
  );
