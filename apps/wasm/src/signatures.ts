// Proofs of possession, and ring signatures.

import { bytes, count, isInput, limit, ring } from "./inputs.js";
import { publicHalf, sign } from "./keys.js";
import type { Bytes } from "./protocol.js";
import { call, drop, forgotten, newId } from "./thread.js";
import type { Input, ProveOptions, Revealed, RingOptions, VerifyOptions } from "./types.js";

/** Proves that you hold a message and its signature under a key, and shows only the given ranges. */
export async function prove(options: ProveOptions): Promise<Uint8Array> {
  const { key, message, signature, context, reveal = [], capacity } = options;
  const ends = Uint32Array.from(
    reveal.flatMap(([start, end]) => [count("a start", start), count("an end", end)]),
  );
  const signed = [
    bytes("key", key),
    bytes("message", message),
    bytes("signature", signature),
  ] as const;
  return await call(
    "prove",
    [...signed, bytes("context", context), ends, limit("capacity", capacity)],
    options,
  );
}

/** Checks a proof of possession, and returns what it reveals. */
export async function verify(proof: Input, options: VerifyOptions): Promise<Revealed[]> {
  const { key, context, maxCapacity } = options;
  const statement = [bytes("key", key), bytes("context", context)] as const;
  return await call(
    "verify",
    [bytes("the proof", proof), ...statement, limit("maxCapacity", maxCapacity)],
    options,
  );
}

/** A ring signature that waits for its member's ordinary signature. */
export interface PendingRingSignature {
  /** What the member must sign, with ES256, Ed25519 or RS256. */
  readonly bytesToSign: Bytes;
  finish(signature: Input): Promise<Uint8Array>;
}

/**
 * The first half of {@link ringSign}, for a member whose key signs elsewhere. On a ring of one
 * curve it needs `hideNonce`, or for P-256 your word that the key has `randomNonces`.
 */
export async function beginRingSignature(
  options: RingOptions & { member: Input; randomNonces?: boolean },
): Promise<PendingRingSignature> {
  const [handle, message] = [newId(), bytes("message", options.message)];
  const pending: PendingRingSignature = {
    bytesToSign: (
      await call(
        "beginRing",
        [
          handle,
          ring(options),
          message,
          bytes("member", options.member),
          options.randomNonces === true,
        ],
        options,
      )
    ).slice(),
    finish: async (signature) =>
      await call("finishRing", [handle, bytes("signature", signature)], options).finally(() =>
        drop(handle),
      ),
  };
  forgotten.register(pending.finish, handle);
  return pending;
}

/** Signs as one of a ring's members. For a `CryptoKeyPair`, see {@link beginRingSignature}. */
export async function ringSign(
  options: RingOptions & { key: Input | CryptoKeyPair },
): Promise<Uint8Array> {
  const { key, message } = options;
  if (isInput(key))
    return await call(
      "ringSign",
      [ring(options), bytes("message", message), bytes("key", key)],
      options,
    );
  const member = (await publicHalf(key)) ?? "";
  const pending = await beginRingSignature({ ...options, member, randomNonces: true });
  return await pending.finish(await sign(key, pending.bytesToSign));
}

/** Checks that a member signed the message, and returns how many could have. */
export async function ringVerify(signature: Input, options: RingOptions): Promise<number> {
  return await call(
    "ringVerify",
    [bytes("the signature", signature), ring(options), bytes("message", options.message)],
    options,
  );
}
