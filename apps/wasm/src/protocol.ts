// The messages between the caller's thread and the worker.

import type { ErrorKind } from "./errors.js";

export type Bytes = Uint8Array<ArrayBuffer>;

export interface Call {
  id: number;
  name: string;
  args: unknown[];
}

export interface Failure {
  name: "RejectedError" | "BadInputError" | "InternalError";
  kind: ErrorKind;
  message: string;
}

/** After a `crash` the worker's memory is in no known state. */
export type Reply = { id: number } & (
  | { phase: string }
  | { result: unknown }
  | { failure: Failure }
  | { crash: string }
);

/** What a pending presentation shows, and needs next. */
export interface Waiting<Shown> {
  disclosure: Shown;
  audience: string;
  holderKey: Bytes | undefined;
  bytesToSign: Bytes | undefined;
  passkeyChallenge: Bytes | undefined;
}

/** Node's modules are asked for in a way that bundlers leave alone. */
export const node = globalThis.process?.versions?.node ? process : undefined;
