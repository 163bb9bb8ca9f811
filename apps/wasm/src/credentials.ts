// Presenting and checking.

import { BadInputError, RejectedError } from "./errors.js";
import { bytes, isInput, json, limit, list, trust } from "./inputs.js";
import { assertion, isPasskey, publicHalf, sign } from "./keys.js";
import type { Bytes, Waiting } from "./protocol.js";
import { call, drop, forgotten, newId } from "./thread.js";
import type {
  Checked,
  CheckOptions,
  Disclosure,
  HolderKey,
  Input,
  PresentOptions,
  Progress,
} from "./types.js";

/** A presentation that waits for consent and for its holder's signatures. */
export interface PendingPresentation {
  /** All that it will show. */
  readonly disclosure: Disclosure;
  /** Who it is for. The wallet must know that this is who it is talking to. */
  readonly audience: string;
  /** The key that must sign next, as a DER SubjectPublicKeyInfo, unless none must. */
  readonly holderKey: Bytes | undefined;
  /** What it must sign: with RS256, Ed25519, or ECDSA over the SHA-2 that is as long as its curve. */
  readonly bytesToSign: Bytes | undefined;
  /** The WebAuthn challenge, if that key is a passkey. */
  readonly passkeyChallenge: Bytes | undefined;
  addSignature(signature: Input): Promise<void>;
  addPasskey(response: AuthenticatorAssertionResponse): Promise<void>;
  /** Has the keys that it began with give what is missing, and makes the proof. */
  finish(options?: Progress): Promise<Uint8Array>;
  /** Forgets the credential now. */
  cancel(): void;
}

const equal = (left?: Bytes, right?: Bytes): boolean => left?.join() === right?.join();

/** The first half of {@link present}, for a consent screen or for a key that signs elsewhere. */
export async function beginPresentation(options: PresentOptions): Promise<PendingPresentation> {
  const [handle, keys] = [newId(), list(options.holderKey)];
  const halves = await Promise.all(keys.map(publicHalf));
  const credentials = list(options.credential).map((own) => bytes("credential", own));
  const known = halves.filter((own) => own !== undefined);
  const infos = await Promise.all(halves.map((own) => own && call("spki", [own])));
  const isLinkable = options.allowLinkablePseudonym === true;
  const first = await call(
    "begin",
    [handle, credentials, trust(options), json(options.request), known, isLinkable],
    options,
  );
  const update = (state: Waiting): void => void Object.assign(pending, state);

  const signer = (): HolderKey | undefined =>
    keys.find((_, at) => equal(infos[at], pending.holderKey)) ??
    keys.find((key, at) => isPasskey(key) && (!halves[at] || keys.length === 1));

  const pending: PendingPresentation = {
    ...first,
    addSignature: async (signature) =>
      update(await call("addSignature", [handle, bytes("signature", signature)])),
    async addPasskey({ authenticatorData, clientDataJSON, signature }) {
      const [data, clientData] = [
        bytes("authenticatorData", authenticatorData),
        bytes("clientDataJSON", clientDataJSON),
      ];
      update(await call("addPasskey", [handle, data, clientData, bytes("signature", signature)]));
    },
    async finish(progress = options) {
      for (let key = signer(); key && !isInput(key) && pending.bytesToSign; key = signer()) {
        if (!isPasskey(key)) await pending.addSignature(await sign(key, pending.bytesToSign));
        else if (pending.passkeyChallenge)
          await pending.addPasskey(await assertion(key, pending.passkeyChallenge));
        else throw new BadInputError("a passkey answers no session_transcript", "Unsupported");
      }
      const files = keys.filter(isInput).map((own) => bytes("holderKey", own));
      if (pending.bytesToSign && files.length === 0 && keys.length > 0) {
        throw new RejectedError(
          "the holder key is not the one that the credential is bound to",
          "RequestNotMet",
        );
      }
      return await call("finish", [handle, files], progress).finally(pending.cancel);
    },
    cancel: () => drop(handle),
  };
  forgotten.register(pending.finish, handle);
  return pending;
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
