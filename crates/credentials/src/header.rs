//! All that a presentation discloses of one credential.

use heirloom_circuits::HashFunction::{self, Sha256, Sha384, Sha512};
use heirloom_claims::Stated;
use heirloom_claims::encoding::{
    read_bytes, read_list, read_option, read_path, read_text, read_value, write_bytes, write_list,
    write_option, write_path, write_value,
};
use heirloom_core::Algorithm;
use heirloom_core::envelope::Reader;

use crate::class::Class;
use crate::holder::{Holder, KeyType};
use crate::issuer::{Hidden, Status};
use crate::trust::{Duty, MAX_CERTIFICATES};
use crate::{Claim, Error, Format, Request, Time, Trust};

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
    /// That of the issuer's key, or zeros if it is hidden.
    pub(crate) fingerprint: [u8; 32],
    pub(crate) format: Format,
    pub(crate) class: Class,
    /// The hash of the parts that the issuer signs as digests.
    pub(crate) digest: HashFunction,
    /// Zero, and not written, unless the format has variants.
    pub(crate) variant: u8,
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
    /// Empty for the only credential.
    pub(crate) name: String,
    /// The certificates from a shown signer's up to a root's, without that one.
    pub(crate) chain: Vec<Vec<u8>>,
    pub(crate) hidden: Option<Hidden>,
    pub(crate) status: Option<Status>,
}

impl Header {
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.push(self.algorithm.code());
        out.extend(self.fingerprint);
        out.extend([
            self.format.code(),
            class_code(self.class),
            digest_code(self.digest),
            self.binding as u8,
        ]);
        self.holder.into_iter().for_each(|holder| holder.write(out));
        out.extend(self.time.unix().to_be_bytes());
        out.extend(self.signed_from.map_or(u64::MAX, Time::unix).to_be_bytes());
        out.extend(self.least_salt.to_be_bytes());
        write_list(out, &self.claims, |out, claim| {
            write_path(out, claim.path());
            write_value(out, claim.value());
        });
        write_list(out, &self.conditions, |out, condition| condition.write(out));
        write_bytes(out, &self.name);
        write_list(out, &self.chain, write_bytes);
        write_option(out, &self.hidden, Hidden::write);
        write_option(out, &self.status, Status::write);
        out.extend(self.format.variants(self.algorithm).first().map(|_| self.variant));
    }

    /// The caller refuses other spellings than that of [`write`](Self::write).
    pub(crate) fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        let bindings = [Binding::None, Binding::Request, Binding::SessionTranscript];
        let time = |input: &mut Reader<'_>| {
            Ok::<_, Error>(Time::from_unix(u64::from_be_bytes(input.array()?)).ok())
        };
        let binding;
        let mut header = Self {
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
            name: read_text(input)?,
            chain: read_list(input, read_bytes)?,
            hidden: read_option(input, Hidden::read)?,
            status: read_option(input, Status::read)?,
            variant: 0,
        };
        if let variants @ [_, ..] = header.format.variants(header.algorithm) {
            header.variant = input.choice("variant of its format", variants, |own| own)?;
        }
        let links = header.hidden.iter().flat_map(|own| &own.links);
        let signer = header
            .hidden
            .iter()
            .filter(|own| header.format != Format::Dkim || !own.links.is_empty());
        let keys = links.map(|own| own.parent).chain(signer.map(|own| own.key));
        let has_weak_key =
            keys.chain(header.holder.map(|own| own.key)).any(KeyType::is_only_for_mail);
        let shows_issuer = header.fingerprint != [0; 32]
            || !header.chain.is_empty()
            || header.signed_from.is_some();
        if header.signed_from.is_some() && !header.format.has_signing_time()
            || header.least_salt > 0 && !header.format.hides_salt(header.algorithm)
            || header.holder.is_some_and(|it| it.is_in_nonce && header.format != Format::Jwt)
            || header.holder.is_some_and(|it| it.is_passkey && binding != Binding::Request)
            || has_weak_key
            || header.hidden.is_some() && shows_issuer
            || header.chain.len() > MAX_CERTIFICATES
            || header.status.as_ref().is_some_and(|it| !header.format.lists().contains(&it.kind))
        {
            return Err(input.damaged("its format cannot prove what it states"));
        }
        Ok(header)
    }

    /// The length of a PSS salt, if the format fixes it.
    pub(crate) fn salt_length(&self) -> Option<usize> {
        self.format.fixed_salt(self.algorithm)
    }

    /// The same, or the least that it can be.
    pub(crate) fn least_salt_length(&self) -> Option<usize> {
        self.salt_length().or(self.algorithm.is_pss().then_some(self.least_salt.into()))
    }

    /// What the credential's signer must be trusted to do.
    pub(crate) fn duty<'t>(&self, trust: &'t Trust, request: &Request) -> Duty<'t> {
        let Self { format, algorithm, time, .. } = *self;
        Duty {
            purpose: format.purpose(request),
            algorithm,
            is_mdoc: format == Format::Mdoc,
            purposes: &trust.purposes,
            time,
        }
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
        lines.extend(self.hidden.as_ref().map(Hidden::describe));
        let certificates = self.chain.len();
        lines.extend((certificates > 0).then(|| format!("the issuer is under a root, by a chain that is shown (certificates: {certificates})")));
        lines.extend(self.status.as_ref().map(Status::describe));
        let narrows =
            self.status.is_some() && self.hidden.as_ref().is_some_and(|own| own.among.are_roots);
        lines.extend(narrows.then(|| {
            "the hidden issuer is one of those whose credentials are listed there".to_owned()
        }));
        lines
    }
}

pub(crate) fn unknown_issuer(fingerprint: &[u8; 32]) -> Error {
    Error::proof_rejected(format!(
        "the presentation is from another issuer, whose key has the fingerprint {}",
        base16ct::lower::encode_string(fingerprint)
    ))
}

fn class_code(class: Class) -> u8 {
    class.0.ilog2() as u8
}

fn digest_code(digest: HashFunction) -> u8 {
    digest.digest_bytes() as u8
}
