/** A file as it was saved. Text stands for its UTF-8. */
export type Input = Uint8Array | ArrayBuffer | string;

/** An integer that a number would round is a `bigint`. */
export type Json = null | boolean | number | bigint | string | Json[] | { [key: string]: Json };

export interface Claim {
  path: (string | number)[];
  value: Json;
}

/** A request's members, or its JSON. */
export type Request = object | Input;

/** Whom the verifier trusts: either `issuer` or `trust`. The holder passes the same. */
export interface Trust {
  /** A file of issuers' public keys. */
  issuer?: Input;
  /** A file of root certificates. */
  trust?: Input;
  /** Status lists, identifier lists and CRLs, as their issuers serve them. */
  status?: Input | Input[];
  /** Further extended key usages that a signer may have. */
  signerPurposes?: string[];
  /** Stands in for the clock, for archives and tests. Never take it from a request. */
  now?: Date | string;
}

export interface Progress {
  /** Called with the name of each phase of the work as it begins. */
  onProgress?: (phase: string) => void;
}

/** A passkey, as the options of `navigator.credentials.get` without a challenge. */
export interface Passkey {
  passkey: Omit<PublicKeyCredentialRequestOptions, "challenge">;
  /** Its public key, which only an ID token or one of several keys needs. */
  publicKey?: Input;
}

/** A private key file, a WebCrypto pair whose private half need not be extractable, or a passkey. */
export type HolderKey = Input | CryptoKeyPair | Passkey;

export interface PresentOptions extends Trust, Progress {
  credential: Input | Input[];
  request: Request;
  holderKey?: HolderKey | HolderKey[];
  /** Answers a request for a pseudonym from a claim, which whoever guesses the claim can link. */
  allowLinkablePseudonym?: boolean;
}

export interface CheckOptions extends Trust, Progress {
  request: Request;
  /** The most bytes that a presentation's circuit may hash. */
  maxCapacity?: number;
}

/** What was proved of a credential. Of several, a member that differs is `null` or `false`. */
export interface CheckedCredential {
  format: string | null;
  /** The fingerprint of the issuer's key, unless it is hidden. */
  issuer: string | null;
  /** The size of that key, which for mail may be only 1024. */
  key_bits: number | null;
  root: string | null;
  hidden_among: number | null;
  holder_bound: boolean;
  revocation_checked: boolean;
}

/** What `heirloom check --json` prints. */
export interface Checked extends CheckedCredential {
  valid: true;
  claims: Claim[];
  pseudonym: string | null;
  credentials?: Record<string, CheckedCredential>;
}

export interface DisclosedCredential {
  format: string | null;
  alg: string | null;
  salt_length: number | null;
  issuer_key: string | null;
  hidden_among: number | null;
  size_classes: { name: string; bytes: number }[] | null;
}

/** All that a presentation shows. Nothing in it has been verified. */
export interface Disclosure extends DisclosedCredential {
  circuit_version: number;
  claims: Claim[];
  /** What is said of the hidden claims, a line each. It is text, not HTML. */
  proves: string[];
  pseudonym: string | null;
  credentials?: Record<string, DisclosedCredential>;
}

export interface ProveOptions extends Progress {
  key: Input;
  message: Input;
  signature: Input;
  /** The verifier's fresh nonce. */
  context: Input;
  /** The ranges of the message to show, each without its end. */
  reveal?: [start: number, end: number][];
  capacity?: number;
}

export interface VerifyOptions extends Progress {
  key: Input;
  context: Input;
  maxCapacity?: number;
}

/** A part of the message that a proof shows. */
export interface Revealed {
  start: number;
  bytes: Uint8Array;
}

/** What a ring's signer and verifier both give. */
export interface RingOptions extends Progress {
  /** A file of the members' public keys: OpenSSH lines, PEM blocks or a JWKS. */
  ring: Input;
  message: Input;
  /** Takes only the keys of this type: `p256`, `ed25519`, `rsa` or `mixed`. */
  keyType?: string;
  /** The public key of whoever can name the signer. */
  opener?: Input;
  /** Signs without publishing a nonce also for a ring of one curve. A verifier takes either kind. */
  hideNonce?: boolean;
  now?: Date | string;
}
