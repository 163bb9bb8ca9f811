//! ECDSA on every curve, with keys and signatures that OpenSSL makes.

use std::process::Command;

use heirloom::ErrorKind::*;
use heirloom::PublicKey;

use crate::fixtures::{Folder, MESSAGE, assert_fails, finish};

const PROVE: &str = "prove --key key --message message --signature signature --out p";

fn openssl(folder: &Folder, arguments: &str) {
    finish(Command::new("openssl").args(arguments.split(' ')).current_dir(folder.path("")), 0);
}

fn signed_on(curve: &str, hash: usize) -> Folder {
    let folder = Folder::empty();
    folder.write("message", MESSAGE);
    openssl(&folder, &format!("ecparam -genkey -name {curve} -out secret"));
    openssl(&folder, "ec -in secret -pubout -out key");
    openssl(&folder, &format!("dgst -sha{hash} -sign secret -out signature message"));
    folder
}

#[test]
fn every_curve_proves_with_a_shorter_or_a_longer_hash_and_for_no_other_key() {
    for (curve, hash) in [
        ("prime256v1", 384),
        ("secp384r1", 256),
        ("brainpoolP256r1", 512),
        ("brainpoolP384r1", 512),
        ("secp256k1", 256),
    ] {
        let folder = signed_on(curve, hash);
        folder.run(PROVE, 0);
        folder.run(&format!("verify --key key --alg ES{hash} p"), 0);
        assert!(folder.run(&format!("{PROVE} --method sidecar"), 2).err.contains("direct method"));
        folder.write("key", signed_on("brainpoolP256r1", hash).read("key"));
        folder.run("verify --key key p", 1);
        folder.run(PROVE, 1);
    }
}

#[test]
fn a_curve_is_known_by_its_name_or_by_every_one_of_its_numbers() {
    for curve in ["prime256v1", "secp384r1", "brainpoolP256r1", "brainpoolP384r1", "secp256k1"] {
        let folder = signed_on(curve, 256);
        let key = PublicKey::parse(&folder.read("key")).unwrap();
        assert_eq!(PublicKey::parse(&folder.read("secret")).unwrap(), key);
        for options in [
            "-conv_form compressed",
            "-conv_form compressed -param_enc explicit",
            "-param_enc explicit",
        ] {
            openssl(&folder, &format!("ec -in secret -pubout -outform DER {options} -out other"));
            assert_eq!(
                PublicKey::parse(&folder.read("other")).unwrap().fingerprint(),
                key.fingerprint()
            );
        }
        // The last bytes of the generator, the order and the cofactor, counted from the point.
        let (explicit, size) = (folder.read("other"), if curve.contains("384") { 48 } else { 32 });
        for before_point in [size + 7, 4, 1] {
            let mut changed = explicit.clone();
            changed[explicit.len() - 2 * size - 4 - before_point] ^= 2;
            assert_fails(PublicKey::parse(&changed), Unsupported, "explicit parameters");
        }
    }
    assert_fails(PublicKey::parse(&signed_on("secp521r1", 512).read("key")), Unsupported, "P-521");
}
