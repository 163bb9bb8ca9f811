//! Predicates that a library user writes as constraints.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ark_ff::PrimeField;
use heirloom_curves::fields::{Ed25519Base, P256Base};
use heirloom_r1cs::Builder;

use crate::{Hidden, Kind, Predicate, Value};

/// A test of one hidden claim, which holder and verifier both add to their request.
pub trait CustomPredicate: Send + Sync + 'static {
    /// How presentations describe the test. Holder and verifier must give the same.
    fn name(&self) -> String;

    /// The type that the claim is proved to have.
    fn kind(&self) -> Kind;

    /// The test in the clear, so that a holder who fails it gets a plain error.
    fn holds(&self, claim: &Value) -> bool;

    /// The test as constraints, which alone decide what the verifier accepts.
    fn enforce<F: PrimeField>(&self, b: &mut Builder<F>, claim: &Hidden<F>);
}

/// A [`CustomPredicate`] inside a [`Predicate`], which is made from one with `into`.
#[derive(Clone)]
pub struct Custom {
    name: String,
    kind: Kind,
    test: Arc<dyn Erased>,
}

trait Erased: Send + Sync {
    fn test(&self, claim: &Value) -> bool;
    /// Adds the constraints, and says whether the field was one of those that issuers use.
    fn constrain(&self, b: &mut dyn Any, claim: &dyn Any) -> bool;
}

impl<P: CustomPredicate> Erased for P {
    fn test(&self, claim: &Value) -> bool {
        self.holds(claim)
    }

    fn constrain(&self, b: &mut dyn Any, claim: &dyn Any) -> bool {
        fn over<F: PrimeField>(p: &impl CustomPredicate, b: &mut dyn Any, claim: &dyn Any) -> bool {
            let typed = b.downcast_mut::<Builder<F>>().zip(claim.downcast_ref::<Hidden<F>>());
            typed.map(|(b, claim)| p.enforce(b, claim)).is_some()
        }
        over::<P256Base>(self, b, claim) || over::<Ed25519Base>(self, b, claim)
    }
}

impl Custom {
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }

    pub(crate) fn holds(&self, claim: &Value) -> bool {
        self.test.test(claim)
    }

    #[doc(hidden)]
    pub fn enforce<F: PrimeField>(&self, b: &mut Builder<F>, claim: &Hidden<F>) {
        if !self.test.constrain(b, claim) {
            b.fail("a custom predicate met an unknown field");
        }
    }
}

/// Only copies of one value are equal, since a name does not decide the constraints.
impl PartialEq for Custom {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.test, &other.test)
    }
}

impl Eq for Custom {}

impl Hash for Custom {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl<P: CustomPredicate> From<P> for Predicate {
    fn from(test: P) -> Self {
        Self::Custom(Custom { name: test.name(), kind: test.kind(), test: Arc::new(test) })
    }
}

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Custom").field(&self.name).finish()
    }
}
