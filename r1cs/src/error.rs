/// Why a circuit could not be built or solved. No variant holds a witness value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A gadget misused the builder, or found that its constraints would be unsound.
    #[error("cannot build {gadget}: {reason}")]
    Build {
        /// The path of the gadget that was being built.
        gadget: String,
        /// What it did wrong.
        reason: String,
    },
    /// Neither the inputs nor a hint gave this variable a value.
    #[error("no value was supplied for {0}")]
    Unassigned(String),
    /// The inputs or the challenges do not belong to this circuit.
    #[error("the {0} do not belong to this circuit")]
    Mismatch(&'static str),
    /// The circuit was to be exported to a system of one round.
    #[error("the circuit draws challenges, as lookups do, so it cannot be exported")]
    Interactive,
    /// The circuit was to be exported to a system of quadratic rows.
    #[error("the circuit has gates on words, so it cannot be exported")]
    Gates,
}
