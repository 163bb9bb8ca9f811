//! A statement's circuit on Dorian: building, proving and verifying.

use heirloom_dorian::{Dorian, Prepared};
use heirloom_lookups::{Costs, finish};
use heirloom_r1cs::{Builder, CostReport, Inputs, Var};

use crate::advice::AdviceWires;
use crate::context::Context;
use crate::issuer::Key;
use crate::suite::{Field, OnT256, OnT25519, Suite};
use crate::{Custom, Error, Secrets, Statement};

/// The prover and verifier of every statement that differs from a first one only in its request's
/// nonce, audience and time.
pub struct System {
    shape: Vec<u8>,
    custom_predicates: Vec<Custom>,
    engine: AnyEngine,
}

enum AnyEngine {
    T256(Box<Engine<OnT256>>),
    T25519(Box<Engine<OnT25519>>),
}

macro_rules! on_either_group {
    ($any:expr, $engine:ident => $body:expr) => {
        match $any {
            AnyEngine::T256($engine) => $body,
            AnyEngine::T25519($engine) => $body,
        }
    };
}

impl System {
    /// Builds the circuit.
    ///
    /// # Errors
    ///
    /// If no credential of the summary's format can meet the statement within the limits.
    pub fn new(statement: &Statement<'_>) -> Result<Self, Error> {
        let engine = match statement.issuer.0 {
            Key::Rsa { .. } | Key::P256 { .. } => {
                AnyEngine::T256(Box::new(Engine::new(statement)?))
            }
            Key::Ed25519(_) => AnyEngine::T25519(Box::new(Engine::new(statement)?)),
        };
        Ok(Self {
            shape: statement.shape(),
            custom_predicates: statement.custom_predicates(),
            engine,
        })
    }

    /// Whether `statement` has this circuit.
    pub fn serves(&self, statement: &Statement<'_>) -> bool {
        self.shape == statement.shape() && self.custom_predicates == statement.custom_predicates()
    }

    /// The circuit's constraints and variables, by gadget.
    pub fn cost(&self) -> CostReport {
        on_either_group!(&self.engine, engine => engine.dorian.circuit().cost())
    }

    /// Builds now the tables that the first proof would otherwise build.
    pub fn precompute(&self) {
        on_either_group!(&self.engine, engine => engine.dorian.precompute());
    }

    /// Commits once to what stays the same between one credential's proofs. From then on this
    /// system is as secret as the credential. The holder need not have signed yet.
    ///
    /// # Errors
    ///
    /// As for [`prove`](Self::prove), except that nothing is checked to be true.
    pub fn prepare(
        &mut self,
        statement: &Statement<'_>,
        secrets: &Secrets,
        signature: &[u8],
    ) -> Result<(), Error> {
        self.require_serves(statement)?;
        on_either_group!(&mut self.engine, engine => {
            let prepared = engine.dorian.prepare(engine.inputs(statement, secrets, signature)?);
            engine.prepared = Some(prepared.map_err(unprovable)?);
        });
        Ok(())
    }

    /// Proves the statement, bound to `context`. `signature` is the issuer's: as long as an RSA
    /// modulus, `r‖s` or `R‖s`.
    ///
    /// # Errors
    ///
    /// If the statement has another circuit, or a signature is not valid.
    pub fn prove(
        &self,
        statement: &Statement<'_>,
        secrets: &Secrets,
        signature: &[u8],
        context: &[u8],
    ) -> Result<Vec<u8>, Error> {
        self.require_serves(statement)?;
        let transcript = &mut statement.transcript(context);
        on_either_group!(&self.engine, engine => {
            let inputs = engine.inputs(statement, secrets, signature)?;
            match &engine.prepared {
                Some(prepared) => engine.dorian.prove_prepared(prepared, inputs, transcript),
                None => engine.dorian.prove(inputs, transcript),
            }
        })
        .map_err(unprovable)
    }

    /// Verifies a proof of the statement.
    ///
    /// # Errors
    ///
    /// If the statement has another circuit, or the proof does not hold.
    pub fn verify(
        &self,
        statement: &Statement<'_>,
        proof: &[u8],
        context: &[u8],
    ) -> Result<(), Error> {
        self.require_serves(statement)?;
        on_either_group!(&self.engine, engine => {
            let mut public = Context::public_inputs(statement.time).to_vec();
            public.extend(engine.suite.public_inputs(statement.issuer, &statement.holder_message())?);
            engine.dorian.verify(&public, proof, &mut statement.transcript(context))
        })
        .map_err(|_| {
            Error::proof_rejected(
                "the presentation does not hold: it is damaged, or was made for another request",
            )
        })
    }

    fn require_serves(&self, statement: &Statement<'_>) -> Result<(), Error> {
        if self.serves(statement) {
            return Ok(());
        }
        Err(Error::internal("the circuit was built for another statement"))
    }
}

fn unprovable(error: heirloom_dorian::ProveError) -> Error {
    Error::internal(format!("no proof could be made: {error}"))
}

pub(crate) struct Engine<S: Suite> {
    pub(crate) dorian: Dorian<S::Group>,
    time: [Var<Field<S>>; 2],
    advice: AdviceWires<Field<S>>,
    suite: S,
    prepared: Option<Prepared<S::Group>>,
}

impl<S: Suite> Engine<S> {
    pub(crate) fn new(statement: &Statement<'_>) -> Result<Self, Error> {
        let mut b = Builder::new();
        let mut cx = Context::new(&mut b, statement.issuer.holder(statement.request));
        let signed = statement.summary.format().build(&mut b, &mut cx, statement)?;
        if signed.holder_key.is_some() != cx.holder.is_some() {
            return Err(Error::internal("the circuit does not bind the holder as was asked"));
        }
        let message = statement.holder_message();
        let suite = S::constrain(&mut b, &mut cx, statement.issuer, &signed, &message)?;
        let dorian = Dorian::new(finish(b, &Costs::DORIAN).map_err(Error::bug)?.0);
        let time = [cx.unix_time, cx.time_digits];
        Ok(Self { dorian, time, advice: cx.advice, suite, prepared: None })
    }

    pub(crate) fn inputs(
        &self,
        statement: &Statement<'_>,
        secrets: &Secrets,
        signature: &[u8],
    ) -> Result<Inputs<'_, Field<S>>, Error> {
        let mut inputs = self.dorian.circuit().inputs();
        for (var, value) in self.time.into_iter().zip(Context::public_inputs(statement.time)) {
            inputs.set_field(var, value);
        }
        self.advice.assign(&mut inputs, &secrets.advice)?;
        self.suite.assign(&mut inputs, statement.issuer, signature, secrets.holder.as_ref())?;
        Ok(inputs)
    }
}
