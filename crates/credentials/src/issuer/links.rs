//! The issuer's signature inside the circuit, and the hidden certificates above it.
//!
//! **Relation.** The signer's key signed the document. If it is hidden, it is the subject's of the
//! first link, whose signer is the subject of the next, and the last key is the anchor's. Each link is
//! valid at the time, though a passport's signer may have expired lately, and fit for its [`Role`].
//! An mdoc's signer has the anchor's country and state,
//! and was valid when it signed. With lists, the credential's own does not revoke it, nor does its
//! root's CRL the last link.
//!
//! A link's issuer name is not compared with the next one's subject, as the signature ties them.

use ark_ff::PrimeField;
use heirloom_circuits::rsa::RsaPadding;
use heirloom_circuits::{HashFunction, Message};
use heirloom_claims::date::TICKS;
use heirloom_claims::gadgets::{INTEGER_BITS, WORD_BYTES, enforce_at_most, read_date, read_digits};
use heirloom_claims::{Among, Context, Form, HiddenText, Read, Room, WitnessWires};
use heirloom_core::key::{Purpose, TRAVEL_DOCUMENT_YEARS};
use heirloom_engine::signature::{
    CircuitField, Key, SignatureShape, SignatureValues, SignatureWires, Signed,
};
use heirloom_lookups::Costs;
use heirloom_r1cs::{Builder, Inputs, Lc, Var};

use super::{AnchorWires, AnchorsShape, IssuerSecrets, Vouching};
use crate::class::Class;
use crate::formats::{Asked, Layout, Role, SignedDocument};
use crate::header::Header;
use crate::holder::key::ISSUER_KEY;
use crate::holder::{Holder, KeyType};
use crate::status::{Kind, Lists, ListsShape};
use crate::{Error, Format, Time};

