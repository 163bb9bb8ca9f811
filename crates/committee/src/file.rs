//! The prefix of a committee's files.

use std::fmt;

use heirloom_core::{Error, FileKind};
use zeroize::Zeroizing;

/// No file of a committee is longer.
pub const MAX_FILE_BYTES: usize = 64 * 1024;

/// Which of a committee's files some bytes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// An [`Identity`](super::Identity), which is secret.
    Identity = 1,
    /// A [`Trustee`](super::Trustee).
    Trustee,
    /// A [`Ceremony`](super::Ceremony).
    Ceremony,
    /// A message for the [`Board`](super::Board).
    Message,
    /// A [`DealerState`](super::DealerState), which is secret.
    DealerState,
    /// A [`Committee`](super::Committee).
    Committee,
    /// A [`KeyShare`](super::KeyShare), which is secret.
    KeyShare,
    /// One trustee's part of an opening.
    PartialOpening,
}

impl Part {
    const NAMES: [(Self, &str); 8] = [
        (Self::Identity, "secret identity"),
        (Self::Trustee, "trustee's public identity"),
        (Self::Ceremony, "ceremony"),
        (Self::Message, "ceremony message"),
        (Self::DealerState, "dealer's state"),
        (Self::Committee, "committee"),
        (Self::KeyShare, "key share"),
        (Self::PartialOpening, "partial opening"),
    ];

    /// Reads the part from the start of a file. The rest is not looked at.
    ///
    /// # Errors
    ///
    /// If this is not one of a committee's files.
    pub fn of(bytes: &[u8]) -> Result<Self, Error> {
        FileKind::of(bytes)?;
        let code = bytes.strip_prefix(&FileKind::Committee.prefix()[..]).and_then(<[u8]>::first);
        let part =
            Self::NAMES.iter().map(|&(part, _)| part).find(|&part| Some(&(part as u8)) == code);
        part.ok_or_else(|| {
            Error::unreadable("this is not one of a committee's files; check the path")
        })
    }

    /// A file of this part that holds `fields`, one after another.
    pub(super) fn write(self, fields: &[&[u8]]) -> Vec<u8> {
        [&[&FileKind::Committee.prefix()[..], &[self as u8]], fields].concat().concat()
    }

    /// [`Self::write`] allocates once, so this leaves no copy.
    pub(super) fn write_secret(self, fields: &[&[u8]]) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(self.write(fields))
    }

    /// Checks the prefix, and has `fields` take everything after it.
    pub(super) fn read<'a, T>(
        self,
        bytes: &'a [u8],
        fields: impl FnOnce(&mut &'a [u8]) -> Option<T>,
    ) -> Result<T, Error> {
        let found = Self::of(bytes)?;
        if found != self {
            return Err(Error::unreadable(format!("this is a {found}, not a {self}")));
        }
        let mut rest = &bytes[self.write(&[]).len()..];
        let value = fields(&mut rest).filter(|_| rest.is_empty() && bytes.len() <= MAX_FILE_BYTES);
        value.ok_or_else(|| Error::unreadable(format!("the {self} is damaged; copy it again")))
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES[*self as usize - 1].1)
    }
}

pub(super) fn take<'a, const N: usize>(bytes: &mut &'a [u8]) -> Option<&'a [u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

pub(super) fn take_number(bytes: &mut &[u8]) -> Option<u32> {
    take(bytes).copied().map(u32::from_be_bytes)
}
