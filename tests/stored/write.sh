#!/usr/bin/env bash
# Writes a sample of each kind of file into a new folder, with the `heirloom` on the path.
# Run it once for each new format or circuit version. Earlier folders never change.
# `checks.txt` gets a line for each sample: the arguments that check it, a tab, and what they print.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir "${1:?usage: write.sh NEW_FOLDER}"
cd "$1"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

ALGORITHMS=(rs256 rs384 rs512 ps256 ps384 ps512 es256 es384 es512 eddsa)
NOW=2026-06-01T00:00:00Z
SAMPLE=$root/examples/sample
CERTIFICATES=$root/tests/e2e/certificates

new_key() { # NAME OPENSSL_OPTION...
    openssl genpkey -quiet "${@:2}" -out "$scratch/$1"
    openssl pkey -in "$scratch/$1" -pubout -out "$scratch/$1.pub"
}
new_curve() { new_key "$1" -algorithm EC -pkeyopt "ec_paramgen_curve:$2"; }
record() { printf '%s\t' "$*" >>checks.txt && heirloom "$@" | jq -c . >>checks.txt; }
base64url() { basenc --base64url -w0 | tr -d =; }

sign() { # KEY FILE: prints the signature as JWS has it. A key's name begins with its algorithm.
    local key=$scratch/$1 hash=-sha${1:2:3}
    case $1 in
    rs*) openssl dgst "$hash" -sign "$key" "$2" ;;
    ps*) openssl dgst "$hash" -sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:digest -sign "$key" "$2" ;;
    eddsa) openssl pkeyutl -sign -rawin -inkey "$key" -in "$2" ;;
    es*) openssl dgst "$hash" -sign "$key" "$2" | openssl asn1parse -inform DER |
        awk -F: "/INTEGER/ { printf \"%$([[ $1 == es384* ]] && echo 96 || echo 64)s\", \$NF }" | tr ' ' 0 | basenc --base16 -d ;;
    esac
}

mkdir keys
KEYS=("${ALGORITHMS[@]}" es256-brainpoolP256r1 es384-brainpoolP384r1 es256-secp256k1)
for key in "${KEYS[@]}"; do
    case $key in
    *-*) new_curve "$key" "${key#*-}" ;;
    es384) new_curve es384 P-384 ;;
    es*) new_curve "$key" P-256 ;;
    eddsa) new_key eddsa -algorithm Ed25519 ;;
    rs384) new_key rs384 -algorithm RSA -pkeyopt rsa_keygen_bits:3072 -pkeyopt rsa_keygen_pubexp:3 ;;
    *) new_key "$key" -algorithm RSA -pkeyopt rsa_keygen_bits:2048 ;;
    esac
    cp "$scratch/$key.pub" "keys/$key.pem"
done

mkdir proofs
printf 'stored sample' >"$scratch/message"
proof() { # KEY BACKEND METHOD HASH_ENCODING
    local name=proofs/$1-$2-$3-$4 proving=() verifying=()
    local shape=(--key "keys/$1.pem" --alg "${1%-*}" --backend "$2" --method "$3" --hash-encoding "$4"
        --capacity 16 --reveal 0..6)
    if [[ $2 != dorian ]]; then
        proving=(--params "$scratch/parameters") verifying=(--params "$name.key")
        heirloom setup "${shape[@]}" --out "$scratch/parameters"
        cp "$scratch/parameters/verifying.key" "$name.key"
    fi
    sign "$1" "$scratch/message" >"$scratch/signature"
    heirloom prove "${shape[@]}" "${proving[@]}" --context nonce \
        --message "$scratch/message" --signature "$scratch/signature" --out "$name.proof"
    record verify --key "keys/$1.pem" "${verifying[@]}" --context nonce --json "$name.proof"
    rm -rf "$scratch/parameters"
}
for key in "${KEYS[@]}"; do proof "$key" dorian direct words; done
for key in es256 eddsa; do proof "$key" dorian sidecar words; done
proof es256 dorian direct bits
proof es256 dorian direct lookup
proof es256 mirage sidecar lookup
proof es256 groth16 sidecar bits

