// What the worker can be asked. A pending object stays here, under its caller's handle.

import * as native from "./native.js";
import type { CheckedResponse, RequestSummary, ResponseDisclosure } from "./openid4vp.js";
import type { Bytes, Failure, Waiting } from "./protocol.js";
import type { Checked, Disclosure, Revealed } from "./types.js";

export type Trust = ConstructorParameters<typeof native.Trust>;
export type Session = ConstructorParameters<typeof native.Session>;
export type Wallet = ConstructorParameters<typeof native.Wallet>;
export type Ring = ConstructorParameters<typeof native.Ring>;

const presentations = new Map<number, native.PendingPresentation>();
const rings = new Map<number, native.PendingRingSignature>();

function held<T>(all: Map<number, T>, handle: number): T {
  const found = all.get(handle);
  if (found) return found;
  const message = "this was already finished or cancelled; begin again";
  throw { name: "BadInputError", kind: "InvalidOptions", message } satisfies Failure;
}

export const operations = {
  begin(
    handle: number,
    credentials: Bytes[],
    trust: Trust,
    request: Bytes,
    keys: Bytes[],
    isLinkable: boolean,
  ): Waiting<Disclosure> {
    const pending = new native.PendingPresentation(
      credentials,
      new native.Trust(...trust),
      request,
      keys,
      isLinkable,
    );
    presentations.set(handle, pending);
    return pending.state();
  },
  beginResponse(
    handle: number,
    credentials: Bytes[],
    trust: Trust,
    request: Bytes,
    keys: Bytes[],
    session: Session,
    wallet: Wallet,
  ): Waiting<ResponseDisclosure> {
    const pending = native.beginResponse(
      credentials,
      new native.Trust(...trust),
      request,
      keys,
      new native.Session(...session),
      new native.Wallet(...wallet),
    );
    presentations.set(handle, pending);
    return pending.state();
  },
  addSignature(handle: number, signature: Bytes): Waiting<unknown> {
    held(presentations, handle).addSignature(signature);
    return held(presentations, handle).state();
  },
  addPasskey(handle: number, data: Bytes, clientData: Bytes, signature: Bytes): Waiting<unknown> {
    held(presentations, handle).addPasskey(data, clientData, signature);
    return held(presentations, handle).state();
  },
  finish: (handle: number, keys: Bytes[]): Uint8Array => held(presentations, handle).finish(keys),
  check: (presentation: Bytes, trust: Trust, request: Bytes, maxCapacity?: number): Checked =>
    native.check(presentation, new native.Trust(...trust), request, maxCapacity),
  inspect: (presentation: Bytes): Disclosure => native.inspect(presentation),
  checkResponse: (
    response: Bytes,
    trust: Trust,
    request: Bytes,
    session: Session,
    key?: Bytes,
    maxCapacity?: number,
  ): CheckedResponse =>
    native.checkResponse(
      response,
      new native.Trust(...trust),
      request,
      new native.Session(...session),
      key,
      maxCapacity,
    ),
  inspectRequest: (request: Bytes): RequestSummary => native.inspectRequest(request),
  decline: native.decline,
  responseForm: native.responseForm,
  spki: (key: Bytes): Bytes => native.spki(key).slice(),
  idTokenNonce: native.idTokenNonce,
  prove: native.prove,
  verify: (...args: Parameters<typeof native.verify>): Revealed[] => native.verify(...args),
  ringSign: (ring: Ring, message: Bytes, key: Bytes): Uint8Array =>
    native.ringSign(new native.Ring(...ring), message, key),
  ringVerify: (signature: Bytes, ring: Ring, message: Bytes): number =>
    native.ringVerify(signature, new native.Ring(...ring), message),
  beginRing(
    handle: number,
    ring: Ring,
    message: Bytes,
    member: Bytes,
    isRandom: boolean,
  ): Uint8Array {
    rings.set(
      handle,
      new native.PendingRingSignature(new native.Ring(...ring), message, member, isRandom),
    );
    return held(rings, handle).bytesToSign();
  },
  finishRing: (handle: number, signature: Bytes): Uint8Array =>
    held(rings, handle).finish(signature),
  drop(handle: number): void {
    for (const all of [presentations, rings]) {
      all.get(handle)?.free();
      all.delete(handle);
    }
  },
};
