// What waits for consent and for its holder's keys.

import { BadInputError, RejectedError } from "./errors.js";
import { bytes, isInput, list } from "./inputs.js";
import { assertion, isPasskey, publicHalf, sign } from "./keys.js";
import type { Bytes, Waiting } from "./protocol.js";
import { call, drop, forgotten, newId } from "./thread.js";
import type { HolderKey, Input, PresentOptions, Progress } from "./types.js";

export interface Pending<Shown, Made> {
  /** All that it will show. */
  readonly disclosure: Shown;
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
  finish(options?: Progress): Promise<Made>;
  /** Forgets the credential now. */
  cancel(): void;
}

const equal = (left?: Bytes, right?: Bytes): boolean => left?.join() === right?.join();

export async function begin<Shown, Made>(
  options: PresentOptions,
  start: (handle: number, credentials: Bytes[], keys: Bytes[]) => Promise<Waiting<Shown>>,
  read: (made: Uint8Array) => Made,
): Promise<Pending<Shown, Made>> {
  const [handle, keys] = [newId(), list(options.holderKey)];
  const halves = await Promise.all(keys.map(publicHalf));
  const credentials = list(options.credential).map((own) => bytes("credential", own));
  const known = halves.filter((own) => own !== undefined);
  const infos = await Promise.all(halves.map((own) => own && call("spki", [own])));
  const first = await start(handle, credentials, known);
  const update = (state: Waiting<unknown>): void => void Object.assign(pending, state);

  const signer = (): HolderKey | undefined =>
    keys.find((_, at) => equal(infos[at], pending.holderKey)) ??
    keys.find((key, at) => isPasskey(key) && (!halves[at] || keys.length === 1));

  const pending: Pending<Shown, Made> = {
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
      return read(await call("finish", [handle, files], progress).finally(pending.cancel));
    },
    cancel: () => drop(handle),
  };
  forgotten.register(pending.finish, handle);
  return pending;
}
