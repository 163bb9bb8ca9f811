//! The prefix that every file of ours starts with, and a reader for what follows it.

use crate::Error;

/// The first byte is not ASCII, so no text file starts this way.
const MAGIC: [u8; 4] = *b"\x89HLM";
const FORMAT_VERSION: u8 = 1;

/// What a file written by Heirloom holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileKind {
    /// A `Proof` of possession.
    Proof = 1,
    /// `ProvingParameters`.
    ProvingKey = 2,
    /// `VerifyingParameters`.
    VerifyingKey = 3,
    /// A `RingSignature`.
    RingSignature = 5,
    /// A `Presentation` of a credential.
    Presentation = 8,
    /// One of a committee's files; `Part` says which.
    Committee = 16,
}

impl FileKind {
    const ALL: &[Self] = &[
        Self::Proof,
        Self::ProvingKey,
        Self::VerifyingKey,
        Self::RingSignature,
        Self::Presentation,
        Self::Committee,
    ];

    /// Reads the kind from the start of a file. The rest is not looked at.
    ///
    /// # Errors
    ///
    /// If Heirloom did not write the file, or a later release did.
    pub fn of(bytes: &[u8]) -> Result<Self, Error> {
        split_prefix(bytes).map(|(kind, _)| kind).map_err(Error::unreadable)
    }

    /// The bytes that a file of this kind starts with.
    #[doc(hidden)]
    pub fn prefix(self) -> Vec<u8> {
        [&MAGIC[..], &[FORMAT_VERSION, self as u8]].concat()
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Proof => "proof",
            Self::Presentation => "presentation",
            Self::Committee => "committee's file",
            Self::RingSignature => "ring signature",
            Self::ProvingKey => "proving key",
            Self::VerifyingKey => "verifying key",
        }
    }
}

fn split_prefix(bytes: &[u8]) -> Result<(FileKind, &[u8]), String> {
    let unknown = |what: &str, number: u8| {
        format!("the file has the unknown {what} {number}; it is damaged, or needs a later release")
    };
    match bytes.strip_prefix(&MAGIC) {
        Some([FORMAT_VERSION, code, rest @ ..]) => {
            let kind = FileKind::ALL.iter().find(|&&kind| kind as u8 == *code);
            kind.map(|&kind| (kind, rest)).ok_or_else(|| unknown("kind", *code))
        }
        Some([version, _, ..]) => Err(unknown("format version", *version)),
        _ if bytes.is_empty() => Err("the file is empty".to_owned()),
        _ => Err("this is not a Heirloom file, or its start is damaged; check the path, and copy \
                  the file as binary"
            .to_owned()),
    }
}

/// Reads the fields of a file that a verifier was given, so every failure is a rejection.
pub struct Reader<'a> {
    kind: FileKind,
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    /// Checks the prefix, and stands after it.
    pub fn open(bytes: &'a [u8], kind: FileKind) -> Result<Self, Error> {
        let (found, rest) = split_prefix(bytes).map_err(Error::proof_rejected)?;
        if found != kind {
            let (found, kind) = (found.noun(), kind.noun());
            return Err(Error::proof_rejected(format!("this is a {found}, not a {kind}")));
        }
        Ok(Self { kind, rest })
    }

    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8], Error> {
        self.rest.split_off(..count).ok_or_else(|| self.damaged("it is cut short"))
    }

    /// A reader for the next `count` bytes, which this one skips.
    pub fn part(&mut self, count: usize) -> Result<Self, Error> {
        Ok(Self { kind: self.kind, rest: self.bytes(count)? })
    }

    pub fn u8(&mut self) -> Result<u8, Error> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, Error> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, Error> {
        self.array().map(u32::from_be_bytes)
    }

    /// Reads one byte, which must be the `code` of one of `choices`.
    pub fn choice<T: Copy>(
        &mut self,
        what: &str,
        choices: &[T],
        code: impl Fn(T) -> u8,
    ) -> Result<T, Error> {
        let byte = self.u8()?;
        choices.iter().copied().find(|&choice| code(choice) == byte).ok_or_else(|| {
            Error::proof_rejected(format!(
                "the {} has the unknown {what} {byte}; it is damaged, or needs another release",
                self.kind.noun()
            ))
        })
    }

    /// What has not been read.
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn damaged(&self, cause: &str) -> Error {
        let noun = self.kind.noun();
        Error::proof_rejected(format!("the {noun} is damaged: {cause}; ask for it again"))
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let mut array = [0; N];
        array.copy_from_slice(self.bytes(N)?);
        Ok(array)
    }
}