/// The name of the input that spells the start of a signer's validity, and its form.
pub(super) const NOT_BEFORE: &str = "not before";
const INSTANT: &str = "dddd-dd-ddTdd:dd:ddZ";

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct IssuerShape {
    signature: SignatureShape,
    hidden: Option<KeyType>,
    pub(super) links: Vec<LinkShape>,
    lists: Option<ListsShape>,
    root_lists: Option<ListsShape>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct LinkShape {
    pub(super) layout: Layout,
    parent: KeyType,
    signature: SignatureShape,
    may_have_expired: bool,
}

pub(crate) struct IssuerWires<F: PrimeField> {
    /// The inputs after a shown key's.
    public: Vec<Var<F>>,
    signature: SignatureWires<F>,
    /// The credential's, and then each link's.
    witnesses: Vec<WitnessWires<F>>,
    links: Vec<SignatureWires<F>>,
}

impl IssuerShape {
    pub(crate) fn new(
        vouching: &Vouching,
        header: &Header,
        anchors: &AnchorsShape,
    ) -> Result<Self, Error> {
        let (shown, hidden) = (vouching.key.as_ref().map(KeyType::of), header.hidden.as_ref());
        let signer =
            shown.or(hidden.map(|own| own.key)).ok_or_else(|| Error::bug("there is no signer"))?;
        if !signer.suits(header.algorithm) {
            return Err(Error::invalid_options(format!(
                "{} does not suit the issuer's {signer} key",
                header.algorithm
            )));
        }
        let any_salt = RsaPadding::PssHiddenSalt { least: header.least_salt.into() };
        let pss = header.salt_length().map_or(any_salt, |salt_len| RsaPadding::Pss { salt_len });

        let (all, mut links, mut subject) =
            (hidden.map_or(&[][..], |own| &own.links), Vec::new(), signer);
        for (position, link) in all.iter().enumerate() {
            let below = position.checked_sub(usize::from(header.format != Format::X509));
            let names = anchors
                .names
                .iter()
                .filter_map(|own| own.0.in_subject())
                .filter(|_| position == 0 && header.format == Format::Mdoc);
            let layout = Layout {
                format: Format::X509,
                class: Class((header.class.0 / 2).max(Class::LADDER[0].0)),
                digest: HashFunction::Sha256,
                variant: 0,
                reads: names
                    .map(|path| Read {
                        path,
                        form: Form::Scalar(Among::Only, Room::Text),
                        is_optional: true,
                    })
                    .collect(),
                holder: Some(Holder { key: subject, is_passkey: false, is_in_nonce: false }),
                doc_type: String::new(),
                reads_signing_time: false,
                status: (vouching.root_lists.is_some() && position + 1 == all.len())
                    .then_some(Kind::Serial),
                uri_bytes: 0,
                role: Some(
                    below.map_or(Role::Signer { purposes: vouching.purposes.clone() }, |below| {
                        Role::Authority { below }
                    }),
                ),
            };
            let signature = link
                .parent
                .signature(link.algorithm, RsaPadding::Pss { salt_len: link.salt_length.into() })?;
            let may_have_expired =
                position == 0 && matches!(vouching.purpose, Purpose::TravelDocument);
            links.push(LinkShape { layout, parent: link.parent, signature, may_have_expired });
            subject = link.parent;
        }
        let [lists, root_lists] =
            [&vouching.lists, &vouching.root_lists].map(|own| own.as_ref().map(Lists::shape));
        Ok(Self {
            signature: signer.signature(header.algorithm, pss)?,
            hidden: hidden.map(|own| own.key),
            links,
            lists,
            root_lists,
        })
    }

    pub(crate) fn hashed_bytes(&self) -> usize {
        self.links.iter().map(|link| link.layout.class.0).sum()
    }

    /// It takes the credential's inputs out of `cx`, so those must be complete.
    ///
    /// **Left to the verifier.** The next public inputs must be [`inputs`](Self::inputs).
    pub(crate) fn constrain<F: CircuitField>(
        &self,
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        costs: &'static Costs,
        (layout, document): (&Layout, &SignedDocument<F>),
        anchor: &AnchorWires<F>,
    ) -> Result<IssuerWires<F>, Error> {
        let verify = |b: &mut Builder<F>,
                      cx: &mut Context<F>,
                      shape: SignatureShape,
                      key: Key<'_, F>,
                      message: &Message<F>| {
            shape.key(b, costs, key)?.verify(b, cx.hasher(shape.hash()), Signed::Message(message))
        };
        let mut key = self.hidden.map(|kind| (kind, kind.allocate(b, &mut cx.witness, ISSUER_KEY)));
        let signer = key.as_ref().map_or(Key::Public, |(_, bytes)| Key::Hidden(bytes));
        let signature = verify(b, cx, self.signature, signer, &document.message)?;
        let mut wires =
            IssuerWires { public: Vec::new(), signature, witnesses: Vec::new(), links: Vec::new() };

        if let Some(lists) = self.lists {
            let owner = match &key {
                Some(key) if layout.format == Format::X509 && !self.links.is_empty() => {
                    Some(fingerprint(b, cx, key)?)
                }
                Some(_) => Some(anchor.fingerprint.clone().ok_or_else(unread)?),
                None => None,
            };
            let reference = document.status.as_ref().ok_or_else(unread)?;
            b.scope("status", |b| {
                lists.enforce(b, cx, &mut wires.public, reference, owner.as_ref())
            });
        }
        wires.witnesses.push(std::mem::take(&mut cx.witness));
        let Some(key) = &mut key else { return Ok(wires) };
        let top = anchor.fingerprint.as_ref().ok_or_else(unread)?;

        for (position, link) in self.links.iter().enumerate() {
            b.scope("link", |b| {
                let own = link.read(b, cx, &mut wires.public, &key.1, anchor)?;
                if position == 0 && layout.format.has_signing_time() {
                    enforce_signed_since(
                        b,
                        &mut cx.witness,
                        document.signed_at.as_ref().ok_or_else(unread)?,
                        &own.period[0],
                    );
                }
                if let Some(lists) = self.root_lists.filter(|_| position + 1 == self.links.len()) {
                    let reference = own.status.as_ref().ok_or_else(unread)?;
                    b.scope("status", |b| {
                        lists.enforce(b, cx, &mut wires.public, reference, Some(top))
                    });
                }
                *key = (link.parent, link.parent.allocate(b, &mut cx.witness, ISSUER_KEY));
                wires.links.push(verify(b, cx, link.signature, Key::Hidden(&key.1), &own.message)?);
                wires.witnesses.push(std::mem::take(&mut cx.witness));
                Ok::<_, Error>(())
            })?;
        }
        let own = fingerprint(b, cx, key)?;
        b.enforce_equal("is trusted", own, top);
        Ok(wires)
    }

    pub(crate) fn inputs<F: CircuitField>(
        &self,
        costs: &Costs,
        vouching: &Vouching,
        time: Time,
    ) -> Result<Vec<F>, Error> {
        let key = vouching.key.as_ref().map(|key| self.signature.key_inputs(costs, key.material()));
        Ok([key.transpose()?.unwrap_or_default(), self.later_inputs(vouching, time)].concat())
    }

    fn later_inputs<F: PrimeField>(&self, vouching: &Vouching, time: Time) -> Vec<F> {
        let times = self.links.iter().map(|_| Format::X509.time_number(time).into());
        let [lists, root_lists] =
            [&vouching.lists, &vouching.root_lists].map(|own| own.iter().flat_map(Lists::inputs));
        lists.chain(times).chain(root_lists).collect()
    }
}

impl LinkShape {
    /// **Relation.** The result is a certificate for the key `subject`, valid at the next public
    /// input, whose subject has the names that the anchor fixes.
    fn read<F: PrimeField>(
        &self,
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        public: &mut Vec<Var<F>>,
        subject: &[Lc<F>],
        anchor: &AnchorWires<F>,
    ) -> Result<SignedDocument<F>, Error> {
        let name_at = |read: &Read| {
            super::Name::ALL.into_iter().find(|own| own.in_subject().as_ref() == Some(&read.path))
        };
        let names =
            self.layout.reads.iter().map(name_at).collect::<Option<Vec<_>>>().ok_or_else(unread)?;
        let guards = Vec::from_iter(names.iter().map(|&name| anchor.fixes(name)));
        let mut own = Asked { layout: &self.layout, guards: &guards, holder_key: subject }
            .constrain(b, cx)?;
        for (name, value) in names.into_iter().zip(&own.claims) {
            anchor.enforce_names(b, &1.into(), value, |other| other == name);
        }
        let time = b.public("time");
        public.push(time);
        // A certificate's times are `YYYYMMDDhhmmss`.
        let years = if self.may_have_expired { TRAVEL_DOCUMENT_YEARS } else { 0 };
        own.period[1] = &own.period[1] + i64::from(years) * 10i64.pow(10);
        own.enforce_valid_at(b, time);
        Ok(own)
    }
}

impl<F: CircuitField> IssuerWires<F> {
    /// `document` is the credential's witness.
    pub(crate) fn assign(
        &self,
        inputs: &mut Inputs<'_, F>,
        (shape, vouching, time): (&IssuerShape, &Vouching, Time),
        document: &heirloom_claims::Witness,
        secrets: &IssuerSecrets,
    ) -> Result<(), Error> {
        self.public
            .iter()
            .zip(shape.later_inputs(vouching, time))
            .for_each(|(&var, value)| inputs.set_field(var, value));
        for (wires, witness) in
            self.witnesses.iter().zip([document].into_iter().chain(&secrets.links))
        {
            wires.assign(inputs, witness)?;
        }
        for (wires, (key, signature)) in
            [&self.signature].into_iter().chain(&self.links).zip(&secrets.signatures)
        {
            wires.assign(inputs, SignatureValues { key: key.material(), signature })?;
        }
        Ok(())
    }
}

/// **Relation.** The result is a word of the fingerprint of the key with these bytes.
fn fingerprint<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    (kind, bytes): &(KeyType, Vec<Lc<F>>),
) -> Result<Lc<F>, Error> {
    let message = Message::fixed(kind.framed(bytes)?);
    let digest = b.scope("fingerprint", |b| cx.hasher(HashFunction::Sha256).digest(b, &message));
    Ok(Lc::from_bits(&digest.bits_le()[..8 * WORD_BYTES]))
}

/// **Relation.** An mdoc's `signed_at` is not before the certificate's `start`. The two count time
/// differently, so the prover spells the instant and it is read both ways.
fn enforce_signed_since<F: PrimeField>(
    b: &mut Builder<F>,
    witness: &mut WitnessWires<F>,
    signed_at: &Lc<F>,
    start: &Lc<F>,
) {
    let (bytes, one) = (witness.bytes(b, NOT_BEFORE, INSTANT.len()), Lc::from(1));
    let digits = read_digits(b, &one, &bytes, INSTANT);
    b.enforce_equal("is the certificate's start", digits, start);
    let date = read_date(b, &one, &HiddenText::new(bytes, (INSTANT.len() as i64).into()));
    enforce_at_most(b, "signed by a valid key", date.second * TICKS, signed_at, INTEGER_BITS);
}

fn unread() -> Error {
    Error::bug("the circuit has not read what the issuer's part needs")
}
