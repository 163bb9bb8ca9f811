// A caller's values as the worker takes them. Whatever has the wrong type is bad input.

import { BadInputError } from "./errors.js";
import type { CheckResponseOptions, RespondOptions } from "./openid4vp.js";
import type * as operations from "./operations.js";
import type { Bytes } from "./protocol.js";
import type { Input, Progress, ProveOptions, Request, RingOptions, Trust } from "./types.js";

function misfit(name: string, wanted: string): never {
  throw new BadInputError(`${name} must be ${wanted}`, "InvalidOptions");
}

// Those of every call, since a holder and a verifier may share one object.
const OPTIONS = {
  allowLinkablePseudonym: true,
  capacity: true,
  context: true,
  credential: true,
  decryptionKey: true,
  hideNonce: true,
  holderKey: true,
  include: true,
  issuer: true,
  key: true,
  keyType: true,
  maxCapacity: true,
  member: true,
  message: true,
  now: true,
  onProgress: true,
  opener: true,
  origin: true,
  randomNonces: true,
  request: true,
  reveal: true,
  ring: true,
  sessionTranscript: true,
  signature: true,
  signerPurposes: true,
  status: true,
  transactionTypes: true,
  trust: true,
  verifierTrust: true,
} satisfies Record<
  | keyof (RespondOptions & CheckResponseOptions & ProveOptions & RingOptions)
  | "member"
  | "randomNonces",
  true
>;

/** A misspelt option might be a check that the caller believes is on. */
export function requireKnown(options: Progress): void {
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(OPTIONS, name));
  if (unknown !== undefined)
    throw new BadInputError(`there is no option ${JSON.stringify(unknown)}`, "InvalidOptions");
  if (options.onProgress != null && typeof options.onProgress !== "function")
    misfit("onProgress", "a function");
}

export const isInput = (value: unknown): value is Input =>
  typeof value === "string" || value instanceof ArrayBuffer || ArrayBuffer.isView(value);

/** A copy, since posting a view would send all of its buffer. */
export function bytes(name: string, input: Input): Bytes {
  if (!isInput(input)) misfit(name, "bytes or text");
  if (typeof input === "string") return new TextEncoder().encode(input);
  return ArrayBuffer.isView(input)
    ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength).slice()
    : new Uint8Array(input).slice();
}

export const list = <T>(some: T | T[] | undefined): T[] =>
  Array.isArray(some) ? some : some == null ? [] : [some];

export const optional = (name: string, input?: Input): Bytes | undefined =>
  input == null ? undefined : bytes(name, input);

export function text(name: string, value: string): string {
  return typeof value === "string" ? value : misfit(name, "text");
}

export function count(name: string, value: number): number {
  return value === value >>> 0 ? value : misfit(name, "a whole number below 2^32");
}

export const limit = (name: string, value?: number): number | undefined =>
  value == null ? undefined : count(name, value);

function time(now?: Date | string): string | undefined {
  return now == null ? undefined : text("now", now instanceof Date ? now.toJSON() : now);
}

export function json(request: Request): Bytes {
  if (isInput(request)) return bytes("request", request);
  // JSON would drop an undefined condition, and ask for null in place of NaN.
  const faithful = (name: string, value: unknown): unknown => {
    if (value === undefined)
      misfit(`the request's ${JSON.stringify(name)}`, "defined, or left out");
    return typeof value === "bigint" ||
      (typeof value === "number" && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER))
      ? misfit("a request with a long or infinite number", "given as JSON text")
      : value;
  };
  return bytes("request", JSON.stringify(request ?? misfit("request", "given"), faithful));
}

export function trust(options: Trust): operations.Trust {
  return [
    optional("issuer", options.issuer),
    optional("trust", options.trust),
    list(options.status).map((own) => bytes("status", own)),
    list(options.signerPurposes).map((own) => text("a signer's purpose", own)),
    time(options.now),
  ];
}

export function ring({ ring, keyType, opener, now, hideNonce }: RingOptions): operations.Ring {
  if (hideNonce != null && typeof hideNonce !== "boolean") misfit("hideNonce", "true or false");
  return [
    bytes("ring", ring),
    keyType == null ? undefined : text("keyType", keyType),
    optional("opener", opener),
    time(now),
    hideNonce ?? false,
  ];
}
