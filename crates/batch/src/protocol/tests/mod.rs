//! Every method's verdicts against RustCrypto's and dalek's, one signature at a time.

mod ecdsa;
mod ed25519;
#[path = "../../../benches/methods/samples.rs"]
mod samples;
#[path = "../../../benches/methods/summation.rs"]
mod summation;

use samples::{EcdsaSample, Ed25519Sample};

use crate::protocol::claim::{Claim, SignatureGroup};
use crate::protocol::{Batch, EcdsaKey, Ed25519Key, Method, RecoveryHint, weighted};

const METHODS: [Method; 4] =
    [Method::Fastest, Method::Single, Method::KeyTables, Method::WeightedSum];

/// Every method, and the reference `verdicts`, must find exactly `invalid` to be so.
#[track_caller]
fn assert_invalid(batch: &Batch, verdicts: Vec<bool>, invalid: &[usize]) {
    let refused = |verdicts: Vec<bool>| -> Vec<_> {
        verdicts.iter().enumerate().filter(|(_, valid)| !**valid).map(|(i, _)| i).collect()
    };
    assert_eq!(refused(verdicts), invalid, "the reference");
    for method in METHODS {
        assert_eq!(refused(batch.clone().verify_by_vartime(method)), invalid, "{method:?}");
    }
}

/// The positions that weighted sums leave to the exact check, which would hide their failures.
fn doubted<S: SignatureGroup>(claims: &[Claim<S>]) -> Vec<usize> {
    let [_, doubtful] = weighted::sift(&claims.iter().collect::<Vec<_>>());
    doubtful.iter().map(|claim| claim.position).collect()
}

#[test]
fn an_empty_batch_has_no_verdicts() {
    for method in METHODS {
        assert!(Batch::new().verify_by_vartime(method).is_empty());
    }
}

#[test]
fn verdicts_keep_their_order_across_schemes_keys_and_threads() {
    // One key of each scheme signs enough to be given a table.
    let mut ecdsa = [EcdsaSample::list(400, 1), EcdsaSample::list(140, 70)].concat();
    let mut ed25519 = [Ed25519Sample::list(140, 70), Ed25519Sample::list(400, 1)].concat();
    let (mut batch, mut expected) = (Batch::new(), Vec::new());
    for (i, (ecdsa, ed25519)) in ecdsa.iter_mut().zip(&mut ed25519).enumerate() {
        ecdsa.hint = ecdsa.hint.filter(|_| i % 4 == 0);
        ecdsa.message[0] ^= u8::from(i % 97 == 0);
        ed25519.message[0] ^= u8::from(i % 89 == 5);
        ecdsa.add_to(&mut batch);
        ed25519.add_to(&mut batch);
        expected.extend([i % 97 != 0, i % 89 != 5]);
    }
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(|| batch.clone().verify_vartime()), expected);
    }
}
