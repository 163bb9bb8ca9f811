//! Keys that no circuit takes, but that may sign what is checked in the clear.

use der::Decode;
use der::asn1::ObjectIdentifier;
use heirloom_curves::Weierstrass;
use num_bigint::BigUint;
use pkcs1::RsaPublicKeyRef;
use spki::SubjectPublicKeyInfoRef;

use super::asn1::{EC, RSA, RSA_PSS};
use super::{RSA_BITS, bit_length, curve};

const MAX_RSA_BITS: usize = 8192;

#[derive(Clone)]
pub(crate) enum WideKey {
    Rsa { modulus: Vec<u8>, exponent: u32 },
    Ec { curve: Box<Weierstrass>, point: [BigUint; 2] },
}

impl WideKey {
    /// `None` for any other key, and for a damaged one.
    pub(super) fn read(spki: &SubjectPublicKeyInfoRef<'_>) -> Option<Self> {
        let bytes = spki.subject_public_key.as_bytes()?;
        if [RSA, RSA_PSS].contains(&spki.algorithm.oid) {
            let key = RsaPublicKeyRef::from_der(bytes).ok()?;
            let exponent =
                BigUint::from_bytes_be(key.public_exponent.as_bytes()).try_into().ok()?;
            let modulus = key.modulus.as_bytes().to_vec();
            let is_wide = (*RSA_BITS.end() + 1..=MAX_RSA_BITS).contains(&bit_length(&modulus));
            return (is_wide && exponent >= 3).then_some(Self::Rsa { modulus, exponent });
        }
        let parameters = spki.algorithm.parameters.filter(|_| spki.algorithm.oid == EC)?;
        let name = parameters.decode_as::<ObjectIdentifier>().ok().map(|oid| oid.to_string());
        let mut curves = CURVES.into_iter().map(|(oid, digits)| (oid, Weierstrass::of(digits)));
        let (_, curve) = curves
            .find(|(oid, own)| name.as_deref() == Some(oid) || curve::spells(parameters, own))?;
        Some(Self::Ec { point: curve.decode(bytes)?, curve: curve.into() })
    }
}

/// P-521, brainpoolP320r1 and brainpoolP512r1 (FIPS 186-5 and RFC 5639).
const CURVES: [(&str, [&str; 6]); 3] = [
    (
        "1.3.132.0.35",
        [
            "1fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
             fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff",
            "1fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
             ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffc",
            "51953eb9618e1c9a1f929a21a0b68540eea2da725b99b315f3b8b489918ef109e1\
             56193951ec7e937b1652c0bd3bb1bf073573df883d2c34f1ef451fd46b503f00",
            "1fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
             a51868783bf2f966b7fcc0148f709a5d03bb5c9b8899c47aebb6fb71e91386409",
            "c6858e06b70404e9cd9e3ecb662395b4429c648139053fb521f828af606b4d3dba\
             a14b5e77efe75928fe1dc127a2ffa8de3348b3c1856a429bf97e7e31c2e5bd66",
            "11839296a789a3bc0045c8a5fb42c7d1bd998f54449579b446817afbd17273e662\
             c97ee72995ef42640c550b9013fad0761353c7086a272c24088be94769fd16650",
        ],
    ),
    (
        "1.3.36.3.3.2.8.1.1.9",
        [
            "d35e472036bc4fb7e13c785ed201e065f98fcfa6f6f40def4f92b9ec7893ec28fcd412b1f1b32e27",
            "3ee30b568fbab0f883ccebd46d3f3bb8a2a73513f5eb79da66190eb085ffa9f492f375a97d860eb4",
            "520883949dfdbc42d3ad198640688a6fe13f41349554b49acc31dccd884539816f5eb4ac8fb1f1a6",
            "d35e472036bc4fb7e13c785ed201e065f98fcfa5b68f12a32d482ec7ee8658e98691555b44c59311",
            "43bd7e9afb53d8b85289bcc48ee5bfe6f20137d10a087eb6e7871e2a10a599c710af8d0d39e20611",
            "14fdd05545ec1cc8ab4093247f77275e0743ffed117182eaa9c77877aaac6ac7d35245d1692e8ee1",
        ],
    ),
    (
        "1.3.36.3.3.2.8.1.1.13",
        [
            "aadd9db8dbe9c48b3fd4e6ae33c9fc07cb308db3b3c9d20ed6639cca703308717d\
             4d9b009bc66842aecda12ae6a380e62881ff2f2d82c68528aa6056583a48f3",
            "7830a3318b603b89e2327145ac234cc594cbdd8d3df91610a83441caea9863bc2d\
             ed5d5aa8253aa10a2ef1c98b9ac8b57f1117a72bf2c7b9e7c1ac4d77fc94ca",
            "3df91610a83441caea9863bc2ded5d5aa8253aa10a2ef1c98b9ac8b57f1117a72b\
             f2c7b9e7c1ac4d77fc94cadc083e67984050b75ebae5dd2809bd638016f723",
            "aadd9db8dbe9c48b3fd4e6ae33c9fc07cb308db3b3c9d20ed6639cca7033087055\
             3e5c414ca92619418661197fac10471db1d381085ddaddb58796829ca90069",
            "81aee4bdd82ed9645a21322e9c4c6a9385ed9f70b5d916c1b43b62eef4d0098eff\
             3b1f78e2d0d48d50d1687b93b97d5f7c6d5047406a5e688b352209bcb9f822",
            "7dde385d566332ecc0eabfa9cf7822fdf209f70024a57b1aa000c55b881f8111b2\
             dcde494a5f485e5bca4bd88a2763aed1ca2b2fa8f0540678cd1e0f3ad80892",
        ],
    ),
];
