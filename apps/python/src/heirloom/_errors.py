class HeirloomError(Exception):
    """Any failure of Heirloom's. `kind` is the library's name for it, and no secret is in it."""

    def __init__(self, message: str, kind: str) -> None:
        super().__init__(message, kind)
        self.kind = kind

    def __str__(self) -> str:
        return str(self.args[0])


class RejectedError(HeirloomError):
    """The inputs were understood, and the answer is no."""


class BadInputError(HeirloomError, ValueError):
    """An input is malformed, unsupported or over a limit."""


class InternalError(HeirloomError):
    """A fault in Heirloom or in the system."""
