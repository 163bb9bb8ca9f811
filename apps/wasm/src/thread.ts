// The caller's end of the worker, which starts with the first call and again after a crash.

import { BadInputError, InternalError, RejectedError } from "./errors.js";
import { requireKnown } from "./inputs.js";
import type { operations } from "./operations.js";
import { type Call, node, type Reply } from "./protocol.js";
import type { Progress } from "./types.js";

type Operations = typeof operations;

interface Awaited extends Progress {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

interface Thread {
  postMessage(call: Call): void;
  terminate(): unknown;
  /** In Node, a worker keeps the process alive only while it has work. */
  ref?(): void;
  unref?(): void;
}

const ERRORS = { RejectedError, BadInputError, InternalError };
const awaited = new Map<number, Awaited>();
let thread: Thread | undefined;
let lastId = 0;

export const newId = (): number => ++lastId;

function start(): Thread {
  const own: Thread = node
    ? new (node.getBuiltinModule("node:worker_threads").Worker)(
        new URL("./worker.js", import.meta.url),
        { execArgv: [] },
      )
        .on("message", (reply: Reply) => thread === own && receive(reply))
        .on("error", (error: Error) => thread === own && stop(error.message))
    : Object.assign(new Worker(new URL("./worker.js", import.meta.url), { type: "module" }), {
        onmessage: (event: MessageEvent<Reply>) => thread === own && receive(event.data),
        onerror: (event: ErrorEvent) => thread === own && stop(event.message ?? "it did not load"),
      });
  return own;
}

function receive(reply: Reply): void {
  const caller = awaited.get(reply.id);
  if ("crash" in reply) stop(reply.crash);
  else if ("phase" in reply) {
    try {
      caller?.onProgress?.(reply.phase);
    } catch (error) {
      caller?.reject(error);
    }
  } else {
    awaited.delete(reply.id);
    if (awaited.size === 0) thread?.unref?.();
    if ("result" in reply) caller?.resolve(reply.result);
    else caller?.reject(new ERRORS[reply.failure.name](reply.failure.message, reply.failure.kind));
  }
}

export function stop(cause: string): void {
  thread?.terminate();
  thread = undefined;
  for (const { reject } of awaited.values())
    reject(new InternalError(`Heirloom's worker stopped: ${cause}`, "Internal"));
  awaited.clear();
}

export function call<Name extends keyof Operations>(
  name: Name,
  args: Parameters<Operations[Name]>,
  options: Progress = {},
): Promise<ReturnType<Operations[Name]>> {
  return new Promise((resolve, reject) => {
    requireKnown(options);
    const id = newId();
    thread ??= start();
    thread.postMessage({ id, name, args });
    thread.ref?.();
    awaited.set(id, { resolve, reject, onProgress: options.onProgress });
  });
}

/** Frees the worker's half of a pending object. */
export function drop(handle: number): void {
  if (thread) call("drop", [handle]).catch(() => {});
}

export const forgotten = new FinalizationRegistry(drop);
