"""The results, which are the command's JSON."""

from typing import Any, Literal, TypedDict


class Claim(TypedDict):
    path: list[str | int]
    value: Any


class CheckedCredential(TypedDict):
    """What was proved of a credential. Of several, a member that differs is None or False."""

    format: str | None
    issuer: str | None
    key_bits: int | None
    root: str | None
    hidden_among: int | None
    holder_bound: bool
    revocation_checked: bool


class _SeveralChecked(TypedDict, total=False):
    credentials: dict[str, CheckedCredential]


class Checked(CheckedCredential, _SeveralChecked):
    """What `heirloom check --json` prints."""

    valid: Literal[True]
    claims: list[Claim]
    pseudonym: str | None


class SizeClass(TypedDict):
    name: str
    bytes: int


class DisclosedCredential(TypedDict):
    format: str | None
    alg: str | None
    salt_length: int | None
    issuer_key: str | None
    hidden_among: int | None
    size_classes: list[SizeClass] | None


class _SeveralDisclosed(TypedDict, total=False):
    credentials: dict[str, DisclosedCredential]


class Disclosure(DisclosedCredential, _SeveralDisclosed):
    """All that a presentation shows. Nothing in it has been verified."""

    circuit_version: int
    claims: list[Claim]
    proves: list[str]
    pseudonym: str | None


class DisclosedAnswer(Disclosure):
    intent_to_retain: list[list[str]]


class ResponseDisclosure(TypedDict):
    """All that a response shows and authorises, and to whom."""

    audience: str
    verifier: str | None
    response_uri: str | None
    encrypted: bool
    implies: list[str]
    transaction_data: list[dict[str, Any]]
    credentials: dict[str, list[DisclosedAnswer]]


class CheckedAnswer(Checked, total=False):
    vct: str


class CheckedResponse(TypedDict):
    """What `heirloom openid4vp check --json` prints."""

    valid: Literal[True]
    credentials: dict[str, list[CheckedAnswer]]
