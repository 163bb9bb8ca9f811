//! What a presentation proves of a credential's issuer, shown or hidden.
//!
//! An *anchor* is a trusted key or root. A hidden issuer is a hidden key, from which hidden
//! certificates, the *links*, lead up to a key whose fingerprint is in a public table of anchors.
//!
//! | Module | Its job |
//! |---|---|
//! | `vouching` | The anchors and lists that a header leaves open, in the verifier's own trust |
//! | `anchors` | Their table, and what its row says of the credential |
//! | `links` | The hidden certificates |
//! | `issued` | The holder's side |

mod anchors;
mod issued;
mod links;
mod vouching;

use heirloom_claims::encoding::{read_list, write_list};
use heirloom_core::Algorithm;
use heirloom_core::envelope::Reader;

pub(crate) use self::anchors::{AnchorWires, AnchorsShape, Name};
pub(crate) use self::issued::{Issued, IssuerSecrets};
pub(crate) use self::links::{IssuerShape, IssuerWires};
pub(crate) use self::vouching::Vouching;
use crate::holder::KeyType;
use crate::{Error, Format, status};

pub(crate) const MAX_LINKS: usize = 3;

/// All that a presentation shows of a hidden issuer.
#[derive(Clone, PartialEq)]
pub(crate) struct Hidden {
    pub(crate) key: KeyType,
    pub(crate) links: Vec<Link>,
    pub(crate) among: Among,
}

/// How a hidden certificate is signed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Link {
    pub(crate) parent: KeyType,
    pub(crate) algorithm: Algorithm,
    /// That of a PSS salt, or zero.
    pub(crate) salt_length: u16,
}

/// The anchors that an issuer is hidden among.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Among {
    pub(crate) count: u32,
    pub(crate) are_roots: bool,
    pub(crate) digest: [u8; 32],
}

/// The lists of which one says that the credential is valid.
#[derive(Clone, PartialEq)]
pub(crate) struct Status {
    pub(crate) kind: status::Kind,
    /// A digest of each list's content and owner, in rising order.
    pub(crate) lists: Vec<[u8; 32]>,
}

impl Hidden {
    /// How many of the links sign certificates.
    fn authorities(&self, format: Format) -> usize {
        self.links.len().saturating_sub(usize::from(format != Format::X509))
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        self.key.write(out);
        write_list(out, &self.links, |out, link| {
            link.parent.write(out);
            out.push(link.algorithm.code());
            out.extend(link.salt_length.to_be_bytes());
        });
        out.extend(self.among.count.to_be_bytes());
        out.push(self.among.are_roots.into());
        out.extend(self.among.digest);
    }

    pub(crate) fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        let link = |input: &mut Reader<'_>| {
            let (parent, algorithm) = (
                KeyType::read(input)?,
                input.choice("algorithm", &Algorithm::ALL, Algorithm::code)?,
            );
            let salt_length = input.u16()?;
            let is_possible = parent.suits(algorithm) && (algorithm.is_pss() || salt_length == 0);
            is_possible
                .then_some(Link { parent, algorithm, salt_length })
                .ok_or_else(|| input.damaged("no key signs as it states"))
        };
        let (key, links): (_, Vec<_>) = (KeyType::read(input)?, read_list(input, link)?);
        if links.len() > MAX_LINKS {
            return Err(input.damaged("its hidden chain is too long"));
        }
        Ok(Self {
            key,
            links,
            among: Among {
                count: input.u32()?,
                are_roots: input.u8()? != 0,
                digest: input.array()?,
            },
        })
    }

    pub(crate) fn describe(&self) -> String {
        let links = self
            .links
            .iter()
            .map(|own| format!(", under a {} key that signs with {}", own.parent, own.algorithm));
        format!(
            "issued by a hidden {} key{}, among {}",
            self.key,
            String::from_iter(links),
            self.among
        )
    }
}

impl std::fmt::Display for Among {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (noun, plural) =
            (if self.are_roots { "root" } else { "key" }, if self.count == 1 { "" } else { "s" });
        write!(f, "{} trusted {noun}{plural}", self.count)
    }
}

impl Status {
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.push(self.kind as u8);
        write_list(out, &self.lists, |out, digest| out.extend(digest));
    }

    pub(crate) fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        let kind = input.choice("kind of list", &status::Kind::ALL, |kind| kind as u8)?;
        let lists: Vec<_> = read_list(input, |input| input.array())?;
        if lists.is_empty() || !lists.is_sorted_by(|left, right| left < right) {
            return Err(input.damaged("its lists are missing or out of order"));
        }
        Ok(Self { kind, lists })
    }

    pub(crate) fn describe(&self) -> String {
        match self.lists.len() {
            1 => format!("not revoked, says the one {} that it may be in", self.kind.noun()),
            count => format!("not revoked, says one of {count} {}s", self.kind.noun()),
        }
    }
}
