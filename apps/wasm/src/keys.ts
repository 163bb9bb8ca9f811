// Keys that sign outside Heirloom.

import { BadInputError } from "./errors.js";
import { bytes, isInput } from "./inputs.js";
import type { Bytes } from "./protocol.js";
import type { HolderKey, Passkey } from "./types.js";

export const isPasskey = (key: HolderKey): key is Passkey =>
  !isInput(key) && "passkey" in Object(key);

/** A file that has the key's public half, if that is known. */
export async function publicHalf(key: HolderKey): Promise<Bytes | undefined> {
  if (isInput(key)) return bytes("a key", key);
  if (isPasskey(key))
    return key.publicKey === undefined ? undefined : bytes("publicKey", key.publicKey);
  if (!(key?.publicKey instanceof CryptoKey && key.privateKey instanceof CryptoKey)) {
    throw new BadInputError("a key must be a file, a CryptoKeyPair or a passkey", "InvalidOptions");
  }
  return new Uint8Array(await crypto.subtle.exportKey("spki", key.publicKey));
}

function refused(cause: unknown): never {
  throw new BadInputError(`the key did not sign: ${cause}`, "SignerFailed", { cause });
}

export async function sign({ privateKey }: CryptoKeyPair, message: Bytes): Promise<Bytes> {
  const { name, namedCurve } = privateKey.algorithm as EcKeyAlgorithm;
  const hash = namedCurve === "P-384" ? "SHA-384" : "SHA-256";
  return new Uint8Array(
    await crypto.subtle.sign({ name, hash }, privateKey, message).catch(refused),
  );
}

export async function assertion(
  { passkey }: Passkey,
  challenge: Bytes,
): Promise<AuthenticatorAssertionResponse> {
  const answer = await navigator.credentials
    .get({ publicKey: { ...passkey, challenge } })
    .catch(refused);
  return (answer as PublicKeyCredential).response as AuthenticatorAssertionResponse;
}
