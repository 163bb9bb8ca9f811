//! The circuits of version 1. Stored presentations fail under any other.

use heirloom_claims::{Claim, Condition, Path, Predicate, Value};
use heirloom_core::key::KeyMaterial;
use heirloom_core::{Algorithm, Time};
use heirloom_engine::System;

use crate::ladder::Ladder;
use crate::statement::Statement;
use crate::summary::facts;
use crate::{Format, Request, Summary};

/// Reveals one claim.
pub(crate) fn request(format: Format) -> Request {
    Request {
        nonce: "nonce".into(),
        audience: "audience".into(),
        time: Time::from_unix(1_700_000_000).unwrap(),
        format: Some(format),
        reveal: vec![path("CN")],
        require: Vec::new(),
        holder_binding: Some(false),
        doc_type: None,
        session_transcript: None,
        shows_issuer: false,
    }
}

fn path(name: &str) -> Path {
    ["subject", name].into()
}

/// The circuit's rows, the body's length and the circuit's digest.
fn line(name: &str, request: &Request, value: Value, [signed, slots]: [usize; 2]) -> String {
    let format = request.format.unwrap();
    let (label, rest) = match format {
        Format::Jwt => ("JWT", vec![128]),
        Format::SdJwt => ("SD-JWT", [vec![128, 247], vec![119; slots - 1]].concat()),
        Format::UntypedSdJwt => ("untyped SD-JWT", [vec![128, 247], vec![119; slots - 1]].concat()),
        Format::Mdoc => ("mdoc", [vec![32], vec![247; 1 + request.require.len().min(1)]].concat()),
        Format::X509 => ("X.509", vec![]),
    };
    let algorithm = name[..5].parse().unwrap();
    let key = match algorithm {
        Algorithm::Es256 => KeyMaterial::P256 { x: [0; 32], y: [0; 32] },
        Algorithm::EdDsa => KeyMaterial::Ed25519([0; 32]),
        _ => KeyMaterial::Rsa { modulus: vec![255; 256], exponent: 65537 },
    };
    let (sizes, claims) = ([vec![signed], rest].concat(), vec![Claim::new(path("CN"), value)]);
    let summary = Summary::new(format, &sizes, claims, facts(request)).unwrap();
    let statement = Statement::new(&key, algorithm, Some(48), request.clone(), summary).unwrap();
    let system = System::new(&statement).unwrap();
    let (report, bytes) = (system.report(), system.proof_len());
    let (rows, digest) = (report.rows(), hex::encode(report.digest()));
    format!("{label} {sizes:?} {name}: rows={rows} bytes={bytes} {digest}")
}

/// Tests a claim once with each predicate.
fn every_test(operands: &[Value]) -> Vec<Condition> {
    use Predicate::*;
    let mut tests = vec![EndsWith("e".into()), AtMost("2008-06-01".into())];
    tests.push(Above("2008-06-01T00:00:00Z".into()));
    for operand in operands {
        tests.extend([Equal, NotEqual, Contains].map(|test| test(operand.clone())));
        tests.push(In(vec![operand.clone(); 2]));
        if operand.as_i64().is_some() {
            tests.extend([Below, AtMost, Above, AtLeast].map(|test| test(operand.clone())));
        }
    }
    tests.into_iter().map(|test| Condition::new(path("O"), test)).collect()
}

#[test]
fn no_circuit_has_changed() {
    let scalars: [Value; 3] = ["text".into(), true.into(), (-7).into()];
    let mut built = Vec::new();
    for format in Format::ALL {
        let plain = request(format);
        let bound = Request { holder_binding: Some(true), ..plain.clone() };
        let operands = if format == Format::X509 { &scalars[..1] } else { &scalars };
        let tests = Request { require: every_test(operands), ..plain.clone() };
        built.push(line("ES256, every test", &tests, "Köln".into(), [1015, 6]));
        built.push(line("PS384, bound", &bound, "Köln".into(), [1015, 2]));
        built.push(line("EdDSA, bound", &bound, "Köln".into(), [1015, 2]));
        if format != Format::X509 {
            let list = Value::Array(vec![1.into(), Value::Null]);
            let nested = Value::Object([("list".to_owned(), list)].into());
            let indexed = Condition::new(path("O").index(1), Predicate::Equal(2.into()));
            let require = Vec::from_iter((format != Format::Mdoc).then_some(indexed));
            built.push(line(
                "ES256, nested",
                &Request { require, ..plain.clone() },
                nested,
                [1015, 7],
            ));
        }
        for &signed in Ladder::SIGNED.0.iter().step_by(2) {
            built.push(line("ES256", &plain, "Köln".into(), [signed, 2]));
        }
    }
    let pinned = include_str!("circuits-v1.txt");
    let changed =
        Vec::from_iter(built.iter().filter(|&line| !pinned.lines().any(|own| own == line)));
    assert!(changed.is_empty(), "move the old form of what changed into this crate: {changed:#?}");
    assert_eq!(built.len(), pinned.lines().count());
}
