"""A caller's values as the native module takes them."""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TypeAlias

from ._errors import BadInputError

Input: TypeAlias = bytes | bytearray | memoryview | str
Inputs: TypeAlias = Input | Sequence[Input] | None
Request: TypeAlias = Mapping[str, object] | Input
Time: TypeAlias = datetime | str | None


def file(given: Input) -> bytes:
    try:
        return given.encode() if isinstance(given, str) else memoryview(given).tobytes()
    except (TypeError, UnicodeError):
        # The cause would hold the input, which may be secret.
        raise BadInputError("an input must be bytes or Unicode text", "Unreadable") from None


def optional(given: Input | None) -> bytes | None:
    return None if given is None else file(given)


def files(given: Inputs) -> list[bytes]:
    return [file(given)] if isinstance(given, Input) else [file(own) for own in given or ()]


def time(now: Time) -> str | None:
    return now.isoformat() if isinstance(now, datetime) else now


def request_file(request: Request) -> bytes:
    try:
        return file(json.dumps(dict(request)) if isinstance(request, Mapping) else request)
    except (TypeError, ValueError) as cause:
        raise BadInputError(f"an input is not JSON: {cause}", "Unreadable") from cause


def names(given: str | Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