mkdir presentations
cp "$SAMPLE"/{*-issuer.pem,employee-ca.pem,csca.pem,passport-signer.pem,mail-record.txt,authorization-request.json} keys
cp "$SAMPLE"/state/{root.pem,signers.pem,status.jwt} "$CERTIFICATES/ed25519-ca.pem" keys
ask() { printf '{"nonce": "nonce 7", "audience": "https://shop.example", "time": "%s",\n%s}\n' $NOW "$2" >"presentations/$1.json"; }
presentation() { # NAME CREDENTIAL TRUST_OPTIONS HOLDER_KEY REQUEST_MEMBERS [OPTION...]
    local name=presentations/$1 both
    read -ra both <<<"$3 --request $name.json --now $NOW"
    ask "$1" "$5"
    heirloom present --credential "$2" "${both[@]}" --holder-key "$4" "${@:6}" --out "$name.presentation"
    record check "${both[@]}" --json "$name.presentation"
}
jwk() { # KEY_FILE: prints a public key that is on P-256 or Ed25519, or is RSA.
    local text
    text=$(openssl pkey -in "$1" -text_pub -noout)
    public() { openssl pkey -in "$1" -pubout -outform DER | tail -c "$2" | head -c "${3:-32}" | base64url; }
    case $text in
    *ED25519*) printf '{"kty":"OKP","crv":"Ed25519","x":"%s"}' "$(public "$1" 32)" ;;
    *Modulus*) printf '{"kty":"RSA","e":"AQAB","n":"%s"}' "$(public "$1" 261 256)" ;;
    *) printf '{"kty":"EC","crv":"P-256","x":"%s","y":"%s"}' "$(public "$1" 64)" "$(public "$1" 32)" ;;
    esac
}
jwt() { # ALGORITHM MEMBERS: prints a token.
    local name=${1^^}
    printf '%s.%s' "$(printf '{"alg":"%s"}' "${name/EDDSA/EdDSA}" | base64url)" "$(printf '%s' \
        '{"exp":4102444800,"city":"K\u00f6ln","age":41,"born":"1984-02-29","mail":"a@example.com",' \
        '"roles":["staff",7],"extra":{"b":1.5,"a":null},'"$2}" | base64url)" >"$scratch/signed"
    printf '%s.%s' "$(cat "$scratch/signed")" "$(sign "$1" "$scratch/signed" | base64url)"
}
bound_to() { printf '"cnf":{"jwk":%s}' "$(jwk "$1")"; }
for algorithm in rs256 ps384 es256 es384 eddsa; do
    holder=$SAMPLE/holder.pem members='"reveal": [["city"]], "holder_binding": false'
    case $algorithm in
    eddsa) holder=$CERTIFICATES/ed25519-holder.pem members='"reveal": [["city"]]' ;;
    rs256) holder=$scratch/ps256 members='"reveal": [["city"]]' ;;
    es256) members='"format": "jwt", "reveal": [["extra"], ["roles", 1]], "require": [
  {"path": ["extra", "a"], "op": "==", "value": null},
  {"path": ["city"], "op": "!=", "value": "\"\\\n\u202e\ud83d\ude00"},
  {"path": ["age"], "op": ">", "value": -1},
  {"path": ["age"], "op": "<", "value": 65},
  {"path": ["age"], "op": ">=", "value": 18},
  {"path": ["born"], "op": "<=", "value": "2008-06-01"},
  {"path": ["city"], "op": "in", "value": ["Bonn", "Köln"]},
  {"path": ["mail"], "op": "ends_with", "value": "@example.com"},
  {"any": [{"path": ["city"], "op": "not_in", "value": ["Köln"]}, {"path": ["mail"], "op": "starts_with", "value": "A@", "ignore_case": true}]},
  {"path": ["roles"], "op": "contains", "value": "staff"}]' ;;
    esac
    jwt "$algorithm" "$(bound_to "$holder")" >"$scratch/token"
    presentation "jwt-$algorithm" "$scratch/token" "--issuer keys/$algorithm.pem" "$holder" "$members"
