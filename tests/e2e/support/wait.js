// Waiting and cleaning up.
'use strict';

const { setTimeout: sleep } = require('node:timers/promises');

/** Long enough for a sanitizer build on a busy machine. Only a failing test waits it out. */
const PATIENCE_MS = Number(process.env.SHARDSTONE_PATIENCE_MS ?? 60_000);
const POLL_MS = 10;

/** Resolves with the first truthy result of `probe`. `what` defaults to the probe's source. */
async function until(probe, { what = String(probe), patience = PATIENCE_MS } = {}) {
  const timeout = new Error(`timed out waiting for ${what}`);
  const deadline = performance.now() + patience;
  for (;;) {
    const result = probe();
    if (result) return result;
    if (performance.now() > deadline) throw timeout;
    await sleep(POLL_MS);
  }
}

const cleanups = new WeakMap();

/** Like `t.after`, but the newest runs first, and one that throws does not skip the others. */
function defer(t, cleanup) {
  if (!cleanups.has(t)) {
    cleanups.set(t, []);
    t.after(async () => {
      const errors = [];
      for (const run of cleanups.get(t)) await Promise.resolve().then(run).catch((error) => errors.push(error));
      if (errors.length > 0) throw errors[0];
    });
  }
  cleanups.get(t).unshift(cleanup);
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

module.exports = { PATIENCE_MS, until, defer, times };
