//! The curves that ECDSA keys may be on (FIPS 186-5, RFC 5639 and SEC 2).

use std::fmt;
use std::sync::OnceLock;

use num_bigint::BigUint;

use crate::Weierstrass;

/// A curve of prime order whose prime is 3 modulo 4. A variant's number is its code in files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is its name")]
pub enum EcCurve {
    P256 = 0,
    P384 = 1,
    BrainpoolP256 = 2,
    BrainpoolP384 = 3,
    Secp256k1 = 4,
}

impl EcCurve {
    /// In the order of their codes.
    pub const ALL: [Self; 5] =
        [Self::P256, Self::P384, Self::BrainpoolP256, Self::BrainpoolP384, Self::Secp256k1];

    /// The length of a coordinate, and of a scalar.
    pub fn bytes(self) -> usize {
        self.numbers().bytes()
    }

    /// Its equation and its group.
    pub fn numbers(self) -> &'static Weierstrass {
        static ALL: [OnceLock<Weierstrass>; 5] = [const { OnceLock::new() }; 5];
        ALL[self as usize].get_or_init(|| Weierstrass::of(digits(self)))
    }

    /// The point with this SEC 1 encoding, compressed or not, unless it is not on the curve.
    pub fn decode(self, encoding: &[u8]) -> Option<[BigUint; 2]> {
        self.numbers().decode(encoding)
    }

    /// A reduced coordinate or scalar in big-endian [`bytes`](Self::bytes).
    pub fn encode(self, number: &BigUint) -> Vec<u8> {
        let mut bytes = number.to_bytes_le();
        bytes.resize(self.bytes(), 0);
        bytes.reverse();
        bytes
    }
}

impl fmt::Display for EcCurve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::P256 => "P-256",
            Self::P384 => "P-384",
            Self::BrainpoolP256 => "brainpoolP256r1",
            Self::BrainpoolP384 => "brainpoolP384r1",
            Self::Secp256k1 => "secp256k1",
        })
    }
}

fn digits(curve: EcCurve) -> [&'static str; 6] {
    match curve {
        EcCurve::P256 => [
            "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff",
            "ffffffff00000001000000000000000000000000fffffffffffffffffffffffc",
            "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b",
            "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551",
            "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296",
            "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5",
        ],
        EcCurve::P384 => [
            "ffffffffffffffffffffffffffffffffffffffffffffffff\
             fffffffffffffffeffffffff0000000000000000ffffffff",
            "ffffffffffffffffffffffffffffffffffffffffffffffff\
             fffffffffffffffeffffffff0000000000000000fffffffc",
            "b3312fa7e23ee7e4988e056be3f82d19181d9c6efe814112\
             0314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aef",
            "ffffffffffffffffffffffffffffffffffffffffffffffff\
             c7634d81f4372ddf581a0db248b0a77aecec196accc52973",
            "aa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b98\
             59f741e082542a385502f25dbf55296c3a545e3872760ab7",
            "3617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147c\
             e9da3113b5f0b8c00a60b1ce1d7e819d7a431d7c90ea0e5f",
        ],
        EcCurve::BrainpoolP256 => [
            "a9fb57dba1eea9bc3e660a909d838d726e3bf623d52620282013481d1f6e5377",
            "7d5a0975fc2c3057eef67530417affe7fb8055c126dc5c6ce94a4b44f330b5d9",
            "26dc5c6ce94a4b44f330b5d9bbd77cbf958416295cf7e1ce6bccdc18ff8c07b6",
            "a9fb57dba1eea9bc3e660a909d838d718c397aa3b561a6f7901e0e82974856a7",
            "8bd2aeb9cb7e57cb2c4b482ffc81b7afb9de27e1e3bd23c23a4453bd9ace3262",
            "547ef835c3dac4fd97f8461a14611dc9c27745132ded8e545c1d54c72f046997",
        ],
        EcCurve::BrainpoolP384 => [
            "8cb91e82a3386d280f5d6f7e50e641df152f7109ed5456b4\
             12b1da197fb71123acd3a729901d1a71874700133107ec53",
            "7bc382c63d8c150c3c72080ace05afa0c2bea28e4fb22787\
             139165efba91f90f8aa5814a503ad4eb04a8c7dd22ce2826",
            "4a8c7dd22ce28268b39b55416f0447c2fb77de107dcd2a62\
             e880ea53eeb62d57cb4390295dbc9943ab78696fa504c11",
            "8cb91e82a3386d280f5d6f7e50e641df152f7109ed5456b3\
             1f166e6cac0425a7cf3ab6af6b7fc3103b883202e9046565",
            "1d1c64f068cf45ffa2a63a81b7c13f6b8847a3e77ef14fe3\
             db7fcafe0cbd10e8e826e03436d646aaef87b2e247d4af1e",
            "8abe1d7520f9c2a45cb1eb8e95cfd55262b70b29feec5864\
             e19c054ff99129280e4646217791811142820341263c5315",
        ],
        EcCurve::Secp256k1 => [
            "fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f",
            "0",
            "7",
            "fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141",
            "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798",
            "483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8",
        ],
    }
}
