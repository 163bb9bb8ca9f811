//! Whole circuits, with the issuer's and the holder's signatures.

use ark_ff::PrimeField;
use heirloom_r1cs::{Circuit, Inputs};

use super::*;

/// The `cnf` member that binds a token to this key.
pub(super) fn confirmation(holder: &Party) -> String {
    let curve = if let Party::P256(_) = holder { "P-256" } else { "Ed25519" };
    let members = ["x", "y"].into_iter().zip(holder.coordinates());
    let members = members.map(|(name, bytes)| format!(r#","{name}":"{}""#, base64(bytes)));
    format!(r#""cnf":{{"jwk":{{"crv":"{curve}"{}}}}}"#, members.collect::<Vec<_>>().concat())
}

/// Someone else's credential, with the key of a stranger and that key's valid signature.
fn stolen([issuer, holder, stranger]: &[Party; 3]) -> Whole {
    let [mut stolen, own] = [holder, stranger].map(|party| {
        Whole::new(jwt(&format!("{{{}}}", confirmation(party))), request(), issuer, Some(party))
    });
    stolen.secrets.holder = own.secrets.holder;
    stolen
}

#[track_caller]
fn assert_only<F: PrimeField>(circuit: &Circuit<F>, inputs: Inputs<'_, F>, names: &[&str]) {
    let failures = circuit.failures(inputs).unwrap();
    let all_named = failures.iter().all(|failure| names.iter().any(|name| failure.is(name)));
    assert!(all_named && !failures.is_empty(), "{failures:?}");
}

#[test]
fn a_strangers_ed25519_key_is_not_the_credentials() {
    stolen(&[1, 2, 3].map(Party::ed25519)).run::<heirloom_curves::fields::Ed25519Base>(
        |circuit, inputs| {
            assert_only(circuit, inputs, &["holder/is the credential's key"]);
        },
    );
}

#[test]
fn a_strangers_p256_key_is_not_the_credentials() {
    let parties = [1, 2, 3].map(Party::p256);
    stolen(&parties).run::<heirloom_curves::fields::P256Base>(|circuit, mut inputs| {
        let failures = circuit.failures(inputs.clone()).unwrap();
        assert!(!failures.is_empty() && failures.iter().all(|failure| failure.is_in("holder")));
        let names = ["holder/P-256 key/x", "holder/P-256 key/y"];
        for (name, bytes) in names.into_iter().zip(parties[2].coordinates()) {
            inputs.forge(circuit.wires(name)[0], move |_| F::from_be_bytes_mod_order(&bytes));
        }
        assert_only(circuit, inputs, &names);
    });
}
