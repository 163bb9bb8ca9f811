//! The one gadget on every named curve, in Dorian's field and with a hidden key.

use heirloom_curves::fields::P256Base;
use heirloom_lookups::{Costs, finish};
use heirloom_r1cs::{Builder, Lc, Size};

use super::*;
use crate::curve::assign_bits;
use crate::foreign::{EcPoint, verify_ecdsa};

#[test]
fn each_curve_takes_a_signature_and_no_forgery() {
    for curve in EcCurve::ALL {
        let (group, mut b) = (curve.numbers(), Builder::<P256Base>::new());
        let bytes = Vec::from_iter((0..2 * curve.bytes()).map(|_| b.secret("key", Size::Small(8))));
        let key = EcPoint::from_bytes(curve, &Vec::from_iter(bytes.iter().copied().map(Lc::from)));
        let digest = b.bits("digest", 8 * curve.bytes());
        let signature = verify_ecdsa(&mut b, &Costs::DORIAN, &key.unwrap(), &digest);
        let circuit = finish(b, &Costs::DORIAN).unwrap().0;
        let broken = |key: &[BigUint; 2], [h, r, s]: [&BigUint; 3], forged: Option<&str>| {
            let mut inputs = circuit.inputs();
            let spelt = key.iter().flat_map(|own| curve.encode(own));
            bytes.iter().zip(spelt).for_each(|(&var, byte)| inputs.set(var, i64::from(byte)));
            assign_bits(&mut inputs, &digest, &h.to_bytes_le());
            signature.assign(&mut inputs, &r.to_bytes_be(), &s.to_bytes_be());
            if let Some(name) = forged {
                inputs.forge(circuit.wires(name)[0], |honest| honest + P256Base::from(2));
            }
            broken(&circuit, inputs)
        };

        let (n, [secret, nonce]) = (&group.order, [3u8, 7].map(|by| &group.order / by));
        let times = |scalar| group.sum_vartime(&[(scalar, &group.generator)]).unwrap();
        let (key, r) = (times(&secret), &times(&nonce)[0] % n);
        let h = BigUint::from_bytes_be(&vec![0xff; curve.bytes()]);
        let s = (&h + &r * &secret) * nonce.modinv(n).unwrap() % n;
        assert!(group.verifies_vartime(&key, &h.to_bytes_be(), &[r.clone(), s.clone()]));
        assert_eq!(broken(&key, [&h, &r, &s], None), NONE, "{curve}");
        assert_eq!(broken(&key, [&h, &r, &(n - &s)], None), NONE, "{curve}");

        let off_the_curve = [key[0].clone(), &key[1] + 1u8];
        for (key, numbers, forged, constraint) in [
            (&key, [&(&h - 1u8), &r, &s], None, "x is r"),
            (&key, [&h, n, &s], None, "r is below the order"),
            (&key, [&h, &r, n], None, "v is not zero"),
            (&off_the_curve, [&h, &r, &s], None, "key/on the curve"),
            (&key, [&h, &r, &s], Some("ecdsa/t"), "ecdsa/congruence"),
            (&key, [&h, &r, &s], Some("ladder/slope"), "double and add/chord"),
            (&key, [&h, &r, &s], Some("ladder/sum x"), "double and add/third point"),
            (&key, [&h, &r, &s], Some("nonce/y"), "nonce/on the curve"),
        ] {
            let broken = broken(key, numbers, forged);
            assert!(broken.iter().any(|path| path.contains(constraint)), "{curve}: {constraint}");
        }
    }
}
