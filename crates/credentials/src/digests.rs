//! The circuits of version 1. Stored presentations fail under any other.

use heirloom_circuits::HashFunction::Sha384;
use heirloom_circuits::rsa::RsaPadding::Pss;

use crate::limits::Ladder;
use crate::suite::{OnT256, OnT25519, Suite};
use crate::system::Engine;
use crate::testing::{issuer, request, taking};
use crate::*;

/// The circuit's rows, the body's length and the circuit's digest.
fn line<S: Suite>(name: &str, issuer: &Issuer, request: &Request, summary: &Summary) -> String {
    let request = &taking(summary.format(), request.clone());
    let dorian =
        Engine::<S>::new(&Statement::new(issuer, request, summary).unwrap()).unwrap().dorian;
    let (circuit, bytes) = (dorian.circuit(), dorian.proof_len());
    let digest: String = circuit.digest().iter().map(|byte| format!("{byte:02x}")).collect();
    let (format, sizes, rows) = (summary.format(), summary.sizes(), circuit.rows());
    format!("{format} {sizes:?} {name}: rows={rows} bytes={bytes} {digest}")
}

/// Reveals one claim, and tests another once with each predicate.
fn every_test(path: impl Fn(&str) -> Path, operands: &[Value]) -> Request {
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
    let revealing = request().reveal(path("CN"));
    tests.into_iter().fold(revealing, |request, test| request.require(path("O"), test))
}

#[test]
fn no_circuit_has_changed() {
    let scalars: [Value; 3] = ["text".into(), true.into(), (-7).into()];
    let rsa = Issuer::rsa(&[255; 256], 65537, Sha384, Pss { salt_len: 48 }).unwrap();
    let mut built = Vec::new();
    for format in Format::ALL {
        let path = |name: &str| Path::from(["subject", name]);
        let showing = |value: Value, request: &Request, signed: usize, slots: usize| {
            let rest = match format {
                Format::Jwt => vec![128],
                Format::SdJwt | Format::UntypedSdJwt => {
                    [vec![128, 247], vec![119; slots - 1]].concat()
                }
                Format::Mdoc => {
                    [vec![32], vec![247; 1 + request.conditions().len().min(1)]].concat()
                }
                _ => vec![],
            };
            Summary::new(format, [vec![signed], rest].concat(), request, vec![value]).unwrap()
        };
        let summary =
            |request: &Request, signed, slots| showing("Köln".into(), request, signed, slots);
        let plain = request().reveal(path("CN"));
        let bound = plain.clone().with_holder_binding();
        let operands = if format == Format::X509 { &scalars[..1] } else { &scalars };
        let tests = every_test(path, operands);
        built.push(line::<OnT256>(
            "ES256, every test",
            &issuer(),
            &tests,
            &summary(&tests, 1015, 6),
        ));
        built.push(line::<OnT256>("PS384, bound", &rsa, &bound, &summary(&bound, 1015, 2)));
        let ed25519 = Issuer::ed25519([0; 32]);
        built.push(line::<OnT25519>("EdDSA, bound", &ed25519, &bound, &summary(&bound, 1015, 2)));
        if format != Format::X509 {
            let list = Value::Array(vec![1.into(), Value::Null]);
            let nested = Value::Object([("list".to_owned(), list)].into());
            let indexed = plain.clone().require(path("O").index(1), Predicate::Equal(2.into()));
            let asking = if format == Format::Mdoc { &plain } else { &indexed };
            let summary = showing(nested, asking, 1015, 7);
            built.push(line::<OnT256>("ES256, nested", &issuer(), asking, &summary));
        }
        for &signed in Ladder::SIGNED.0.iter().step_by(2) {
            built.push(line::<OnT256>("ES256", &issuer(), &plain, &summary(&plain, signed, 2)));
        }
    }
    let pinned = include_str!("circuits-v1.txt");
    let changed =
        Vec::from_iter(built.iter().filter(|&line| !pinned.lines().any(|own| own == line)));
    assert!(changed.is_empty(), "these need a new circuit version: {changed:#?}");
    assert_eq!(built.len(), pinned.lines().count());
}
