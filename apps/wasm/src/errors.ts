/** The library's own name for a failure. */
export type ErrorKind =
  | "SignatureRejected"
  | "ProofRejected"
  | "RequestNotMet"
  | "Unreadable"
  | "Unsupported"
  | "OverLimit"
  | "InvalidOptions"
  | "PassphraseNeeded"
  | "SignerFailed"
  | "Internal";

/** Any failure of Heirloom's. Its message holds no secret. */
export class HeirloomError extends Error {
  readonly kind: ErrorKind;

  constructor(message: string, kind: ErrorKind, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

/** The inputs were understood, and the answer is no. */
export class RejectedError extends HeirloomError {
  override readonly name = "RejectedError";
}

/** An input is malformed, unsupported or over a limit. */
export class BadInputError extends HeirloomError {
  override readonly name = "BadInputError";
}

/** A fault in Heirloom or in the system, such as a lack of memory. */
export class InternalError extends HeirloomError {
  override readonly name = "InternalError";
}
