//! The sidecar and a real SNARK on one transcript.

use heirloom_circuits::HashEncoding;
use heirloom_curves::{P256, T256};
use heirloom_dorian::Dorian;
use heirloom_lookups::Costs;

use super::{MESSAGE, Rig, Subject, transcript};
use crate::Sidecar;

#[test]
fn a_snark_verifies_only_after_its_own_sidecar() {
    let Rig { circuit, message, sidecar } =
        Rig::<P256, _>::new(16, HashEncoding::Bits, &Costs::DORIAN);
    let (dorian, (key, signature)) = (Dorian::<T256>::new(circuit), P256::sign(1));
    let start = || {
        let (mut inputs, mut transcript) = (dorian.circuit().inputs(), transcript());
        message.assign(&mut inputs, MESSAGE).unwrap();
        let bytes = sidecar.prove(&mut inputs, &key, &signature, MESSAGE, &mut transcript).unwrap();
        (bytes, inputs, transcript)
    };
    let check = |bytes: &[u8]| {
        let mut transcript = transcript();
        (Sidecar::<P256, _>::verify(&key, bytes, &mut transcript).unwrap(), transcript)
    };
    let (bytes, inputs, mut prover) = start();
    let snark = dorian.prove(inputs, &mut prover).unwrap();

    let (public_inputs, verifier) = check(&bytes);
    assert!(dorian.verify(&public_inputs, &snark, &mut verifier.clone()).is_ok());
    assert!(dorian.verify(&public_inputs[1..], &snark, &mut verifier.clone()).is_err());
    assert!(dorian.verify(&public_inputs, &snark, &mut transcript()).is_err());
    let (spliced_inputs, mut verifier) = check(&start().0);
    assert!(dorian.verify(&spliced_inputs, &snark, &mut verifier).is_err());
}
