"""Runs against the installed package. `.ci/bindings` sets the two folders."""

import hashlib
import json
import multiprocessing
import os
import pickle
import sys
import threading
from base64 import urlsafe_b64encode
from datetime import datetime, timezone
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

import heirloom

SAMPLES = Path(os.environ["HEIRLOOM_SAMPLES"])
EXCHANGE = Path(os.environ["HEIRLOOM_EXCHANGE"])


def read(name):
    return (SAMPLES / name).read_bytes()


HOLDER = read("holder.pem")
KEY = serialization.load_pem_private_key(HOLDER, None)
PUBLIC = KEY.public_key().public_bytes(
    serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
)
PLAIN = {"issuer": read("identity-issuer.pem"), "request": json.loads(read("request.json"))}
CLAIMS = [{"path": ["address", "country"], "value": "DE"}]


def sign(message):
    return KEY.sign(message, ec.ECDSA(hashes.SHA256()))


def test_a_presentation_checks_only_under_its_request():
    shown = heirloom.present(credential=read("identity.sdjwt").decode(), holder_key=HOLDER, **PLAIN)
    assert heirloom.check(shown, **PLAIN)["claims"] == heirloom.inspect(shown)["claims"] == CLAIMS
    with pytest.raises(heirloom.RejectedError, match="does not hold") as caught:
        heirloom.check(shown, issuer=PLAIN["issuer"], request=PLAIN["request"] | {"nonce": "other"})
    assert pickle.loads(pickle.dumps(caught.value)).kind == "ProofRejected"


def test_it_checks_what_the_others_made_and_leaves_its_own():
    both = {
        "trust": read("state/root.pem"),
        "status": read("state/status.jwt"),
        "request": read("state/request.json"),
        "now": datetime(2026, 6, 1, tzinfo=timezone.utc),
    }
    own = heirloom.present(credential=[read("state/identity.sdjwt")], holder_key=HOLDER, **both)
    result, others = heirloom.check(own, **both), list(EXCHANGE.glob("*.bin"))
    assert result == json.loads((EXCHANGE / "result.json").read_text())
    assert set(result) == set(heirloom.Checked.__required_keys__)
    assert others and all(heirloom.check(path.read_bytes(), **both) == result for path in others)
    (EXCHANGE / "python.bin").write_bytes(own)


def test_a_key_signs_between_two_calls_after_consent():
    pending = heirloom.begin_presentation(credential=read("identity.sdjwt"), **PLAIN)
    assert (pending.audience, pending.disclosure["claims"]) == ("https://shop.example", CLAIMS)
    assert set(pending.disclosure) == set(heirloom.Disclosure.__required_keys__)
    assert serialization.load_der_public_key(pending.holder_key) == KEY.public_key()
    with pytest.raises(heirloom.RejectedError):
        pending.add_signature(sign(b"other"))
    pending.add_signature(sign(pending.bytes_to_sign))
    assert pending.bytes_to_sign is None
    assert heirloom.check(pending.finish(), **PLAIN)["holder_bound"]
    with pytest.raises(heirloom.BadInputError, match="already finished"):
        pending.finish()


def test_a_passkey_answers_its_challenge():
    pending = heirloom.begin_presentation(credential=read("identity.sdjwt"), **PLAIN)
    challenge = urlsafe_b64encode(pending.passkey_challenge).decode().rstrip("=")
    data, client = bytes([1] * 37), f'{{"type":"webauthn.get","challenge":"{challenge}"}}'
    signature = sign(data + hashlib.sha256(client.encode()).digest())
    pending.add_passkey(authenticator_data=data, client_data_json=client, signature=signature)
    assert any("passkey" in line for line in heirloom.inspect(pending.finish())["proves"])
    assert heirloom.id_token_nonce(PUBLIC) != heirloom.id_token_nonce(PUBLIC)


@pytest.mark.parametrize(
    "change",
    [
        {"credential": b"junk"},
        {"credential": "\ud800"},
        {"request": PLAIN["request"] | {"vct": None}},
        {"issuer": b""},
        {"trust": b"both"},
        {"request": {"nonce": {1}}},
        {"request": b"\xff"},
        {"now": "soon"},
        {"holder_key": None},
    ],
)
def test_bad_input_is_no_rejection(change):
    with pytest.raises(heirloom.BadInputError):
        heirloom.present(
            **{"credential": read("identity.sdjwt"), "holder_key": HOLDER} | PLAIN | change
        )


def prove():
    signed = {"message": read("message.txt"), "signature": read("signature.hex")}
    return heirloom.prove(key=read("key.pem"), context="nonce", reveal=[(0, 8)], **signed)


def test_a_proof_of_possession_reveals_its_ranges():
    proof = prove()
    assert heirloom.verify(proof, key=read("key.pem"), context="nonce") == [(0, b"Heirloom")]
    with pytest.raises(heirloom.RejectedError):
        heirloom.verify(proof, key=read("key.pem"), context="other")


def test_a_fork_proves_after_its_parent_has():
    prove()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        proof = pool.apply_async(prove).get(timeout=300)
    assert heirloom.verify(proof, key=read("key.pem"), context="nonce")


def test_another_thread_runs_while_one_proves():
    signed, order = [read(name) for name in ("key.pem", "message.txt", "signature.hex")], []

    def work():
        heirloom.prove(key=signed[0], message=signed[1], signature=signed[2], context="")
        order.append("proved")

    # Under this interval a thread that holds the GIL keeps it, so `start` would return too late.
    interval, worker = sys.getswitchinterval(), threading.Thread(target=work)
    sys.setswitchinterval(1000)
    worker.start()
    order.append("went on")
    sys.setswitchinterval(interval)
    worker.join()
    assert order == ["went on", "proved"]


def test_a_member_signs_for_a_ring_in_one_call_or_two():
    both = {"ring": PUBLIC + read("key.pem"), "message": "note"}
    pending = heirloom.begin_ring_signature(member=PUBLIC, random_nonces=True, **both)
    for own in heirloom.ring_sign(key=HOLDER, **both), pending.finish(sign(pending.bytes_to_sign)):
        assert heirloom.ring_verify(own, **both) == 2
        with pytest.raises(heirloom.RejectedError):
            heirloom.ring_verify(own, **both | {"message": "other"})


def test_hide_nonce_makes_the_longer_signature_and_a_verifier_needs_no_option():
    both = {"ring": PUBLIC + read("key.pem"), "message": "note"}
    general = heirloom.ring_sign(key=HOLDER, hide_nonce=True, **both)
    assert len(general) > len(heirloom.ring_sign(key=HOLDER, **both))
    assert heirloom.ring_verify(general, **both) == 2


def test_the_manuals_example_runs(monkeypatch, capsys):
    root = Path(os.environ["HEIRLOOM_SAMPLES"]).parents[1]
    monkeypatch.chdir(root)
    exec((root / "docs/guides/languages.md").read_text().split("```python")[1].split("```")[0], {})
    assert "given_name" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("files", "issuer", "path", "value"),
    [
        (["passport/EF_SOD.bin", "passport/EF_DG1.bin"], "passport-signer.pem", "sex", "F"),
        (["mail.eml"], "mail-record.txt", "from_domain", "bank.example"),
    ],
)
def test_a_passport_and_a_mail_are_presented(files, issuer, path, value):
    request = {"nonce": "n", "audience": "a", "holder_binding": False, "reveal": [[path]]}
    both = {"issuer": read(issuer), "request": request}
    shown = heirloom.present(credential=b"".join(map(read, files)), **both)
    assert {"path": [path], "value": value} in heirloom.check(shown, **both)["claims"]
