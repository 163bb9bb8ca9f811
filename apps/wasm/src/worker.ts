// The worker: it loads the WebAssembly, and answers one call at a time.

import init from "./native.js";
import { operations } from "./operations.js";
import { type Call, type Failure, node, type Reply } from "./protocol.js";

const port = node?.getBuiltinModule("node:worker_threads").parentPort;
const post = (reply: Reply): void => (port ?? globalThis).postMessage(reply);
const file = new URL("./native_bg.wasm", import.meta.url);
const loaded = init({
  module_or_path: node?.getBuiltinModule("node:fs").readFileSync(file) ?? file,
});
// Each call reports this failure.
loaded.catch(() => {});

async function answer({ id, name, args }: Call): Promise<void> {
  try {
    await loaded;
    Object.assign(globalThis, { heirloomPhase: (phase: string) => post({ id, phase }) });
    post({
      id,
      result: Reflect.apply(operations[name as keyof typeof operations], undefined, args),
    });
  } catch (cause) {
    // Only the library's own failures are plain objects. A panic is a trap.
    post(cause instanceof Error ? { id, crash: cause.message } : { id, failure: cause as Failure });
  } finally {
    for (const own of args.flat()) if (own instanceof Uint8Array) own.fill(0);
  }
}

if (port) port.on("message", answer);
else globalThis.addEventListener("message", (event) => answer(event.data));
