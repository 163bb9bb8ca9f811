"""Proofs of possession, and ring signatures."""

from collections.abc import Sequence
from typing import NamedTuple

from . import _native
from ._inputs import Input, Time, file, optional, time


class Revealed(NamedTuple):
    """A part of the message that a proof shows."""

    start: int
    content: bytes


def prove(
    *,
    key: Input,
    message: Input,
    signature: Input,
    context: Input,
    reveal: Sequence[tuple[int, int]] = (),
    capacity: int | None = None,
) -> bytes:
    """Proves that you hold `message` and its `signature`, for the verifier's fresh `context`.

    Only the ranges in `reveal` are shown, each without its end.
    """
    signed = file(key), file(message), file(signature)
    return _native.prove(*signed, file(context), [(start, end) for start, end in reveal], capacity)


def verify(
    proof: Input, *, key: Input, context: Input, max_capacity: int | None = None
) -> list[Revealed]:
    """Checks a proof of possession, and returns what it reveals."""
    parts = _native.verify(file(proof), file(key), file(context), max_capacity)
    return [Revealed(*part) for part in parts]


class PendingRingSignature:
    """A ring signature that waits for its member's ordinary signature."""

    def __init__(self, native: _native.PendingRingSignature) -> None:
        self._native = native

    @property
    def bytes_to_sign(self) -> bytes:
        """What the member must sign, with ES256, Ed25519 or RS256."""
        return self._native.bytes_to_sign()

    def finish(self, signature: Input) -> bytes:
        """Hides the member's signature, once. A security key's ends with its flags and counter."""
        return self._native.finish(file(signature))


def ring_sign(
    *,
    ring: Input,
    message: Input,
    key: Input,
    key_type: str | None = None,
    opener: Input | None = None,
    now: Time = None,
    hide_nonce: bool = False,
) -> bytes:
    """Signs as one of the keys in `ring`: OpenSSH lines, PEM blocks or a JWKS.

    With `hide_nonce`, a ring of one curve gets the longer signature too, which publishes no nonce.
    """
    members = (file(ring), key_type, optional(opener), time(now), hide_nonce)
    return _native.ring_sign(members, file(message), file(key))


def begin_ring_signature(
    *,
    ring: Input,
    message: Input,
    member: Input,
    key_type: str | None = None,
    opener: Input | None = None,
    now: Time = None,
    hide_nonce: bool = False,
    random_nonces: bool = False,
) -> PendingRingSignature:
    """The first half of `ring_sign`, for a public key `member` that signs elsewhere.

    A ring of one curve needs `hide_nonce`, or for P-256 your word that the key has `random_nonces`.
    """
    members = (file(ring), key_type, optional(opener), time(now), hide_nonce)
    pending = _native.PendingRingSignature(members, file(message), file(member), random_nonces)
    return PendingRingSignature(pending)


def ring_verify(
    signature: Input,
    *,
    ring: Input,
    message: Input,
    key_type: str | None = None,
    opener: Input | None = None,
    now: Time = None,
) -> int:
    """Checks that a member signed `message`, and returns how many could have."""
    members = (file(ring), key_type, optional(opener), time(now), False)
    return _native.ring_verify(file(signature), members, file(message))
