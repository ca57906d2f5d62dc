// What runs in the worker of a `WorkerEngine`: it answers one request at a time.

import { instantiate } from './instance.js';

/** @import { Order, Reply } from './thread.js' */

const nodePort = globalThis.process?.getBuiltinModule?.('node:worker_threads').parentPort;

/** @param {Reply} reply */
function send(reply) {
  (nodePort ?? self).postMessage(reply);
}

/** @type {Awaited<ReturnType<typeof instantiate>>} */
let call;

/** @param {Order} order */
async function serve({ module, request, stop }) {
  try {
    if (module) call = await instantiate(module);
    const shouldStop = stop && (() => Atomics.load(stop, 0) !== 0);
    send({ answer: call(request, { shouldStop, onProgress: (progress) => send({ progress }) }) });
  } catch (error) {
    send({ error: error instanceof Error ? error.message : `${error}` });
  }
}

if (nodePort) nodePort.on('message', serve);
else self.addEventListener('message', (event) => serve(event.data));
