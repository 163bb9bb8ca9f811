use heirloom_core::key::KeyMaterial;
use std::cell::RefCell;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use heirloom_core::ErrorKind::*;
use heirloom_core::testing::{RSA, assert_fails, ed25519_pair, p256_pair, rsa_public, saved_forms};
use heirloom_core::{Nonces, PrivateKey, Signature, Signer};
use p256::ecdsa::signature::Signer as _;
use p256::elliptic_curve::group::GroupEncoding;
use p256::pkcs8::{EncodePublicKey, LineEnding};

use super::*;

const CURVES: [RingKeyType; 2] = [RingKeyType::P256, RingKeyType::Ed25519];

fn member(key_type: RingKeyType, seed: u8) -> PrivateKey {
    let (public, secret) = match key_type {
        RingKeyType::P256 => (p256_pair(seed.into()).1, p256_pair(seed.into()).0.to_bytes().into()),
        _ => (ed25519_pair(seed).1, [seed; 32]),
    };
    PrivateKey::from_halves(public, &secret).unwrap()
}

fn keys(key_type: RingKeyType) -> [PublicKey; 3] {
    [0, 1, 2].map(|seed| member(key_type, seed).public_key().clone())
}

pub(crate) fn ssh_line(fields: &[&[u8]]) -> String {
    let framed =
        fields.iter().flat_map(|field| [&(field.len() as u32).to_be_bytes(), *field].concat());
    format!("{} {}", str::from_utf8(fields[0]).unwrap(), STANDARD.encode(Vec::from_iter(framed)))
}

