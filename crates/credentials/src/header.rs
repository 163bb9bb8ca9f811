//! All that a presentation discloses.

use heirloom_circuits::HashFunction::{self, Sha256, Sha384, Sha512};
use heirloom_claims::Stated;
use heirloom_claims::encoding::{
    read_list, read_path, read_value, write_list, write_path, write_value,
};
use heirloom_core::envelope::Reader;
use heirloom_core::{Algorithm, FileKind};
use heirloom_engine::Curve;

use crate::class::Class;
use crate::holder::Holder;
use crate::{Claim, Error, Format, Time};

/// Rises with any change that would make a release's presentations fail.
pub(crate) const VERSION: u8 = 2;

/// What the key inside the credential signs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binding {
    None,
    Request,
    SessionTranscript,
}

/// Every challenge of the proof covers it.
#[derive(Clone)]
pub(crate) struct Header {
    pub(crate) algorithm: Algorithm,
    pub(crate) fingerprint: [u8; 32],
    pub(crate) format: Format,
    pub(crate) class: Class,
    /// The hash of the parts that the issuer signs as digests.
    pub(crate) digest: HashFunction,
    pub(crate) binding: Binding,
    /// Present exactly with a binding.
    pub(crate) holder: Option<Holder>,
    pub(crate) time: Time,
    /// The credential was signed then or later. It comes from the file of the issuer's key, never
    /// from the credential, so an issuer cannot tag a holder with it.
    pub(crate) signed_from: Option<Time>,
    /// A hidden PSS salt is at least this long. It comes from that file too.
    pub(crate) least_salt: u16,
    pub(crate) claims: Vec<Claim>,
    pub(crate) conditions: Vec<Stated>,
}

impl Header {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut out = FileKind::Presentation.prefix();
        out.extend([VERSION, self.algorithm.code()]);
        out.extend(self.fingerprint);
        out.extend([
            self.format.code(),
            class_code(self.class),
            digest_code(self.digest),
            self.binding as u8,
        ]);
        self.holder.into_iter().for_each(|holder| holder.write(&mut out));
        out.extend(self.time.unix().to_be_bytes());
        out.extend(self.signed_from.map_or(u64::MAX, Time::unix).to_be_bytes());
        out.extend(self.least_salt.to_be_bytes());
        write_list(&mut out, &self.claims, |out, claim| {
            write_path(out, claim.path());
            write_value(out, claim.value());
        });
        write_list(&mut out, &self.conditions, |out, condition| condition.write(out));
        out
    }

    /// Returns the header and what follows it. Each header has one encoding.
    pub(crate) fn read(bytes: &[u8]) -> Result<(Self, &[u8]), Error> {
        let input = &mut Reader::open(bytes, FileKind::Presentation)?;
        input.choice("circuit version", &[VERSION], |version| version)?;
        let bindings = [Binding::None, Binding::Request, Binding::SessionTranscript];
        let time = |input: &mut Reader<'_>| {
            Ok::<_, Error>(Time::from_unix(u64::from_be_bytes(input.array()?)).ok())
        };
        let binding;
        let header = Self {
            algorithm: input.choice("algorithm", &Algorithm::ALL, Algorithm::code)?,
            fingerprint: input.array()?,
            format: input.choice("credential format", &Format::ALL, Format::code)?,
            class: input.choice("size class", &Class::LADDER, class_code)?,
            digest: input.choice("size of digest", &[Sha256, Sha384, Sha512], digest_code)?,
            binding: {
                binding = input.choice("holder binding", &bindings, |binding| binding as u8)?;
                binding
            },
            holder: (binding != Binding::None).then(|| Holder::read(input)).transpose()?,
            time: time(input)?.ok_or_else(|| input.damaged("its time is out of range"))?,
            signed_from: time(input)?,
            least_salt: input.u16()?,
            claims: read_list(input, |input| {
                Ok(Claim::new(read_path(input)?, read_value(input)?))
            })?,
            conditions: read_list(input, Stated::read)?,
        };
        let body = input.rest();
        if header.to_bytes() != bytes[..bytes.len() - body.len()] {
            return Err(input.damaged("it is not canonically encoded"));
        }
        if header.signed_from.is_some() && !header.format.has_signing_time()
            || header.least_salt > 0 && !header.format.hides_salt(header.algorithm)
            || header.holder.is_some_and(|it| it.is_in_nonce && header.format != Format::Jwt)
            || header.holder.is_some_and(|it| it.is_passkey && binding != Binding::Request)
        {
            return Err(input.damaged("its format cannot prove what it states"));
        }
        Ok((header, body))
    }

    /// The circuit's field. Of two curves the holder's is the native one, as a hidden Ed25519 key needs.
    pub(crate) fn curve(&self) -> Curve {
        self.holder.and_then(|it| it.key.native_curve()).unwrap_or(Curve::of(self.algorithm))
    }

    /// The length of a PSS salt, if the format fixes it.
    pub(crate) fn salt_length(&self) -> Option<usize> {
        self.format.fixed_salt(self.algorithm)
    }

    /// What it says of the hidden claims, a printable line each.
    pub(crate) fn describe(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.conditions.iter().map(Stated::to_string));
        lines.push(format!("valid at {}", self.time));
        lines.extend(self.signed_from.map(|time| format!("signed at or after {time}")));
        let salt = self.least_salt;
        lines.extend((salt > 0).then(|| format!("signed with a salt of at least {salt} bytes")));
        let signed = if self.binding == Binding::Request {
            "for this request"
        } else {
            "the session transcript"
        };
        lines.extend(self.holder.map(|holder| format!("{} signed {signed}", holder.describe())));
        lines
    }
}

fn class_code(class: Class) -> u8 {
    class.0.ilog2() as u8
}

fn digest_code(digest: HashFunction) -> u8 {
    digest.digest_bytes() as u8
}
