"""Zero-knowledge presentations of credentials, proofs of possession and ring signatures.

Files are bytes as they were saved, and text stands for its UTF-8. Every call releases the GIL.
"""

from . import openid4vp
from ._credentials import (
    PendingPresentation,
    begin_presentation,
    check,
    id_token_nonce,
    inspect,
    present,
)
from ._errors import BadInputError, HeirloomError, InternalError, RejectedError
from ._signatures import (
    PendingRingSignature,
    Revealed,
    begin_ring_signature,
    prove,
    ring_sign,
    ring_verify,
    verify,
)
from ._types import Checked, Claim, Disclosure

__all__ = [
    "BadInputError",
    "Checked",
    "Claim",
    "Disclosure",
    "HeirloomError",
    "InternalError",
    "PendingPresentation",
    "PendingRingSignature",
    "RejectedError",
    "Revealed",
    "begin_presentation",
    "begin_ring_signature",
    "check",
    "id_token_nonce",
    "inspect",
    "openid4vp",
    "present",
    "prove",
    "ring_sign",
    "ring_verify",
    "verify",
]
