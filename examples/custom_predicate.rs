//! Adds a test that requests cannot express in JSON: a claim starts with a prefix.

use ark_ff::PrimeField;
use heirloom::{ClaimValue, Credential, PrivateKey, PublicKey, Request};
use heirloom_credentials::{CustomPredicate, Hidden, Kind};
use heirloom_r1cs::Builder;

struct StartsWith(&'static str);

impl CustomPredicate for StartsWith {
    fn name(&self) -> String {
        format!("starts with {}", self.0)
    }

    fn kind(&self) -> Kind {
        Kind::Text
    }

    fn holds(&self, claim: &ClaimValue) -> bool {
        claim.as_str().is_some_and(|text| text.starts_with(self.0))
    }

    fn enforce<F: PrimeField>(&self, b: &mut Builder<F>, claim: &Hidden<F>) {
        // The prover picks the capacity, and bytes past the length mean nothing.
        match claim {
            Hidden::Text(text) if text.bytes().len() >= self.0.len() => {
                b.to_bits("is long enough", text.length() - self.0.len() as i64, 16);
                for (byte, wanted) in text.bytes().iter().zip(self.0.bytes()) {
                    b.enforce_equal("starts with", byte, i64::from(wanted));
                }
            }
            _ => b.fail("the claim cannot hold the prefix"),
        }
    }
}

fn main() -> Result<(), heirloom::Error> {
    let issuer = PublicKey::parse(include_bytes!("sample/identity-issuer.pem"))?;
    let request = Request::untimed("nonce 7", "https://town.example")
        .require(["address", "postal_code"], StartsWith("51"));

    let credential = Credential::parse(include_bytes!("sample/identity.sdjwt"))?;
    let holder = PrivateKey::parse(include_bytes!("sample/holder.pem"))?;
    let presentation = heirloom::present(&credential, &issuer, &request, Some(&holder))?;
    heirloom::check(&issuer, &request, &presentation)?;
    println!("proved: {}", request.conditions()[0]);
    Ok(())
}
