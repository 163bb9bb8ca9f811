//! The circuits of each version. Stored proofs and parameters fail under any other.

use heirloom_core::key::EcCurve;
use rayon::prelude::*;

use super::*;
use crate::Backend::{self, Dorian, Groth16, Mirage};
use crate::Method;
use crate::possession::shape::RsaShape;

const USUAL_RSA: RsaShape = RsaShape { bits: 2048, exponent: 65537 };

/// Every choice at one size, then the defaults at each size that could change a plan or a layout.
fn shapes() -> Vec<Shape> {
    let by_default = |algorithm: Algorithm, backend: Backend, capacity| {
        let key = &sign(algorithm, 0, b"").0;
        let shape = shape(key, algorithm, 0, &ProveOptions::new().backend(backend));
        let hash_encoding =
            if backend == Dorian { HashEncoding::Bits } else { shape.hash_encoding };
        Shape { version: 1, hash_encoding, capacity, rsa: shape.rsa.map(|_| USUAL_RSA), ..shape }
    };
    let mut shapes = Vec::new();
    for algorithm in Algorithm::ALL.into_iter().filter(|it| ![Es384, Es512].contains(it)) {
        for &backend in Backend::ALL {
            let usual = Shape { revealed: vec![1..2, 8..48], ..by_default(algorithm, backend, 64) };
            for &method in Method::ALL {
                let encodings = HashEncoding::ALL.iter();
                shapes.extend(encodings.map(|&hash_encoding| Shape {
                    method,
                    hash_encoding,
                    ..usual.clone()
                }));
            }
        }
    }
    for algorithm in [Es256, EdDsa, Rs256] {
        shapes.extend(CAPACITY_LADDER.iter().map(|&step| by_default(algorithm, Dorian, step)));
        shapes.extend([512, MAX_SETUP_BYTES].map(|step| by_default(algorithm, Mirage, step)));
    }
    for (bits, exponent) in [(2049, 3), (3072, 65537), (4096, u32::MAX)] {
        let rsa = Some(RsaShape { bits, exponent });
        shapes
            .extend([Dorian, Mirage].map(|backend| Shape { rsa, ..by_default(Ps256, backend, 0) }));
    }
    shapes.push(by_default(Es256, Groth16, MAX_SETUP_BYTES));
    shapes.retain(|shape| shape.require_supported().is_ok());
    shapes
}

/// The shape, the circuit's rows, the body's length and the circuit's digest.
fn line(shape: &Shape) -> String {
    let (rows, bytes, digest) = if shape.backend.needs_setup() {
        let circuit = Built::<_, heirloom_mirage::Fr>::new(shape).unwrap().circuit;
        (circuit.rows(), pairing::body_len(shape), circuit.digest())
    } else {
        let system = crate::System::new(shape).unwrap();
        let report = system.report();
        (report.rows(), shape.sidecar_len().unwrap() + system.proof_len(), report.digest())
    };
    let Shape { algorithm, backend, method, hash_encoding, capacity, .. } = shape;
    let key = shape.rsa.map_or(String::new(), |rsa| format!("/{}/{}", rsa.bits, rsa.exponent));
    let curve = shape.ec_curve.filter(|&curve| curve != EcCurve::P256);
    let key = curve.map_or(key, |curve| format!("/{curve}"));
    let (ranges, digest) = (shape.revealed.len(), hex::encode(digest));
    format!(
        "{algorithm}{key} {backend} {method} {hash_encoding} capacity={capacity} ranges={ranges}: \
         rows={rows} bytes={bytes} {digest}"
    )
}

#[track_caller]
fn assert_pinned(shapes: &[Shape], pinned: &str) {
    let built: Vec<_> = shapes.par_iter().map(line).collect();
    let changed =
        Vec::from_iter(built.iter().filter(|&line| !pinned.lines().any(|own| own == line)));
    assert!(changed.is_empty(), "these need a new circuit version: {changed:#?}");
    assert_eq!(built.len(), pinned.lines().count());
}

#[test]
fn no_circuit_of_version_1_has_changed() {
    assert_pinned(&shapes(), include_str!("circuits-v1.txt"));
}

#[test]
fn no_circuit_of_version_2_has_changed() {
    let earlier = shapes().into_iter();
    let earlier =
        earlier.filter(|it| it.backend == Dorian && it.hash_encoding == HashEncoding::Bits);
    let mut shapes = Vec::from_iter(earlier.map(|it| Shape {
        version: 2,
        hash_encoding: HashEncoding::Words,
        ..it
    }));
    let usual = shapes.iter().find(|it| it.algorithm == Es256).cloned().unwrap();
    for (curve, algorithm) in EcCurve::ALL.into_iter().zip([Es512, Es384, Es256, Es256, Es384]) {
        shapes.push(Shape { algorithm, ec_curve: Some(curve), ..usual.clone() });
    }
    assert_pinned(&shapes, include_str!("circuits-v2.txt"));
}
