//! The back end of a shape: Dorian, or the parameters of a set-up.

use std::sync::LazyLock;

use heirloom_core::Error;

use super::circuit::{Public, Witness};
use super::{ProveOptions, Shape, VerifyOptions};
#[cfg(feature = "pairing")]
use super::{ProvingParameters, VerifyingParameters};
use crate::{Cache, Equation, Prepared, System, Transcript};

pub(super) fn dorian(shape: &Shape) -> Result<System<Shape>, Error> {
    static SYSTEMS: LazyLock<Cache<Shape>> = LazyLock::new(Cache::default);
    if shape.backend.needs_setup() {
        let message = format!("{} needs the parameters of a set-up", shape.backend);
        return Err(Error::invalid_options(message));
    }
    SYSTEMS.system(shape)
}

pub(super) enum Prover {
    Dorian(System<Shape>),
    #[cfg(feature = "pairing")]
    Pairing(ProvingParameters),
}

impl Prover {
    /// `shape` was made from `options`, so it is that of their parameters, if they have any.
    #[cfg_attr(not(feature = "pairing"), expect(unused_variables))]
    pub(super) fn new(shape: &Shape, options: &ProveOptions) -> Result<Self, Error> {
        #[cfg(feature = "pairing")]
        if let Some(parameters) = &options.parameters {
            return Ok(Self::Pairing(parameters.clone()));
        }
        dorian(shape).map(Self::Dorian)
    }

    /// With pairings nearly all of the work follows the challenges, so none can be done early.
    pub(super) fn dorian(&self) -> Option<&System<Shape>> {
        match self {
            Self::Dorian(system) => Some(system),
            #[cfg(feature = "pairing")]
            Self::Pairing(_) => None,
        }
    }

    pub(super) fn setup_tag(&self) -> Option<super::proof::SetupTag> {
        match self {
            Self::Dorian(_) => None,
            #[cfg(feature = "pairing")]
            Self::Pairing(parameters) => Some(parameters.verifying().tag()),
        }
    }

    pub(super) fn prove(
        &self,
        public: Public<'_>,
        witness: Witness<'_>,
        prepared: Option<&Prepared>,
        transcript: Transcript,
    ) -> Result<Vec<u8>, Error> {
        match self {
            Self::Dorian(system) => system.prove(public, witness, prepared, transcript),
            #[cfg(feature = "pairing")]
            Self::Pairing(parameters) => parameters.prover.prove(public, witness, transcript),
        }
    }
}

pub(super) enum Verifier {
    Dorian(System<Shape>),
    #[cfg(feature = "pairing")]
    Pairing(VerifyingParameters),
}

impl Verifier {
    /// Any parameters in `options` must be for `shape`.
    #[cfg_attr(not(feature = "pairing"), expect(unused_variables))]
    pub(super) fn new(shape: &Shape, options: &VerifyOptions) -> Result<Self, Error> {
        #[cfg(feature = "pairing")]
        if let Some(parameters) = &options.parameters {
            return Ok(Self::Pairing(parameters.clone()));
        }
        dorian(shape).map(Self::Dorian)
    }

    pub(super) fn equation(
        &self,
        public: Public<'_>,
        body: &[u8],
        transcript: Transcript,
    ) -> Result<Equation, Error> {
        match self {
            Self::Dorian(system) => system.equation(public, body, transcript),
            #[cfg(feature = "pairing")]
            Self::Pairing(parameters) => parameters.0.equation(public, body, transcript),
        }
    }
}
