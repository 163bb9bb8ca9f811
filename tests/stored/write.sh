#!/usr/bin/env bash
# Writes a sample of each kind of file into a new folder, with the `heirloom` on the path.
# Run it once for each new format or circuit version. Earlier folders never change.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir "${1:?usage: write.sh NEW_FOLDER}"
cd "$1"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

ALGORITHMS=(rs256 rs384 rs512 ps256 ps384 ps512 es256 eddsa)
SAMPLE=$root/examples/sample
CERTIFICATES=$root/tests/e2e/certificates

new_key() { # NAME OPENSSL_OPTION...
    openssl genpkey -quiet "${@:2}" -out "$scratch/$1"
    openssl pkey -in "$scratch/$1" -pubout -out "$scratch/$1.pub"
}
new_p256() { new_key "$1" -algorithm EC -pkeyopt ec_paramgen_curve:P-256; }
base64url() { basenc --base64url -w0 | tr -d =; }

sign() { # ALGORITHM FILE: prints the signature as JWS has it.
    local key=$scratch/$1 hash=-sha${1:2}
    case $1 in
    rs*) openssl dgst "$hash" -sign "$key" "$2" ;;
    ps*) openssl dgst "$hash" -sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:digest -sign "$key" "$2" ;;
    eddsa) openssl pkeyutl -sign -rawin -inkey "$key" -in "$2" ;;
    es256) openssl dgst "$hash" -sign "$key" "$2" | openssl asn1parse -inform DER |
        awk -F: '/INTEGER/ { printf "%64s", $NF }' | tr ' ' 0 | basenc --base16 -d ;;
    esac
}

mkdir keys
for algorithm in "${ALGORITHMS[@]}"; do
    case $algorithm in
    es256) new_p256 es256 ;;
    eddsa) new_key eddsa -algorithm Ed25519 ;;
    rs384) new_key rs384 -algorithm RSA -pkeyopt rsa_keygen_bits:3072 -pkeyopt rsa_keygen_pubexp:3 ;;
    *) new_key "$algorithm" -algorithm RSA -pkeyopt rsa_keygen_bits:2048 ;;
    esac
    cp "$scratch/$algorithm.pub" "keys/$algorithm.pem"
done

mkdir proofs
printf 'stored sample' >"$scratch/message"
proof() { # ALGORITHM BACKEND METHOD HASH_ENCODING
    local name=proofs/$1-$2-$3-$4 parameters=()
    local shape=(--key "keys/$1.pem" --alg "$1" --backend "$2" --method "$3" --hash-encoding "$4"
        --capacity 16 --reveal 0..6)
    if [[ $2 != dorian ]]; then
        parameters=(--params "$scratch/parameters")
        heirloom setup "${shape[@]}" --out "$scratch/parameters"
        cp "$scratch/parameters/verifying.key" "$name.key"
    fi
    sign "$1" "$scratch/message" >"$scratch/signature"
    heirloom prove "${shape[@]}" "${parameters[@]}" --context 'nonce 7' \
        --message "$scratch/message" --signature "$scratch/signature" --out "$name.proof"
    rm -rf "$scratch/parameters"
}
for algorithm in "${ALGORITHMS[@]}"; do
    method=$([[ $algorithm == e* ]] && echo sidecar || echo direct)
    proof "$algorithm" dorian direct bits
    proof "$algorithm" mirage "$method" lookup
    proof "$algorithm" groth16 "$method" bits
done
for algorithm in es256 eddsa; do
    proof "$algorithm" dorian sidecar bits
    proof "$algorithm" mirage direct lookup
done
proof es256 dorian direct lookup
proof rs256 mirage direct bits

