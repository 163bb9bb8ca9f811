//! Dorian: a transparent zero-knowledge argument for two-round R1CS with gates on words, over any prime-order group.
//!
//! It needs no set-up and no key files; its generators are hashed to the group. [`notes`] derives
//! the protocol and says what masks each element of a proof.
//!
//! ```
//! use heirloom_curves::{T256, fields::P256Base};
//! use heirloom_dorian::{Dorian, Transcript};
//! use heirloom_r1cs::{Builder, Size};
//!
//! let mut b = Builder::<P256Base>::new();
//! let (root, square) = (b.secret("root", Size::Full), b.public("square"));
//! b.enforce("is the square", root, root, square);
//! let dorian = Dorian::<T256>::new(b.finish()?);
//!
//! let mut inputs = dorian.circuit().inputs();
//! inputs.set(root, 7);
//! inputs.set(square, 49);
//! let proof = dorian.prove(inputs, &mut Transcript::new(b"example"))?;
//! dorian.verify(&[49.into()], &proof, &mut Transcript::new(b"example"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The prover's running time and memory accesses depend on the witness.

mod archive;
mod channel;
mod claim;
mod commit;
mod decoys;
mod eq;
mod error;
mod functional;
mod generators;
mod inner;
mod layout;
mod lazy;
pub mod notes;
mod opening;
mod outer;
mod phase;
mod prover;
#[cfg(test)]
mod tests;
mod verifier;

use std::sync::{Arc, OnceLock};

use heirloom_curves::Group;
use heirloom_r1cs::Circuit;
pub use merlin::Transcript;
#[cfg(not(feature = "tracing"))]
pub use phase::Untraced;
#[cfg(feature = "tracing")]
#[doc(hidden)]
pub use tracing;

pub use crate::commit::Prepared;
pub use crate::error::{ProveError, VerifyError};
pub use crate::verifier::Equation;

use crate::functional::Transposed;
use crate::generators::Generators;
use crate::layout::Layout;
use crate::outer::RowPrograms;

/// The prover and verifier of one circuit. Building it is cheap, and it can be used many times.
pub struct Dorian<G: Group> {
    circuit: Circuit<G::Scalar>,
    layout: Layout,
    is_archive: bool,
    /// Derived on first use, so that a proof of the wrong length is refused before any group work.
    generators: OnceLock<Arc<Generators<G>>>,
    transposed: OnceLock<Vec<Transposed<G::Scalar>>>,
    programs: OnceLock<RowPrograms<G::Scalar>>,
}

impl<G: Group> Dorian<G> {
    /// Lays the circuit out for proving and verifying.
    pub fn new(circuit: Circuit<G::Scalar>) -> Self {
        let layout = Layout::new(&circuit);
        Self::with(circuit, layout)
    }

    fn with(circuit: Circuit<G::Scalar>, layout: Layout) -> Self {
        let (generators, transposed, programs) = Default::default();
        Self { circuit, layout, is_archive: false, generators, transposed, programs }
    }

    /// The circuit.
    pub fn circuit(&self) -> &Circuit<G::Scalar> {
        &self.circuit
    }

    /// The length in bytes of every proof for this circuit.
    pub fn proof_len(&self) -> usize {
        if self.is_archive {
            return self.archived_len();
        }
        self.layout.points() * G::ENCODED_LEN + self.layout.scalars() * channel::SCALAR_LEN
    }

    /// Builds now the tables that the first proof would otherwise build.
    pub fn precompute(&self) {
        let _span = phase!("tables");
        self.generators().tables();
        self.transposed();
        self.programs();
    }

    fn generators(&self) -> &Generators<G> {
        let layout = &self.layout;
        cached(&self.generators, || Generators::shared(layout.width, layout.opened_len())).as_ref()
    }

    fn transposed(&self) -> &[Transposed<G::Scalar>] {
        cached(&self.transposed, || Transposed::all(&self.circuit, &self.layout)).as_slice()
    }

    fn programs(&self) -> &RowPrograms<G::Scalar> {
        cached(&self.programs, || RowPrograms::new(&self.circuit, &self.layout))
    }
}

/// `get_or_init` that holds no lock while it builds. A rayon worker that waits inside `build` can
/// steal a job which asks for the same cell, and would deadlock on its own lock.
fn cached<T>(cell: &OnceLock<T>, build: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let built = build();
        cell.get_or_init(|| built)
    })
}