done
# The tilde makes it an SD-JWT.
{ jwt es256 "$(bound_to "$SAMPLE/holder.pem")" && printf '~'; } >"$scratch/token"
presentation sd-jwt-untyped "$scratch/token" "--issuer keys/es256.pem" "$SAMPLE/holder.pem" \
    '"format": "untyped-sd-jwt", "reveal": [["city"]]'
presentation sd-jwt "$SAMPLE/identity.sdjwt" "--issuer keys/identity-issuer.pem" "$SAMPLE/holder.pem" \
    '"reveal": [["address", "country"]], "holder_binding": true, "require": [
  {"path": ["birthdate"], "op": "<=", "value": "2008-06-01"},
  {"path": ["nationalities"], "op": "contains", "value": "DE"}]'
presentation mdoc "$SAMPLE/licence.mdoc" "--issuer keys/licence-issuer.pem" "$SAMPLE/holder.pem" \
    '"reveal": [["org.iso.18013.5.1", "driving_privileges"]], "holder_binding": true, "require": [
  {"path": ["org.iso.18013.5.1", "birth_date"], "op": "<=", "value": "2008-06-01"}]'
presentation mdoc-transcript "$SAMPLE/licence.mdoc" "--issuer keys/licence-issuer.pem" "$SAMPLE/holder.pem" \
    '"doc_type": "org.iso.18013.5.1.mDL", "session_transcript": "g_b2Qwcf_w", "require": [
  {"path": ["org.iso.18013.5.1", "age_over_18"], "op": "==", "value": true}]'
names='"reveal": [["subject", "OU"]], "holder_binding": true, "require": [
  {"path": ["subjectAltName", "email"], "op": "ends_with", "value": "@example.com"}]'
presentation x509 "$SAMPLE/employee.pem" "--issuer keys/employee-ca.pem" "$SAMPLE/holder.pem" "$names"
presentation x509-eddsa "$CERTIFICATES/ed25519.pem" "--issuer keys/ed25519-ca.pem" \
    "$CERTIFICATES/ed25519-holder.pem" "$names"

holder=$SAMPLE/holder.pem state=$SAMPLE/state
jwt es256 "\"aud\":\"wallet\",\"nonce\":\"$(heirloom nonce --holder-key "$holder")\"" >"$scratch/token"
presentation id-token "$scratch/token" "--issuer keys/es256.pem" "$holder" \
    '"require": [{"path": ["aud"], "op": "==", "value": "wallet"}]'
ask passkey '"reveal": [["given_name"]]'
heirloom present --credential "$SAMPLE/identity.sdjwt" --issuer keys/identity-issuer.pem --now $NOW --dry-run --json \
    --request presentations/passkey.json | jq -c '{type: "webauthn.get", challenge: .passkey_challenge}' >"$scratch/client"
printf '%032d\1%04d' 0 0 >"$scratch/data"
openssl dgst -sha256 -binary "$scratch/client" | cat "$scratch/data" - | openssl dgst -sha256 -sign "$holder" >"$scratch/signature"
printf '{"authenticatorData":"%s","clientDataJSON":"%s","signature":"%s"}' "$(base64url <"$scratch/data")" \
    "$(base64url <"$scratch/client")" "$(base64url <"$scratch/signature")" >"$scratch/assertion"
presentation passkey "$SAMPLE/identity.sdjwt" "--issuer keys/identity-issuer.pem" "$holder" \
    '"reveal": [["given_name"]]' --passkey "$scratch/assertion"

presentation root-and-list "$state/licence.mdoc" "--trust keys/root.pem --status keys/status.jwt" "$holder" '"not_revoked": true'
cat keys/{signers,es256}.pem >keys/issuers.pem
presentation hidden-key "$state/licence.mdoc" "--issuer keys/issuers.pem" "$holder" '"hide_issuer": true,
  "pseudonym": {"scope": "account", "from": ["org.iso.18013.5.1", "family_name"]}' --allow-linkable-pseudonym
