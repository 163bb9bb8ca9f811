//! The key that a credential is bound to, and what it signs.
//!
//! | Module | Its job |
//! |---|---|
//! | `key` | The types of key, and their numbers as formats write them |
//! | `nonce` | A key that an ID token's `nonce` commits to |
//! | `passkey` | A WebAuthn assertion |
//! | `signed` | The circuit of the holder's signature |

pub(crate) mod key;
pub(crate) mod nonce;
mod passkey;
mod signed;
#[cfg(test)]
mod tests;

use heirloom_core::envelope::Reader;

pub(crate) use self::key::KeyType;
pub use self::passkey::PasskeyAssertion;
pub(crate) use self::passkey::challenge;
pub(crate) use self::signed::{HolderSignature, HolderWires, Messages, MessagesShape};
use crate::Error;

/// All that a presentation shows of its holder.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Holder {
    pub(crate) key: KeyType,
    /// Whether the key signs a WebAuthn assertion around its message.
    pub(crate) is_passkey: bool,
    /// Whether a token has the key in its `nonce`, and not in `cnf`.
    pub(crate) is_in_nonce: bool,
}

impl Holder {
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        self.key.write(out);
        out.extend([self.is_passkey, self.is_in_nonce].map(u8::from));
    }

    pub(crate) fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        let key = KeyType::read(input)?;
        let mut flag = || input.choice("kind of holder", &[false, true], u8::from);
        Ok(Self { key, is_passkey: flag()?, is_in_nonce: flag()? })
    }

    pub(crate) fn describe(self) -> String {
        let noun = if self.is_passkey { "passkey" } else { "key" };
        let place = if self.is_in_nonce { ", which the token's nonce commits to," } else { "" };
        format!("the holder's {} {noun}{place}", self.key)
    }
}
