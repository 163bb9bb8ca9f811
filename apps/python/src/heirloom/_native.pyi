from typing import TypeAlias, final

from typing_extensions import Self

__all__ = [
    "PendingPresentation",
    "PendingRingSignature",
    "begin_response",
    "check",
    "check_response",
    "decline",
    "id_token_nonce",
    "inspect",
    "inspect_request",
    "prove",
    "response_form",
    "ring_sign",
    "ring_verify",
    "verify",
]

_Trust: TypeAlias = tuple[bytes | None, bytes | None, list[bytes], list[str], str | None]
_Ring: TypeAlias = tuple[bytes, str | None, bytes | None, str | None, bool]
_Session: TypeAlias = tuple[str | None, bytes | None]
_Wallet: TypeAlias = tuple[bytes | None, list[str], list[str], bool]

@final
class PendingPresentation:
    def __new__(
        cls,
        credentials: list[bytes],
        trust: _Trust,
        request: bytes,
        keys: list[bytes],
        allows_linkable: bool,
    ) -> Self: ...
    def disclosure(self) -> str: ...
    def audience(self) -> str: ...
    def holder_key(self) -> bytes | None: ...
    def bytes_to_sign(self) -> bytes | None: ...
    def passkey_challenge(self) -> bytes | None: ...
    def add_signature(self, signature: bytes) -> None: ...
    def add_passkey(self, data: bytes, client_data: bytes, signature: bytes) -> None: ...
    def finish(self, keys: list[bytes]) -> bytes: ...

@final
class PendingRingSignature:
    def __new__(cls, ring: _Ring, message: bytes, member: bytes, random_nonces: bool) -> Self: ...
    def bytes_to_sign(self) -> bytes: ...
    def finish(self, signature: bytes) -> bytes: ...

def check(presentation: bytes, trust: _Trust, request: bytes, max_capacity: int | None) -> str: ...
def begin_response(
    credentials: list[bytes],
    trust: _Trust,
    request: bytes,
    keys: list[bytes],
    session: _Session,
    wallet: _Wallet,
) -> PendingPresentation: ...
def check_response(
    response: bytes,
    trust: _Trust,
    request: bytes,
    session: _Session,
    key: bytes | None,
    max_capacity: int | None,
) -> str: ...
def inspect_request(request: bytes) -> str: ...
def decline(request: bytes) -> bytes: ...
def response_form(response: bytes) -> str: ...
def inspect(presentation: bytes) -> str: ...
def id_token_nonce(key: bytes) -> str: ...
def prove(
    key: bytes,
    message: bytes,
    signature: bytes,
    context: bytes,
    reveal: list[tuple[int, int]],
    capacity: int | None,
) -> bytes: ...
def verify(
    proof: bytes, key: bytes, context: bytes, max_capacity: int | None
) -> list[tuple[int, bytes]]: ...
def ring_sign(ring: _Ring, message: bytes, key: bytes) -> bytes: ...
def ring_verify(signature: bytes, ring: _Ring, message: bytes) -> int: ...
