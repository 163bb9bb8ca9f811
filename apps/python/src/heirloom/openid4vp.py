"""OpenID4VP, for wallets and verifiers. Nothing is fetched or sent."""

import json
from collections.abc import Sequence
from typing import Any, cast

from . import _native
from ._credentials import Pending
from ._inputs import Input, Inputs, Request, Time, files, names, optional, request_file, time
from ._types import CheckedResponse, ResponseDisclosure

__all__ = [
    "CheckedResponse",
    "PendingResponse",
    "ResponseDisclosure",
    "begin_response",
    "check",
    "decline",
    "inspect",
    "respond",
    "to_form",
]


class PendingResponse(Pending):
    """A response that waits for consent and for its holder's signatures, one after another."""

    @property
    def disclosure(self) -> ResponseDisclosure:
        """All that it will show and authorise."""
        return cast(ResponseDisclosure, json.loads(self._native.disclosure()))

    def finish(self, *, holder_key: Inputs = None) -> dict[str, Any]:
        """Makes the proofs, once. Private key files give missing signatures, and a pseudonym."""
        return dict(json.loads(self._native.finish(files(holder_key))))


def begin_response(
    *,
    credential: Inputs,
    request: Request,
    holder_key: Inputs = None,
    issuer: Input | None = None,
    trust: Input | None = None,
    status: Inputs = None,
    signer_purposes: Sequence[str] = (),
    now: Time = None,
    origin: str | None = None,
    session_transcript: Input | None = None,
    verifier_trust: Input | None = None,
    include: str | Sequence[str] = (),
    transaction_types: str | Sequence[str] = (),
    allow_linkable_pseudonym: bool = False,
) -> PendingResponse:
    """The first half of `respond`, for a consent screen or for keys that sign elsewhere."""
    trusted = (optional(issuer), optional(trust), files(status), list(signer_purposes), time(now))
    wallet = (
        optional(verifier_trust),
        names(include),
        names(transaction_types),
        allow_linkable_pseudonym,
    )
    session = (origin, optional(session_transcript))
    return PendingResponse(
        _native.begin_response(
            files(credential), trusted, request_file(request), files(holder_key), session, wallet
        )
    )


def respond(
    *,
    credential: Inputs,
    request: Request,
    holder_key: Inputs = None,
    issuer: Input | None = None,
    trust: Input | None = None,
    status: Inputs = None,
    signer_purposes: Sequence[str] = (),
    now: Time = None,
    origin: str | None = None,
    session_transcript: Input | None = None,
    verifier_trust: Input | None = None,
    include: str | Sequence[str] = (),
    transaction_types: str | Sequence[str] = (),
    allow_linkable_pseudonym: bool = False,
) -> dict[str, Any]:
    """Answers an authorization request from a wallet's credentials.

    `origin` is the calling page's, for the Digital Credentials API. With `verifier_trust` roots, a
    request must be signed under them. `include` names optional queries to answer, and
    `transaction_types` those that the wallet shows its holder.
    """
    pending = begin_response(
        credential=credential,
        request=request,
        holder_key=holder_key,
        issuer=issuer,
        trust=trust,
        status=status,
        signer_purposes=signer_purposes,
        now=now,
        origin=origin,
        session_transcript=session_transcript,
        verifier_trust=verifier_trust,
        include=include,
        transaction_types=transaction_types,
        allow_linkable_pseudonym=allow_linkable_pseudonym,
    )
    return pending.finish(holder_key=holder_key)


def check(
    response: Request,
    *,
    request: Request,
    issuer: Input | None = None,
    trust: Input | None = None,
    status: Inputs = None,
    signer_purposes: Sequence[str] = (),
    now: Time = None,
    origin: str | None = None,
    session_transcript: Input | None = None,
    decryption_key: Request | None = None,
    max_capacity: int | None = None,
) -> CheckedResponse:
    """Checks that a response meets the whole request, or raises `RejectedError`.

    With a `decryption_key`, a private JWK, it must be encrypted. Take one response for a request.
    """
    trusted = (optional(issuer), optional(trust), files(status), list(signer_purposes), time(now))
    key = None if decryption_key is None else request_file(decryption_key)
    session = (origin, optional(session_transcript))
    result = _native.check_response(
        request_file(response), trusted, request_file(request), session, key, max_capacity
    )
    return cast(CheckedResponse, json.loads(result))


def inspect(request: Request) -> dict[str, Any]:
    """What a request asks for, unverified."""
    return dict(json.loads(_native.inspect_request(request_file(request))))


def decline(request: Request) -> dict[str, Any]:
    """The response of a holder who will not or cannot meet `request`. It does not say which."""
    return dict(json.loads(_native.decline(request_file(request))))


def to_form(response: Request) -> str:
    """The body to post to the `response_uri`, as application/x-www-form-urlencoded."""
    return _native.response_form(request_file(response))