/// A key as an OpenSSH line, as PEM and as a JWK.
fn forms(key: &PublicKey) -> [String; 3] {
    let url = |bytes| URL_SAFE_NO_PAD.encode(bytes);
    match key.material() {
        KeyMaterial::P256 { x, y } => {
            let point = [&[4][..], x, y].concat();
            let key = p256::PublicKey::from_sec1_bytes(&point).unwrap();
            [
                ssh_line(&[b"ecdsa-sha2-nistp256", b"nistp256", &point]),
                key.to_public_key_pem(LineEnding::LF).unwrap(),
                format!(r#"{{"kty":"EC","crv":"P-256","x":"{}","y":"{}"}}"#, url(x), url(y)),
            ]
        }
        KeyMaterial::Ec { .. } => unreachable!(),
        KeyMaterial::Ed25519(x) => [
            ssh_line(&[b"ssh-ed25519", x]),
            format!(
                "-----BEGIN PUBLIC KEY-----\nMCowBQYDK2VwAyEA{}\n-----END PUBLIC KEY-----\n",
                STANDARD.encode(x)
            ),
            format!(r#"{{"kty":"OKP","crv":"Ed25519","x":"{}"}}"#, url(x)),
        ],
        KeyMaterial::Rsa { modulus, .. } => {
            let line = ssh_line(&[b"ssh-rsa", &[1, 0, 1], &[&[0], &modulus[..]].concat()]);
            [line, String::new(), String::new()]
        }
    }
}

/// [`saved_forms`] but the one whose lines end in a lone carriage return.
fn saved_with_line_feeds(text: &str) -> impl Iterator<Item = Vec<u8>> {
    saved_forms(text).into_iter().filter(|bytes| bytes.contains(&b'\n') || !bytes.contains(&b'\r'))
}

#[test]
fn every_form_and_order_of_a_list_is_the_same_ring() {
    for key_type in CURVES {
        let expected = Ring::new(&keys(key_type)).unwrap();
        let [[a, a_pem, a_jwk], [b, b_pem, b_jwk], [c, c_pem, c_jwk]] =
            keys(key_type).each_ref().map(forms);
        let outsider = forms(member(key_type, 9).public_key());
        let encrypting = outsider[2].replace('{', r#"{"use":"enc","#);
        let outsider = &outsider[0];
        for text in [
            format!("{a}\n{b} comment\n\n#{outsider}\n{c}\n{a} again"),
            format!("no-pty,command=\"echo {outsider}\" {c}\n{}\n{a} é", b.replace(' ', "\t")),
            format!("b@example.org namespaces=\"git\" {b}\n[host]:22 {a}\n*@example.org {c}\n"),
            format!("first key\n{c_pem}second key\n{}{a_pem}{c_pem}end", b_pem.trim()),
            format!("{a_pem}{b}\n{c_pem}{c}\n"),
            format!("{{\"keys\": [\n{b_jwk},\n{encrypting},\n{a_jwk},\n{c_jwk}]}}"),
            format!("[{a_jwk}, {b_jwk}, {c_jwk}]"),
            format!("{a_jwk}\n{b_jwk}\n{c_jwk}\n"),
        ] {
            for bytes in saved_with_line_feeds(&text) {
                Ring::check_size(&bytes[..]).unwrap();
                let ring = Ring::parse(&bytes).unwrap_or_else(|error| panic!("{error}\n{text}"));
                assert_eq!((ring.key_count(), ring.fingerprint()), (3, expected.fingerprint()));
            }
        }
    }
}

#[test]
fn a_file_of_several_types_is_one_ring_unless_a_type_is_selected() {
    let [p256, ed25519] = CURVES.map(keys);
    let all = [&p256[..2], &ed25519, &ed25519[..1], &[rsa_public(&RSA)]].concat();
    let p521 = r#"{"kty":"EC","crv":"P-521"}"#;
    let file = all.iter().map(|key| format!("{}\n", forms(key)[0])).collect::<String>() + p521;
    assert_fails(Ring::parse(file.as_bytes()), InvalidOptions, "cannot be members (1 P-521)");
    assert_fails(Ring::parse(p521.as_bytes()), Unsupported, "(1 P-521)");
    let whole = Ring::parse(file.replace(p521, "").as_bytes()).unwrap();
    assert_eq!((whole.key_type(), whole.key_count()), (RingKeyType::Mixed, 6));
    let reversed = Vec::from_iter(all.iter().rev().cloned());
    for (key_type, keys) in [
        (RingKeyType::P256, &p256[..2]),
        (RingKeyType::Ed25519, &ed25519),
        (RingKeyType::Rsa, &all[6..]),
        (RingKeyType::Mixed, &reversed),
    ] {
        let ring = Ring::parse_only(file.as_bytes(), key_type).unwrap();
        assert_eq!(ring.fingerprint(), Ring::new(keys).unwrap().fingerprint());
    }
    let revoked = format!("{}@revoked * {}", file.replace(p521, ""), forms(&all[6])[0]);
    assert_eq!(Ring::parse(revoked.as_bytes()).unwrap().key_count(), 5);
    let lone = Ring::parse_only(forms(&p256[0])[0].as_bytes(), RingKeyType::Ed25519);
    assert_fails(lone, InvalidOptions, "no Ed25519 keys, only 1 P-256");
}

#[test]
fn no_entry_is_dropped_in_silence() {
    let [[a, a_pem, _], [b, b_pem, _], _] = keys(RingKeyType::Ed25519).each_ref().map(forms);
    let point = |first: u8| ssh_line(&[b"ssh-ed25519", &[&[first][..], &[0; 31]].concat()]);
    for (text, kind, words) in [
        (format!("{a}\n\n{}", &b[..60]), Unreadable, "line 3: the key is damaged"),
        (format!("{a}\r\n{}", &b[4..]), Unreadable, "line 2: a key is cut"),
        (format!("{a}\nNot Found\n{b}"), Unreadable, "line 2: no key found"),
        (format!("{a} first{b} second"), Unreadable, "line 1: there are two keys"),
        (format!("{}{b_pem}", &a_pem[..88]), Unreadable, "line 1: the key is damaged"),
        (format!("{a_pem}{}", &b_pem[3..]), Unreadable, "line 6"),
        (format!("{a}\n{}", point(1)), Unsupported, "line 2: the Ed25519 key is the identity"),
        (format!("{a}\n{}", point(0)), Unsupported, "line 2: the Ed25519 key lies outside"),
        ("{\"keys\": [".to_owned(), Unreadable, "not valid JSON"),
        ("{\"keys\": []}".to_owned(), Unreadable, "no signing keys"),
        ("# nobody\n".to_owned(), Unreadable, "no signing keys"),
    ] {
        assert_fails(Ring::parse(text.as_bytes()), kind, words);
    }
}

#[test]
fn a_comment_cannot_add_a_member() {
    for key_type in CURVES {
        let [[a, ..], [b, ..], [hidden, pem, _]] = keys(key_type).each_ref().map(forms);
        let pem = pem.replace('\n', "");
        for line in
            [format!("{b} {pem}"), format!("command=\"{pem}\" {b}"), format!("{b}\n# {pem}")]
        {
            assert_eq!(Ring::parse(format!("{a}\n{line}\n").as_bytes()).unwrap().key_count(), 2);
        }
        for (line, words) in [
            (format!("subject=CN={pem}"), "line 2: no key found"),
            (format!("name {b}\n{pem}"), "line 2: among PEM blocks"),
            (format!("{b}\r{hidden}"), "line 2: there is a carriage return"),
            (format!("#\r{hidden}"), "line 2: there is a carriage return"),
        ] {
            for end in ["\n", "\r\n"] {
                let text = format!("{a}{end}{line}{end}");
                assert_fails(Ring::parse(text.as_bytes()), Unreadable, words);
            }
        }
        for alone in [format!("{b}\r{hidden}\n"), format!("{b}\r{hidden}")] {
            assert_fails(Ring::parse(alone.as_bytes()), Unreadable, "line 1: there is a carriage");
        }
    }
}

#[test]
fn only_a_whole_block_of_curve_parameters_is_passed_over() {
    let [[a, ..], [b, ..], [_, c_pem, _]] = keys(RingKeyType::P256).each_ref().map(forms);
    let start = format!("{a}\n-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n");
    let end = "-----END EC PARAMETERS-----\n";
    for bytes in saved_with_line_feeds(&format!("{start}{end}{b}\n{c_pem}")) {
        assert_eq!(Ring::parse(&bytes).unwrap().key_count(), 3);
    }
    for rest in [
        format!("{b}\n"),
        format!("@revoked * {a}\n{c_pem}"),
        format!("{b}\n{end}"),
        "-----END PUBLIC KEY-----\n".to_owned(),
    ] {
        let text = format!("{start}{rest}");
        assert_fails(Ring::parse(text.as_bytes()), Unreadable, "line 2: the ");
    }
}

#[test]
fn a_file_that_runs_on_without_a_key_is_refused() {
    let (options, nested) = (RingFileOptions::new(), b"{\"keys\": [[".chain(std::io::repeat(b'[')));
    assert_fails(Ring::read(nested, &options), OverLimit, "16 MiB without a key");
    for byte in *b"\0 \n#a" {
        assert_fails(
            Ring::read(std::io::repeat(byte), &options),
            OverLimit,
            "16 MiB without a key",
        );
    }
}

#[test]
fn entries_that_do_not_count_are_left_out_and_a_failure_says_so() {
    for key_type in CURVES {
        let [[a, ..], [b, ..], [c, ..]] = keys(key_type).each_ref().map(forms);
        let (whole, options) = (Ring::new(&keys(key_type)).unwrap(), RingOptions::new());
        let signature = whole.sign(&member(key_type, 2), b"m", &options).unwrap();
        for (entry, words) in [
            (format!("c valid-before=\"20200101\" {c}"), "line 3: it expired"),
            (format!("c valid-after=\"29990101\" {c}"), "line 3: it is not valid before"),
            (format!("expiry-time=\"20200101\" {c}"), "line 3: it expired"),
            (format!("c cert-authority {c}"), "line 3: it is a cert-authority"),
            (format!("@revoked * {c}\n{c}"), "line 3: it is revoked"),
        ] {
            let ring = Ring::parse(format!("{a}\n{b}\n{entry}").as_bytes()).unwrap();
            assert_eq!(ring.key_count(), 2);
            assert!(ring.left_out().unwrap().to_string().contains(words));
            assert_fails(ring.verify(b"m", &signature, &options), ProofRejected, words);
            assert_fails(ring.sign(&member(key_type, 2), b"m", &options), InvalidOptions, words);
        }
        let lapsed = format!("c valid-before=\"20200101\" {c}");
        let then = RingFileOptions::new().now("2019-06-01T00:00:00Z".parse::<Time>().unwrap());
        let archive = Ring::read(format!("{a}\n{b}\n{lapsed}").as_bytes(), &then).unwrap();
        archive.verify(b"m", &signature, &options).unwrap();
        assert_fails(
            Ring::new(&[PublicKey::parse(lapsed.as_bytes()).unwrap()]),
            SignatureRejected,
            "expired",
        );
    }
}

#[test]
fn a_ring_that_has_outlived_an_entry_must_be_read_again() {
    let line = format!("c valid-before=\"29990101Z\" {}", forms(&keys(RingKeyType::P256)[0])[0]);
    let (mut ring, signer) = (Ring::parse(line.as_bytes()).unwrap(), member(RingKeyType::P256, 0));
    let signature = ring.sign(&signer, b"m", &RingOptions::new()).unwrap();
    assert_eq!(ring.next_change.replace(0), Some(32_472_144_001));
    assert_fails(
        ring.verify(b"m", &signature, &RingOptions::new()),
        InvalidOptions,
        "read it again",
    );
}

#[test]
fn one_line_can_hold_any_number_of_blocks() {
    let blocks = keys(RingKeyType::Ed25519).map(|key| forms(&key)[1].replace('\n', " "));
    assert_eq!(Ring::parse(blocks.concat().repeat(30_000).as_bytes()).unwrap().key_count(), 3);
}

#[test]
fn a_change_to_any_byte_of_the_header_is_a_rejection() {
    let opener = RingOptions::new().opener(p256_pair(9).1);
    for (key_type, options, header) in
        [(RingKeyType::P256, opener, 76), (RingKeyType::Ed25519, RingOptions::new(), 44)]
    {
        let ring = Ring::new(&keys(key_type)).unwrap();
        let bytes = ring.sign(&member(key_type, 1), b"m", &options).unwrap().to_bytes();
        let verify = |bytes: &[u8]| ring.verify(b"m", &RingSignature::from_bytes(bytes)?, &options);
        verify(&bytes).unwrap();
        for (index, change) in (0..=header).flat_map(|index| [1, 3, 7].map(|bits| (index, bits))) {
            let mut altered = bytes.clone();
            altered[index] ^= change;
            assert!(verify(&altered).unwrap_err().is_rejection(), "{index}");
            assert!(verify(&bytes[..index]).unwrap_err().is_rejection(), "{index}");
        }
    }
    let longest = |bits: usize| 76 + crate::protocol::ecdsa::RingSignature::encoded_len(1 << bits);
    assert!((1..=20).all(|n| longest(n) < (360 * n + 292).min(RingSignature::MAX_BYTES)));
}

#[test]
fn only_a_signature_for_an_opener_has_a_ciphertext_and_it_names_the_signer() {
    let (ring, signer) =
        (Ring::new(&keys(RingKeyType::P256)).unwrap(), member(RingKeyType::P256, 2));
    let (secret, public) = p256_pair(9);
    let (plain, openable) = (RingOptions::new(), RingOptions::new().opener(public));
    let [anonymous, signature] = [&plain, &openable].map(|o| ring.sign(&signer, b"m", o).unwrap());
    assert_eq!(ring.verify(b"m", &anonymous, &plain).unwrap().ciphertext(), None);
    assert_fails(ring.verify(b"m", &anonymous, &openable), ProofRejected, "has no opener");
    assert_fails(ring.verify(b"m", &signature, &plain), ProofRejected, "has an opener");

    let ciphertext = ring.verify(b"m", &signature, &openable).unwrap().ciphertext().unwrap();
    let [first, second] = [&ciphertext[..33], &ciphertext[33..]]
        .map(|half| p256::PublicKey::from_sec1_bytes(half).unwrap().to_projective());
    let named = second - first * **secret.as_nonzero_scalar();
    assert_eq!(&PublicKey::from_p256(&named.to_bytes()).unwrap(), signer.public_key());

    let ring = Ring::new(&keys(RingKeyType::Ed25519)).unwrap();
    let refused = ring.sign(&member(RingKeyType::Ed25519, 0), b"m", &openable);
    assert_fails(refused, InvalidOptions, "for a P-256 ring");
}

/// An external signer that remembers what it was asked to sign.
struct Device<F> {
    key: PublicKey,
    sign: F,
    asked: RefCell<Vec<u8>>,
}

impl<F: Fn(&[u8]) -> Signature> Device<F> {
    fn new(key: &PublicKey, sign: F) -> Self {
        Self { key: key.clone(), sign, asked: RefCell::default() }
    }
}

impl<F: Fn(&[u8]) -> Signature> Signer for Device<F> {
    fn public_key(&self) -> &PublicKey {
        &self.key
    }

    fn sign(&self, message: &[u8]) -> Result<Signature, Error> {
        self.asked.replace(message.to_vec());
        Ok((self.sign)(message))
    }

    /// Whether or not that is true.
    fn nonces(&self) -> Nonces {
        Nonces::Random
    }
}

/// The signature of RFC 6979 or RFC 8032.
fn standard(key_type: RingKeyType, seed: u8, message: &[u8]) -> [u8; 64] {
    if key_type == RingKeyType::Ed25519 {
        return ed25519_pair(seed).0.sign(message).to_bytes();
    }
    let signature: p256::ecdsa::Signature = p256_pair(seed.into()).0.sign(message);
    signature.to_bytes().into()
}

#[test]
fn someone_with_every_key_names_a_deterministic_signer_but_not_one_in_process() {
    for key_type in CURVES {
        let (ring, ours) = (Ring::new(&keys(key_type)).unwrap(), member(key_type, 1));
        // The signed bytes are public. Each suspect signs them again, in the standard way and in
        // ours, and is named if the nonce turns up in the ring signature.
        let named = |sign: &dyn Fn(&[u8]) -> Signature| {
            let device = Device::new(ours.public_key(), sign);
            let published = ring.sign(&device, b"m", &RingOptions::new()).unwrap().to_bytes();
            let asked = device.asked.take();
            let is_named = |&seed: &u8| {
                let again = *member(key_type, seed).sign(&asked).unwrap().as_ed25519().unwrap();
                let shows = |nonce: &[u8]| published.windows(32).any(|window| window == nonce);
                shows(&standard(key_type, seed, &asked)[..32]) || shows(&again[..32])
            };
            (0..3).filter(is_named).collect::<Vec<_>>()
        };
        assert_eq!(named(&|bytes| Signature::from_bytes(&standard(key_type, 1, bytes))), [1]);
        assert_eq!(named(&|bytes| ours.sign(bytes).unwrap()), [0; 0]);
        assert_eq!(ours.nonces(), Nonces::Random);
    }
}

#[test]
fn an_external_signer_is_checked_and_an_outsider_is_never_asked() {
    for key_type in CURVES {
        let (keys, options) = (keys(key_type), RingOptions::new());
        let ring = Ring::new(&keys[..2]).unwrap();
        let by_outsider = |bytes: &[u8]| Signature::from_bytes(&standard(key_type, 2, bytes));
        let (impostor, outsider) =
            (Device::new(&keys[0], by_outsider), Device::new(&keys[2], by_outsider));
        assert_fails(ring.sign(&impostor, b"m", &options), SignatureRejected, "does not verify");
        assert!(impostor.asked.take().starts_with(b"heirloom ring signature v1\0"));
        assert_fails(ring.sign(&outsider, b"m", &options), InvalidOptions, "not in the ring");
        assert!(outsider.asked.take().is_empty());
        let garbled = Device::new(&keys[0], |_| Signature::from_bytes(b"error"));
        assert_fails(ring.sign(&garbled, b"m", &options), SignatureRejected, "does not verify");
    }
}
