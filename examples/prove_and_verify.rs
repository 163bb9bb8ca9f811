//! Proves possession of the sample signature, and verifies that with the key alone.

use heirloom::{Error, Proof, ProveOptions, PublicKey, Signature, VerifyOptions};

fn main() -> Result<(), Error> {
    let key = PublicKey::parse(include_bytes!("sample/key.pem"))?;
    let nonce = "chosen afresh by the verifier";

    // The holder has the message and the signature.
    let message = include_bytes!("sample/message.txt");
    let signature = Signature::parse(include_bytes!("sample/signature.hex"))?;
    let options = ProveOptions::new().context(nonce).reveal(0..15);
    let sent = heirloom::prove(&key, message, &signature, &options)?.to_bytes();

    // The verifier has the key, its own nonce and the proof.
    let proof = Proof::from_bytes(&sent)?;
    let verified = heirloom::verify(&key, &proof, &VerifyOptions::new().context(nonce))?;
    println!("a valid {} proof of {} bytes", verified.algorithm(), sent.len());
    for part in verified.revealed() {
        println!("bytes {:?} are \"{}\"", part.range(), part.bytes().escape_ascii());
    }
    Ok(())
}
