//! Prepares a signature once, proves it for several nonces, and verifies the proofs together.

use heirloom::{Error, Prepared, ProveOptions, PublicKey, Signature, VerifyOptions};

fn main() -> Result<(), Error> {
    let key = PublicKey::parse(include_bytes!("sample/key.pem"))?;
    let signature = Signature::parse(include_bytes!("sample/signature.hex"))?;
    let message = include_bytes!("sample/message.txt");
    let prepared = Prepared::new(&key, message, &signature, &ProveOptions::new())?;

    // The last proof is made for a stale nonce.
    let expected = ["nonce 1", "nonce 2", "nonce 3"];
    let proofs = [prepared.prove("nonce 1")?, prepared.prove("nonce 2")?, prepared.prove("old")?];

    let options = expected.map(|nonce| VerifyOptions::new().context(nonce));
    let jobs = proofs.iter().zip(&options).map(|(proof, options)| (&key, proof, options));
    for (nonce, verdict) in expected.iter().zip(heirloom::verify_many(jobs)) {
        match verdict {
            Ok(_) => println!("{nonce}: valid"),
            Err(error) => println!("{nonce}: {error}"),
        }
    }
    Ok(())
}
