//! What a format's circuit is given, and what it hands back.

use ark_ff::PrimeField;
use heirloom_circuits::{HashEncoding, HashFunction, Hasher, Message};
use heirloom_r1cs::{Builder, Lc, Var};

use crate::advice::AdviceWires;
use crate::gadgets::Selector;
use crate::{Claim, Error, HolderKind, Kind, Path, Predicate, Request, Statement, Time, Value};

/// The state that the gadgets of one circuit share.
pub(crate) struct Context<F> {
    /// The type of key that must sign, if the request asks for holder binding.
    pub(crate) holder: Option<HolderKind>,
    /// The request's time as seconds since 1970, a public input.
    pub(crate) unix_time: Var<F>,
    /// The request's time as the number `YYYYMMDDhhmmss`, a public input.
    pub(crate) time_digits: Var<F>,
    pub(crate) advice: AdviceWires<F>,
    pub(crate) selector: Selector,
    hashers: Vec<Hasher<F>>,
}

impl<F: PrimeField> Context<F> {
    /// Allocates the first public inputs. A format allocates none of its own.
    pub(crate) fn new(b: &mut Builder<F>, holder: Option<HolderKind>) -> Self {
        Self {
            holder,
            unix_time: b.public("time"),
            time_digits: b.public("time"),
            advice: AdviceWires::new(),
            selector: Selector::default(),
            hashers: Vec::new(),
        }
    }

    pub(crate) fn public_inputs(time: Time) -> [F; 2] {
        [time.unix().into(), time.digits().into()]
    }

    /// The circuit's one hasher for `function`, so that all its blocks share a template.
    pub(crate) fn hasher(&mut self, function: HashFunction) -> &mut Hasher<F> {
        let known = self.hashers.iter().position(|hasher| hasher.function() == function);
        let position = known.unwrap_or_else(|| {
            self.hashers.push(Hasher::new(function, HashEncoding::Bits));
            self.hashers.len() - 1
        });
        &mut self.hashers[position]
    }
}

/// What a format leaves to the signature checks.
pub(crate) struct Signed<F> {
    /// What the issuer signed. It is hashed afterwards, which proves its bytes below 256.
    pub(crate) message: Message<F>,
    /// With holder binding, the bytes of the key inside the credential: big-endian `x‖y` for
    /// P-256, or the encoding for Ed25519.
    pub(crate) holder_key: Option<Vec<Lc<F>>>,
}

/// One thing to prove about the claim at a path.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub(crate) path: &'a Path,
    pub(crate) test: Test<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Test<'a> {
    /// The claim is this public value: it is revealed, or tested with `==`.
    Equals(&'a Value),
    /// The claim is an array with this element.
    Contains(&'a Value),
    /// The claim is of this kind, and as a [`Hidden`](crate::Hidden) meets the predicate.
    Hidden(Kind, &'a Predicate),
}

impl<'a> Query<'a> {
    /// The revealed claims, then the request's conditions, each in order.
    pub(crate) fn all(request: &'a Request, revealed: &'a [Claim]) -> Result<Vec<Self>, Error> {
        let revealed = revealed
            .iter()
            .map(|claim| Ok(Self { path: claim.path(), test: Test::Equals(claim.value()) }));
        let required = request.conditions().iter().map(|condition| {
            let test = match (&condition.predicate, condition.predicate.kind()) {
                (Predicate::Equal(value), _) => Test::Equals(value),
                (Predicate::Contains(value), _) => Test::Contains(value),
                (predicate, Some(kind)) => Test::Hidden(kind, predicate),
                (_, None) => return Err(Error::internal("the request was not validated")),
            };
            Ok(Self { path: &condition.path, test })
        });
        revealed.chain(required).collect()
    }

    pub(crate) fn of(statement: &Statement<'a>) -> Result<Vec<Self>, Error> {
        Self::all(statement.request, statement.summary.claims())
    }
}