presentation hidden-chain "$state/identity.sdjwt" "--trust keys/root.pem --status keys/status.jwt" "$holder" \
    '"hide_issuer": true, "not_revoked": true, "pseudonym": {"scope": "account"}'
presentation several "$state/identity.sdjwt" "--trust keys/root.pem" "$holder" \
    '"credentials": {"id": {"vct": "urn:eudi:pid:1"}, "diploma": {"reveal": [["degree"]]}},
  "same": [[["id", "family_name"], ["diploma", "surname"]]]' --credential "$state/diploma.sdjwt"
presentation passport "$SAMPLE/passport" "--issuer keys/passport-signer.pem" "$holder" '"holder_binding": false,
  "reveal": [["family_name"], ["given_names"], ["document_number"], ["sex"]]'
presentation passport-hidden "$SAMPLE/passport" "--trust keys/csca.pem" "$holder" '"format": "passport",
  "holder_binding": false, "hide_issuer": true, "reveal": [["issuing_state"]],
  "require": [{"path": ["birth_date"], "op": "<=", "value": "2008-06-01"}]'
presentation mail "$SAMPLE/mail.eml" "--issuer keys/mail-record.txt" "$holder" '"holder_binding": false,
  "reveal": [["from_domain"], ["subject"], ["to"]], "require": [{"path": ["date"], "op": ">", "value": "2020-01-01"},
  {"path": ["body"], "op": "contains", "value": "balance"}]'
exchange=(--request keys/authorization-request.json --issuer keys/licence-issuer.pem --now "$NOW")
heirloom openid4vp respond "${exchange[@]}" --credential "$SAMPLE/licence.mdoc" --holder-key "$holder" \
    --out presentations/openid4vp.response
record openid4vp check "${exchange[@]}" --json presentations/openid4vp.response

mkdir committee
cd committee
for trustee in a b c; do heirloom committee identity --out $trustee.id; done
ceremony=$(heirloom committee init --board board --threshold 2 ?.id.pub | sed -n 's/^ceremony //p')
for trustee in a b c; do heirloom committee deal --board board --ceremony "$ceremony" --identity $trustee.id --state $trustee.state; done
for trustee in a b c; do heirloom committee check --board board --identity $trustee.id; done
# Trustee a complains of dealer c without cause, so that there is an answer to store.
{ head -c -65 board/report-1 && printf '\1'; } >"$scratch/report"
{ basenc --base16 -d <<<302E020100300506032B657004220420 && tail -c 64 a.id | head -c 32; } >"$scratch/a.der"
openssl pkeyutl -sign -rawin -keyform DER -inkey "$scratch/a.der" -in "$scratch/report" |
    cat "$scratch/report" - >board/report-1
heirloom committee answer --board board --identity c.id --state c.state
for trustee in a b c; do heirloom committee finish --board board --identity $trustee.id --out $trustee.share; done
cd ..

mkdir rings
cd rings
cp "$scratch/message" message
for member in 1 2 3 4 5; do
    new_curve p256-$member P-256
    new_key ed25519-$member -algorithm Ed25519
done
for type in p256 ed25519; do
    cat "$scratch"/$type-?.pub >$type.ring
    heirloom ring sign --ring $type.ring --key "$scratch/$type-2" --message message --out $type.signature
done
new_key rsa-member -algorithm RSA -pkeyopt rsa_keygen_bits:3072
cat p256.ring ed25519.ring "$scratch/rsa-member.pub" >mixed.ring
heirloom ring sign --ring mixed.ring --key "$scratch/rsa-member" --message message --out mixed.signature
heirloom ring sign --ring ed25519.ring --key "$scratch/ed25519-2" --message message --hide-nonce \
    --out general.signature
cp "$scratch/p256-2.pub" signer.pem
heirloom ring sign --ring p256.ring --key "$scratch/p256-2" --message message \
    --opener ../committee/board/opener.pem --out openable.signature
for trustee in a c; do
    heirloom committee open --share ../committee/$trustee.share --ring p256.ring --message message \
        --out $trustee.part openable.signature
done
