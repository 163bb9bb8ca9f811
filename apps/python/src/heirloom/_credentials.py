"""Presenting and checking."""

import json
from collections.abc import Sequence
from typing import cast

from . import _native
from ._inputs import Input, Inputs, Request, Time, file, files, optional, request_file, time
from ._types import Checked, Disclosure


class Pending:
    """What waits for consent and for its holder's signatures."""

    def __init__(self, native: _native.PendingPresentation) -> None:
        self._native = native

    @property
    def audience(self) -> str:
        """Who it is for. The wallet must know that this is who it is talking to."""
        return self._native.audience()

    @property
    def holder_key(self) -> bytes | None:
        """The key that must sign next, as a DER SubjectPublicKeyInfo, unless none must."""
        return self._native.holder_key()

    @property
    def bytes_to_sign(self) -> bytes | None:
        """What it must sign: with RS256, Ed25519, or ECDSA over the SHA-2 as long as its curve."""
        return self._native.bytes_to_sign()

    @property
    def passkey_challenge(self) -> bytes | None:
        """The WebAuthn challenge, if that key is a passkey."""
        return self._native.passkey_challenge()

    def add_signature(self, signature: Input) -> None:
        """Takes that key's signature. ECDSA's is DER or r and s."""
        self._native.add_signature(file(signature))

    def add_passkey(
        self, *, authenticator_data: Input, client_data_json: Input, signature: Input
    ) -> None:
        """Takes the members of a passkey's assertion."""
        self._native.add_passkey(file(authenticator_data), file(client_data_json), file(signature))


class PendingPresentation(Pending):
    """A presentation that waits for consent and for its holder's signatures."""

    @property
    def disclosure(self) -> Disclosure:
        """All that it will show."""
        return cast(Disclosure, json.loads(self._native.disclosure()))

    def finish(self, *, holder_key: Inputs = None) -> bytes:
        """Makes the proof, once. Private key files give missing signatures, and a pseudonym."""
        return self._native.finish(files(holder_key))


def begin_presentation(
    *,
    credential: Inputs,
    request: Request,
    holder_key: Inputs = None,
    issuer: Input | None = None,
    trust: Input | None = None,
    status: Inputs = None,
    signer_purposes: Sequence[str] = (),
    now: Time = None,
    allow_linkable_pseudonym: bool = False,
) -> PendingPresentation:
    """The first half of `present`, for a consent screen or for a key that signs elsewhere.

    `holder_key` may be public. An ID token needs it, and it helps to choose among credentials.
    """
    trusted = (optional(issuer), optional(trust), files(status), list(signer_purposes), time(now))
    return PendingPresentation(
        _native.PendingPresentation(
            files(credential),
            trusted,
            request_file(request),
            files(holder_key),
            allow_linkable_pseudonym,
        )
    )


def present(
    *,
    credential: Inputs,
    request: Request,
    holder_key: Inputs = None,
    issuer: Input | None = None,
    trust: Input | None = None,
    status: Inputs = None,
    signer_purposes: Sequence[str] = (),
    now: Time = None,
    allow_linkable_pseudonym: bool = False,
) -> bytes:
    """Proves that a credential, or several, meet `request`.

    Pass `issuer` keys or `trust` roots, and any `status` lists, as the verifier does. `now` stands
    in for the clock in tests; never take it from the request.
    """
    pending = begin_presentation(
        credential=credential,
        request=request,
        holder_key=holder_key,
        issuer=issuer,
        trust=trust,
        status=status,
        signer_purposes=signer_purposes,
        now=now,
        allow_linkable_pseudonym=allow_linkable_pseudonym,
    )
    return pending.finish(holder_key=holder_key)


def check(
    presentation: Input,
    *,
    request: Request,
    issuer: Input | None = None,
    trust: Input | None = None,
    status: Inputs = None,
    signer_purposes: Sequence[str] = (),
    now: Time = None,
    max_capacity: int | None = None,
) -> Checked:
    """Checks a presentation, as bytes or base64url. It raises `RejectedError` unless it holds."""
    trusted = (optional(issuer), optional(trust), files(status), list(signer_purposes), time(now))
    result = _native.check(file(presentation), trusted, request_file(request), max_capacity)
    return cast(Checked, json.loads(result))


def inspect(presentation: Input) -> Disclosure:
    """What a presentation shows, unverified."""
    return cast(Disclosure, json.loads(_native.inspect(file(presentation))))


def id_token_nonce(holder_key: Input) -> str:
    """A fresh `nonce` for an OpenID Connect login, which binds the ID token to this key."""
    return _native.id_token_nonce(file(holder_key))
