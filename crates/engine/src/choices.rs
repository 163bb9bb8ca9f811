//! The ways in which a statement can be proved. A variant's number is its code in files.

use std::fmt;
use std::str::FromStr;

use heirloom_core::Error;
use heirloom_core::text::escape;

/// The proof system.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Transparent: it needs no set-up and no key files.
    #[default]
    Dorian = 1,
    /// Groth16 with a commitment, for proofs of a few hundred bytes after a trusted set-up.
    Mirage = 2,
    /// Plain Groth16, after a trusted set-up. It has no lookups, and so more rows.
    Groth16 = 3,
}

impl Backend {
    /// Whether it proves and verifies only under the parameters of a [`setup`](crate::possession::setup).
    pub fn needs_setup(self) -> bool {
        self != Self::Dorian
    }
}

/// How the signature's equation is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Wholly inside the circuit.
    Direct = 1,
    /// In a sigma protocol beside the circuit, which then has fewer rows. Not for RSA.
    Sidecar = 2,
}

/// How the circuit holds the words of SHA-2. It changes the cost, never what is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HashEncoding {
    /// As bits, with one for the result of each bitwise operation too.
    Bits = 1,
    /// As limbs checked in lookup tables, in a third of the rows.
    Lookup = 2,
    /// As bits, with bitwise operations proved by the word. Only Dorian has it, and is fastest with it.
    Words = 3,
}

/// Lists a type's variants, and makes it print and parse as their names.
macro_rules! names {
    ($type:ident, $noun:literal: $($variant:ident = $name:literal),+) => {
        impl $type {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),+];
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$variant => $name),+ })
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self, Error> {
                parse(name, $noun, Self::ALL)
            }
        }
    };
}

names!(Backend, "back end": Dorian = "dorian", Mirage = "mirage", Groth16 = "groth16");
names!(Method, "method": Direct = "direct", Sidecar = "sidecar");
names!(HashEncoding, "hash encoding": Bits = "bits", Lookup = "lookup", Words = "words");

fn parse<T: Copy + fmt::Display>(name: &str, noun: &str, choices: &[T]) -> Result<T, Error> {
    let names: Vec<String> = choices.iter().map(T::to_string).collect();
    let position = names.iter().position(|known| known.eq_ignore_ascii_case(name));
    position.map(|position| choices[position]).ok_or_else(|| {
        let (name, names) = (escape(name), names.join(", "));
        Error::invalid_options(format!("unknown {noun} \"{name}\"; choose from {names}"))
    })
}

impl From<HashEncoding> for heirloom_circuits::HashEncoding {
    fn from(encoding: HashEncoding) -> Self {
        match encoding {
            HashEncoding::Bits => Self::Bits,
            HashEncoding::Lookup => Self::Lookup,
            HashEncoding::Words => Self::Words,
        }
    }
}
