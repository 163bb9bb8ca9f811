import { stop } from "./thread.js";

export * from "./credentials.js";
export * from "./errors.js";
export * as openid4vp from "./openid4vp.js";
export * from "./signatures.js";
export type * from "./types.js";

/** Ends the worker, which frees its memory and fails every call in progress. The next starts another. */
export function release(): void {
  stop("it was released");
}
