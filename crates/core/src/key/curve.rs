//! How files name the curve of an ECDSA key.

use der::asn1::{AnyRef, ObjectIdentifier, OctetStringRef, UintRef};
use heirloom_curves::{EcCurve, Weierstrass};
use num_bigint::BigUint;

const PRIME_FIELD: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.1.1");

pub fn curve_oid(curve: EcCurve) -> ObjectIdentifier {
    ObjectIdentifier::new_unwrap(match curve {
        EcCurve::P256 => "1.2.840.10045.3.1.7",
        EcCurve::P384 => "1.3.132.0.34",
        EcCurve::BrainpoolP256 => "1.3.36.3.3.2.8.1.1.7",
        EcCurve::BrainpoolP384 => "1.3.36.3.3.2.8.1.1.11",
        EcCurve::Secp256k1 => "1.3.132.0.10",
    })
}

/// What a JWK's `crv` may be. The Brainpool curves have no registered name.
pub fn jwk_curve_names(curve: EcCurve) -> &'static [&'static str] {
    match curve {
        EcCurve::P256 => &["P-256"],
        EcCurve::P384 => &["P-384"],
        EcCurve::BrainpoolP256 => &["BP-256", "brainpoolP256r1"],
        EcCurve::BrainpoolP384 => &["BP-384", "brainpoolP384r1"],
        EcCurve::Secp256k1 => &["secp256k1", "P-256K"],
    }
}

/// The curve whose every number is the one in these `ECParameters` (RFC 3279).
pub(super) fn of_explicit(parameters: AnyRef<'_>) -> Option<EcCurve> {
    EcCurve::ALL.into_iter().find(|curve| spells(parameters, curve.numbers()))
}

pub(super) fn spells(parameters: AnyRef<'_>, own: &Weierstrass) -> bool {
    compare(parameters, own) == Some(true)
}

fn compare(parameters: AnyRef<'_>, own: &Weierstrass) -> Option<bool> {
    let fields: Vec<AnyRef> = parameters.decode_as().ok()?;
    let [_version, field, equation, base, order, cofactor @ ..] = &fields[..] else { return None };
    let [field, equation] = [field, equation].map(|it| it.decode_as::<Vec<AnyRef>>().ok());
    let ([kind, prime], [a, b, ..]) = (&field?[..], &equation?[..]) else { return None };

    let integer =
        |it: &AnyRef| Some(BigUint::from_bytes_be(it.decode_as::<UintRef>().ok()?.as_bytes()));
    let octets = |it: &AnyRef| Some(it.decode_as::<&OctetStringRef>().ok()?.as_bytes().to_vec());
    let [a, b] = [octets(a)?, octets(b)?].map(|bytes| BigUint::from_bytes_be(&bytes));
    let (stated, base) = ([&integer(prime)?, &a, &b, &integer(order)?], octets(base)?);
    let is_usual = kind.decode_as::<ObjectIdentifier>().ok()? == PRIME_FIELD
        && cofactor.iter().all(|it| integer(it) == Some(1u8.into()));
    Some(
        is_usual
            && stated == [&own.prime, &own.a, &own.b, &own.order]
            && own.decode(&base).as_ref() == Some(&own.generator),
    )
}

/// What to call the curve of explicit parameters that are none of ours, by how its prime begins.
pub(super) fn name_of_other(parameters: AnyRef<'_>) -> String {
    let part =
        |of: AnyRef<'_>| of.decode_as::<Vec<AnyRef>>().ok()?.get(1).map(|own| own.value().to_vec());
    let field = parameters.decode_as::<Vec<AnyRef>>().ok().and_then(|own| part(*own.get(1)?));
    let prime = field.unwrap_or_default();
    let prime = super::trim_zeros(&prime);
    match (super::bit_length(prime), prime) {
        (bits @ (192 | 224), [0xff, ..]) | (bits @ 521, _) => format!("P-{bits}"),
        (bits @ (160 | 192 | 224 | 320 | 512), [0xe9 | 0xc3 | 0xd7 | 0xd3 | 0xaa, ..]) => {
            format!("brainpoolP{bits}r1")
        }
        _ => "with these explicit parameters, EC".into(),
    }
}
