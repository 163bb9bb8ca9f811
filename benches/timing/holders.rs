//! Holders whose presentations show the same, and whose credentials differ as much as they can.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use heirloom::Algorithm::{EdDsa, Es256, Rs256};
use heirloom::{
    Algorithm, Credential, Predicate, PresentOptions, PrivateKey, PublicKey, Request, Trust,
};
use heirloom_core::key::EcCurve;
use serde_json::json;

use crate::issuer::{HOLDER, ISO, Issuer};
use crate::signer::Signer;
use crate::{Pair, Work};

pub(crate) const PAIRS: [Pair; 11] = [
    ("control: one holder twice", twins),
    ("JWT: shortest, and filling its class", lengths),
    ("JWT: the claim before one long string, and after nested arrays", values),
    ("JWT: the first of 12 alternatives, and the last", alternatives),
    ("SD-JWT: one claim, and 24 with a portrait", || documents(Issuer::sd_jwt, 24, &["born"])),
    ("mdoc: one element, and 44 with a portrait", || documents(Issuer::mdoc, 44, &[ISO, "born"])),
    ("status list: the first entry, and the last", indices),
    ("hidden issuer: the first of 1,000 P-256 keys, and the last", || issuers(Es256, 1000)),
    ("hidden issuer: the same of 1,000 Ed25519 keys", || issuers(EdDsa, 1000)),
    ("hidden issuer: the same of 100 RSA keys", || issuers(Rs256, 100)),
    (
        "hidden issuer: a signature that 10 brainpool keys could have made, and one too large",
        curves,
    ),
];
const BORN: &str = "1990-01-31";

fn request(path: &[&str]) -> Request {
    let path = path.iter().copied().fold([].into(), heirloom::ClaimPath::key);
    Request::untimed("nonce", "https://shop.example")
        .with_capacity(2048)
        .require(path, Predicate::AtMost("2008-06-01".into()))
}

fn present(credentials: [Vec<u8>; 2], trust: impl Into<Trust>, request: Request) -> [Work; 2] {
    let trust = trust.into();
    credentials.map(|bytes| -> Work {
        let (trust, request) = (trust.clone(), request.clone());
        Box::new(move || {
            let (credential, key) =
                (Credential::parse(&bytes).unwrap(), PrivateKey::parse(HOLDER).unwrap());
            let shown = heirloom::present_with(
                &credential,
                &trust,
                &request,
                &[&key],
                &PresentOptions::new(),
            );
            shown.unwrap().to_bytes()
        })
    })
}

pub(crate) fn twins() -> [Work; 2] {
    let issuer = Issuer::new(Es256);
    let token = issuer.jwt(json!({"born": BORN}));
    present([token.clone(), token], &issuer.key(), request(&["born"]))
}

fn lengths() -> [Work; 2] {
    let issuer = Issuer::new(Es256);
    let tokens = [json!({"born": BORN}), json!({"born": BORN, "more": noise(1300)})];
    present(tokens.map(|own| issuer.jwt(own)), &issuer.key(), request(&["born"]))
}

/// Members are in the order of their names.
fn values() -> [Work; 2] {
    let issuer = Issuer::new(Es256);
    let nested = vec![json!([[{"\"": [-1]}], null]); 59];
    let tokens = [
        json!({"born": "0001-01-01", "z": "@".repeat(1300)}),
        json!({"a": nested, "born": "1999-12-31"}),
    ];
    present(tokens.map(|own| issuer.jwt(own)), &issuer.key(), request(&["born"]))
}

fn alternatives() -> [Work; 2] {
    let (issuer, names) = (Issuer::new(Es256), Vec::from_iter(('a'..='l').map(String::from)));
    let any = names.iter().map(|name| json!({"path": [name], "op": "==", "value": "yes"}));
    let any = Vec::from_iter(any);
    let request =
        json!({"nonce": "nonce", "audience": "https://shop.example", "require": [{"any": any}]});
    let mut full = json!({"l": "yes", "z": noise(1000)});
    names[..11].iter().for_each(|name| full[name] = noise(20).into());
    let tokens = [json!({"a": "yes"}), full];
    present(
        tokens.map(|own| issuer.jwt(own)),
        &issuer.key(),
        heirloom::parse_request(request.to_string().as_bytes()).unwrap(),
    )
}

type Issue = fn(&Issuer, &[(String, String)]) -> Vec<u8>;

fn documents(issue: Issue, count: usize, path: &[&str]) -> [Work; 2] {
    let issuer = Issuer::new(Es256);
    let mut claims =
        Vec::from_iter((2..count).map(|number| (format!("claim {number}"), noise(40))));
    claims.extend([("portrait".into(), noise(20_000)), ("born".into(), BORN.into())]);
    present(
        [&claims[count - 1..], &claims].map(|own| issue(&issuer, own)),
        &issuer.key(),
        request(path),
    )
}

fn indices() -> [Work; 2] {
    let (issuer, uri) = (Issuer::new(Es256), "https://issuer.example/status");
    let trust = Trust::from(&issuer.key()).with_status(issuer.status_list(uri).as_bytes()).unwrap();
    let token = |index| {
        issuer.jwt(json!({"born": BORN, "status": {"status_list": {"idx": index, "uri": uri}}}))
    };
    present([0, (1 << 20) - 1].map(token), trust, request(&["born"]).require_not_revoked())
}

/// The last one's token is also the longer.
fn issuers(algorithm: Algorithm, count: u16) -> [Work; 2] {
    let stranger = |number: u16| match algorithm {
        Rs256 => PublicKey::from_rsa(&[&[0x80 + number as u8; 255][..], &[1]].concat(), &[1, 0, 1])
            .unwrap(),
        _ => Issuer::new(algorithm).key(),
    };
    let ends = [(); 2].map(|()| Issuer::new(algorithm));
    let keys = Vec::from_iter(
        [ends[0].key()].into_iter().chain((2..count).map(stranger)).chain([ends[1].key()]),
    );
    present(
        [0, 1].map(|end| ends[end].jwt(json!({"born": BORN, "more": noise(1300 * end)}))),
        &keys[..],
        request(&["born"]).with_hidden_issuer(),
    )
}

fn curves() -> [Work; 2] {
    let issuer = Issuer::new(Es256);
    let token = |is_large: bool| {
        let mut tokens =
            std::iter::repeat_with(|| issuer.jwt(json!({"born": BORN, "jti": noise(8)})));
        let top = |token: &[u8]| {
            let signature = URL_SAFE_NO_PAD.decode(&token[token.len() - 86..]).unwrap();
            signature[0].max(signature[32])
        };
        tokens.find(|own| top(own) != 0xa9 && (top(own) > 0xa9) == is_large).unwrap()
    };
    let other = |secret: u8| Signer::Ec(EcCurve::BrainpoolP256, secret.into()).jwk();
    let others = (1..=10).map(|secret| PublicKey::parse(other(secret).as_bytes()).unwrap());
    let keys = Vec::from_iter(others.chain([issuer.key(), Issuer::new(Es256).key()]));
    present([false, true].map(token), &keys[..], request(&["born"]).with_hidden_issuer())
}

fn noise(length: usize) -> String {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).unwrap();
    bytes.iter().map(|own| char::from(b'#' + own % 57)).collect()
}