mkdir presentations
presentation() { # NAME CREDENTIAL ISSUER HOLDER_KEY REQUEST_MEMBERS
    local name=presentations/$1
    cp "$3" "$name.pem"
    printf '{"nonce": "nonce 7", "audience": "https://shop.example", "time": "2026-06-01T00:00:00Z",\n%s}\n' \
        "$5" >"$name.json"
    heirloom present --credential "$2" --issuer "$3" --holder-key "$4" --request "$name.json" \
        --out "$name.presentation" --now 2026-06-01T00:00:00Z
    heirloom check --issuer "$3" --request "$name.json" --now 2026-06-01T00:00:00Z --json \
        "$name.presentation" >"$name.claims"
}
jwt() { # ALGORITHM HOLDER_KEY: prints a token.
    local jwk name=${1^^}
    public() { openssl pkey -in "$1" -pubout -outform DER | tail -c "$2" | head -c 32 | base64url; }
    jwk='"kty":"EC","crv":"P-256","x":"'$(public "$2" 64)'","y":"'$(public "$2" 32)'"'
    [[ $1 != eddsa ]] || name=EdDSA jwk='"kty":"OKP","crv":"Ed25519","x":"'$(public "$2" 32)'"'
    printf '%s.%s' "$(printf '{"alg":"%s"}' "$name" | base64url)" "$(printf '%s' \
        '{"exp":4102444800,"city":"K\u00f6ln","age":41,"born":"1984-02-29","mail":"a@example.com",' \
        '"roles":["staff",7],"extra":{"b":1.5,"a":null},"cnf":{"jwk":{'"$jwk"'}}}' | base64url)" >"$scratch/signed"
    printf '%s.%s' "$(cat "$scratch/signed")" "$(sign "$1" "$scratch/signed" | base64url)"
}
for algorithm in "${ALGORITHMS[@]}"; do
    holder=$SAMPLE/holder.pem members='"reveal": [["city"]], "holder_binding": false'
    case $algorithm in
    eddsa) holder=$CERTIFICATES/ed25519-holder.pem members='"reveal": [["city"]]' ;;
    rs256) members='"reveal": [["city"]]' ;;
    es256) members='"format": "jwt", "reveal": [["extra"], ["roles", 1]], "require": [
  {"path": ["extra", "a"], "op": "==", "value": null},
  {"path": ["city"], "op": "!=", "value": "\"\\\n\u202e\ud83d\ude00"},
  {"path": ["age"], "op": ">", "value": -1},
  {"path": ["age"], "op": "<", "value": 65},
  {"path": ["age"], "op": ">=", "value": 18},
  {"path": ["born"], "op": "<=", "value": "2008-06-01"},
  {"path": ["city"], "op": "in", "value": ["Bonn", "Köln"]},
  {"path": ["mail"], "op": "ends_with", "value": "@example.com"},
  {"path": ["roles"], "op": "contains", "value": "staff"}]' ;;
    esac
    jwt "$algorithm" "$holder" >"$scratch/token"
    presentation "jwt-$algorithm" "$scratch/token" "keys/$algorithm.pem" "$holder" "$members"
done
# The tilde makes it an SD-JWT.
{ jwt es256 "$SAMPLE/holder.pem" && printf '~'; } >"$scratch/token"
presentation sd-jwt-untyped "$scratch/token" keys/es256.pem "$SAMPLE/holder.pem" \
    '"format": "untyped-sd-jwt", "reveal": [["city"]]'
presentation sd-jwt "$SAMPLE/identity.sdjwt" "$SAMPLE/identity-issuer.pem" "$SAMPLE/holder.pem" \
    '"reveal": [["address", "country"]], "holder_binding": true, "require": [
  {"path": ["birthdate"], "op": "<=", "value": "2008-06-01"},
  {"path": ["nationalities"], "op": "contains", "value": "DE"}]'
presentation mdoc "$SAMPLE/licence.mdoc" "$SAMPLE/licence-issuer.pem" "$SAMPLE/holder.pem" \
    '"reveal": [["org.iso.18013.5.1", "driving_privileges"]], "holder_binding": true, "require": [
  {"path": ["org.iso.18013.5.1", "birth_date"], "op": "<=", "value": "2008-06-01"}]'
presentation mdoc-transcript "$SAMPLE/licence.mdoc" "$SAMPLE/licence-issuer.pem" "$SAMPLE/holder.pem" \
    '"doc_type": "org.iso.18013.5.1.mDL", "session_transcript": "g_b2Qwcf_w", "require": [
  {"path": ["org.iso.18013.5.1", "age_over_18"], "op": "==", "value": true}]'
names='"reveal": [["subject", "OU"]], "holder_binding": true, "require": [
  {"path": ["subjectAltName", "email"], "op": "ends_with", "value": "@example.com"}]'
presentation x509 "$SAMPLE/employee.pem" "$SAMPLE/employee-ca.pem" "$SAMPLE/holder.pem" "$names"
presentation x509-eddsa "$CERTIFICATES/ed25519.pem" "$CERTIFICATES/ed25519-ca.pem" \
    "$CERTIFICATES/ed25519-holder.pem" "$names"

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
    new_p256 p256-$member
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
