"""Runs against the installed package. `.ci/bindings` sets the folder of samples."""

import json
from base64 import urlsafe_b64encode

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from test_heirloom import HOLDER, read, sign

from heirloom import BadInputError, RejectedError, openid4vp

REQUEST = json.loads(read("authorization-request.json"))
ISSUER = read("licence-issuer.pem")
WALLET = {"credential": [read("identity.sdjwt"), read("licence.mdoc")], "issuer": ISSUER}


def base64url(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def test_a_response_checks_only_under_its_request():
    assert openid4vp.inspect(REQUEST)["credentials"][0]["format"] == "mso_mdoc_zk"
    response = openid4vp.respond(request=REQUEST, holder_key=HOLDER, **WALLET)
    for sent in response, openid4vp.to_form(response):
        checked = openid4vp.check(sent, request=REQUEST, issuer=ISSUER)
        assert checked["credentials"]["licence"][0]["claims"][0]["value"] is True
    with pytest.raises(RejectedError, match="does not hold"):
        openid4vp.check(response, request=REQUEST | {"nonce": "other"}, issuer=ISSUER)
    with pytest.raises(RejectedError, match="declined"):
        openid4vp.check(openid4vp.decline(REQUEST), request=REQUEST, issuer=ISSUER)


def test_a_key_elsewhere_authorises_a_transaction_that_is_encrypted_to_the_origin():
    secret = ec.generate_private_key(ec.SECP256R1()).private_numbers()
    numbers = secret.public_numbers.x, secret.public_numbers.y, secret.private_value
    x, y, d = (base64url(own.to_bytes(32, "big")) for own in numbers)
    public = {"kty": "EC", "crv": "P-256", "x": x, "y": y}
    payment = {"type": "payment", "credential_ids": ["licence"], "amount": 5}
    request = REQUEST | {
        "response_mode": "dc_api.jwt",
        "client_metadata": {"jwks": {"keys": [public]}},
        "transaction_data": [base64url(json.dumps(payment).encode())],
    }
    both = {"request": request, "origin": "https://shop.example"}
    with pytest.raises(BadInputError, match="payment"):
        openid4vp.begin_response(**both, **WALLET)
    pending = openid4vp.begin_response(transaction_types="payment", **both, **WALLET)
    assert pending.disclosure["transaction_data"] == [payment]
    assert pending.audience == "origin:https://shop.example"
    pending.add_signature(sign(pending.bytes_to_sign))
    response = pending.finish()
    assert list(response) == ["response"]
    assert openid4vp.check(response, issuer=ISSUER, decryption_key=public | {"d": d}, **both)[
        "valid"
    ]
