//! The circuit of a general ring signature.
//!
//! **Relation.** One of the table's names is that of a key which signed the request, in the form
//! that the name states.
//!
//! No branch is ever switched off. Each checks a signature, and those that the member does not need
//! check one by a throwaway key, whose name is in no ring.
//!
//! **Left to the verifier.** The public inputs must be [`Public::inputs`], for names of checked keys.

use ark_ff::PrimeField;
use heirloom_circuits::{HashEncoding, HashFunction, Hasher};
use heirloom_core::Error;
use heirloom_engine::signature::CircuitField;
use heirloom_engine::{Curve, Relation, Transcript, Wires};
use heirloom_r1cs::{Builder, Inputs, Lc, Size, Var};
use sha2::{Digest, Sha256};

use super::Name;
use super::branch::Branch;
use super::signed::{LABEL, Request, SignedWires};
use super::witness::Witness;
use crate::RingKeyType;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub(super) rows: usize,
    pub(super) has_p256: bool,
    pub(super) has_ed25519: bool,
    pub(super) rsa: Option<RsaShape>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct RsaShape {
    pub(super) most_bytes: usize,
    /// The bits that are set in any exponent.
    pub(super) exponent_bits: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Public<'a> {
    pub(super) names: &'a [Name],
    pub(super) request: &'a Request,
}

impl Public<'_> {
    fn inputs<F: PrimeField>(self) -> Vec<F> {
        let bytes = [&self.request[LABEL.len()..], &Sha256::digest(self.request)].concat();
        bytes
            .into_iter()
            .map(F::from)
            .chain(self.names.iter().map(|name| name.to_field()))
            .collect()
    }
}

impl Shape {
    /// The first branches, in order. RSA's is the last.
    pub(super) fn curves(&self) -> impl Iterator<Item = RingKeyType> + use<> {
        let p256 = self.has_p256.then_some(RingKeyType::P256);
        p256.into_iter().chain(self.has_ed25519.then_some(RingKeyType::Ed25519))
    }
}

struct RingWires<F: PrimeField> {
    public: Vec<Var<F>>,
    signed: Option<SignedWires<F>>,
    branches: Vec<Branch<F>>,
    member: Var<F>,
}

impl Relation for Shape {
    type Public<'a> = Public<'a>;
    type Witness<'a> = &'a Witness;

    fn curve(&self) -> Curve {
        if self.has_ed25519 && !self.has_p256 { Curve::Ed25519 } else { Curve::P256 }
    }

    fn constrain<F: CircuitField>(
        &self,
        b: &mut Builder<F>,
    ) -> Result<Box<dyn Wires<Self, F>>, Error> {
        let [statement, request_digest, table] =
            [("statement", 32), ("request digest", 32), ("table", self.rows)]
                .map(|(name, count)| Vec::from_iter((0..count).map(|_| b.public(name))));
        let sha256 = &mut Hasher::new(HashFunction::Sha256, HashEncoding::Words);

        let (mut checked, mut signed) = (Vec::new(), None);
        for kind in self.curves() {
            let signed =
                signed.get_or_insert_with(|| SignedWires::new(b, &statement, &request_digest));
            checked.push(b.scope(kind.name(), |b| Branch::on_curve(b, sha256, kind, signed))?);
        }
        if let Some(shape) = self.rsa {
            checked.push(b.scope("RSA", |b| Branch::rsa(b, sha256, shape, &request_digest)));
        }
        let (branches, names) = checked.into_iter().unzip();

        let member = b.secret("member", Size::Full);
        b.scope("branch", |b| enforce_among(b, member, names));
        b.scope("row", |b| enforce_among(b, member, table.iter().map(|&own| own.into()).collect()));
        let public = [statement, request_digest, table].concat();
        Ok(Box::new(RingWires { public, signed, branches, member }))
    }
}

/// **Relation.** `member` is one of `names`. One row a name.
///
/// The choices add up to one, so some choice is not zero, and there the name is the member's. They
/// need no rows to make them bits: among distinct names that leaves them one solution.
fn enforce_among<F: PrimeField>(b: &mut Builder<F>, member: Var<F>, names: Vec<Lc<F>>) {
    let choices = Vec::from_iter(names.iter().map(|_| b.witness("choice", Size::Bit)));
    for (name, &choice) in names.iter().zip(&choices) {
        b.enforce("is the member", name - member, choice, 0);
    }
    b.enforce_equal("one is chosen", choices.iter().copied().sum::<Lc<F>>(), 1);
    b.hint(move |frame| {
        for (name, &choice) in names.iter().zip(&choices) {
            frame.set(choice, i64::from((frame.eval(name) - frame.get(member)).is_zero()));
        }
    });
}

impl<F: CircuitField> Wires<Shape, F> for RingWires<F> {
    fn assign(
        &self,
        inputs: &mut Inputs<'_, F>,
        public: Public<'_>,
        witness: &Witness,
        _: &mut Transcript,
    ) -> Result<Vec<u8>, Error> {
        self.public.iter().zip(public.inputs()).for_each(|(&var, own)| inputs.set_field(var, own));
        self.signed.iter().for_each(|own| own.assign(inputs, &witness.signed));
        for (branch, answer) in self.branches.iter().zip(&witness.answers) {
            branch.assign(inputs, answer)?;
        }
        inputs.set_field(self.member, witness.member.to_field());
        Ok(Vec::new())
    }

    fn public_inputs(
        &self,
        public: Public<'_>,
        _: &mut &[u8],
        _: &mut Transcript,
    ) -> Result<Vec<F>, Error> {
        Ok(public.inputs())
    }
}
