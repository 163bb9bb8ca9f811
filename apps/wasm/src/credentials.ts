// Presenting and checking.

import { bytes, json, limit, trust } from "./inputs.js";
import { publicHalf } from "./keys.js";
import { begin, type Pending } from "./pending.js";
import { call } from "./thread.js";
import type {
  Checked,
  CheckOptions,
  Disclosure,
  HolderKey,
  Input,
  PresentOptions,
} from "./types.js";

/** A presentation that waits for consent and for its holder's signatures. */
export type PendingPresentation = Pending<Disclosure, Uint8Array>;

/** The first half of {@link present}, for a consent screen or for a key that signs elsewhere. */
export async function beginPresentation(options: PresentOptions): Promise<PendingPresentation> {
  const isLinkable = options.allowLinkablePseudonym === true;
  return await begin(
    options,
    (handle, credentials, keys) =>
      call(
        "begin",
        [handle, credentials, trust(options), json(options.request), keys, isLinkable],
        options,
      ),
    (made) => made,
  );
}

/** Proves that a credential, or several, meet a request. */
export async function present(options: PresentOptions): Promise<Uint8Array> {
  const pending = await beginPresentation(options);
  return await pending.finish().finally(pending.cancel);
}

/** Checks a presentation, as bytes or base64url. It throws a `RejectedError` unless that is valid. */
export async function check(presentation: Input, options: CheckOptions): Promise<Checked> {
  const most = limit("maxCapacity", options.maxCapacity);
  return await call(
    "check",
    [bytes("the presentation", presentation), trust(options), json(options.request), most],
    options,
  );
}

/** What a presentation shows, unverified. */
export async function inspect(presentation: Input): Promise<Disclosure> {
  return await call("inspect", [bytes("the presentation", presentation)]);
}

/** A fresh `nonce` for an OpenID Connect login, which binds the ID token to this key. */
export async function idTokenNonce(holderKey: HolderKey): Promise<string> {
  return await call("idTokenNonce", [(await publicHalf(holderKey)) ?? new Uint8Array()]);
}
