// OpenID4VP, for wallets and verifiers. Nothing is fetched or sent.

import { json, limit, list, optional, text, trust } from "./inputs.js";
import type * as operations from "./operations.js";
import { begin, type Pending } from "./pending.js";
import { call } from "./thread.js";
import type {
  Checked,
  CheckOptions,
  Disclosure,
  Input,
  Json,
  PresentOptions,
  Request,
} from "./types.js";

/** How a request travelled. One that came as a link has neither member. */
export interface Session {
  /** That of the page which called the Digital Credentials API. */
  origin?: string;
  /** The CBOR `SessionTranscript` of a bare `DeviceRequest`. */
  sessionTranscript?: Input;
}

export interface RespondOptions extends PresentOptions, Session {
  /** A file of root certificates. With it, only requests that are signed under them are answered. */
  verifierTrust?: Input;
  /** The queries to answer even if they are optional, and to prefer to their alternatives. */
  include?: string[];
  /** The types of `transaction_data` that the wallet shows its holder. Any other is refused. */
  transactionTypes?: string[];
}

export interface CheckResponseOptions extends CheckOptions, Session {
  /** A private JWK. With it, the response must be encrypted. */
  decryptionKey?: JsonWebKey | Input;
}

/** It has `vp_token`, or `response` if it is encrypted, or `error`. */
export interface Response {
  vp_token?: Record<string, string[]>;
  response?: string;
  error?: string;
  state?: string;
}

/** All that a response shows and authorises, and to whom. Its strings are text, not HTML. */
export interface ResponseDisclosure {
  audience: string;
  /** The client that signed the request, under the wallet's roots. */
  verifier: string | null;
  response_uri: string | null;
  encrypted: boolean;
  /** What the verifier can infer from this not being the answer that it preferred. */
  implies: string[];
  transaction_data: Record<string, Json>[];
  credentials: Record<string, (Disclosure & { intent_to_retain: string[][] })[]>;
}

/** What `heirloom openid4vp check --json` prints. */
export interface CheckedResponse {
  valid: true;
  credentials: Record<string, (Checked & { vct?: string })[]>;
}

/** What a request asks for. Nothing in it has been verified. */
export interface RequestSummary {
  protocol: "openid4vp" | "iso-mdoc";
  signed: boolean;
  client_id: string | null;
  nonce: string | null;
  response_mode: string | null;
  response_uri: string | null;
  state: string | null;
  expected_origins: string[];
  transaction_data: Record<string, Json>[];
  credentials: {
    id: string;
    format: string;
    types: string[];
    multiple: boolean;
    holder_binding: boolean;
    claims: { path: Json[]; values: Json[] | null; intent_to_retain: boolean | null }[];
    /** Positions among its claims. */
    claim_sets: number[][];
    systems: { id: string; system: string; params: Record<string, Json> }[];
    /** Why Heirloom cannot answer it, if it cannot. */
    declined: string | null;
  }[];
  credential_sets: { options: string[][]; required: boolean }[];
}

/** A response that waits for consent and for its holder's signatures, one after another. */
export type PendingResponse = Pending<ResponseDisclosure, Response>;

const parsed = (made: Uint8Array): Response => JSON.parse(new TextDecoder().decode(made));

const session = ({ origin, sessionTranscript }: Session): operations.Session => [
  origin == null ? undefined : text("origin", origin),
  optional("sessionTranscript", sessionTranscript),
];

/** The first half of {@link respond}, for a consent screen or for keys that sign elsewhere. */
export async function beginResponse(options: RespondOptions): Promise<PendingResponse> {
  const wallet: operations.Wallet = [
    optional("verifierTrust", options.verifierTrust),
    list(options.include).map((own) => text("a query's id", own)),
    list(options.transactionTypes).map((own) => text("a transaction's type", own)),
    options.allowLinkablePseudonym === true,
  ];
  const [trusted, request] = [trust(options), json(options.request)];
  return await begin(
    options,
    (handle, credentials, keys) =>
      call(
        "beginResponse",
        [handle, credentials, trusted, request, keys, session(options), wallet],
        options,
      ),
    parsed,
  );
}

/** Answers an authorization request from a wallet's credentials. */
export async function respond(options: RespondOptions): Promise<Response> {
  const pending = await beginResponse(options);
  return await pending.finish().finally(pending.cancel);
}

/** Checks that a response meets the whole request, or throws. Take one response for a request. */
export async function check(
  response: Response | Input,
  options: CheckResponseOptions,
): Promise<CheckedResponse> {
  const key = options.decryptionKey == null ? undefined : json(options.decryptionKey);
  const most = limit("maxCapacity", options.maxCapacity);
  return await call(
    "checkResponse",
    [json(response), trust(options), json(options.request), session(options), key, most],
    options,
  );
}

/** What a request asks for, unverified. */
export async function inspect(request: Request): Promise<RequestSummary> {
  return await call("inspectRequest", [json(request)]);
}

/** The response of a holder who will not or cannot meet `request`. It does not say which. */
export async function decline(request: Request): Promise<Response> {
  return parsed(await call("decline", [json(request)]));
}

/** The body to post to the `response_uri`. */
export async function toForm(response: Response): Promise<URLSearchParams> {
  return new URLSearchParams(await call("responseForm", [json(response)]));
}
