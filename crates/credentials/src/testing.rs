//! The parsing half of a circuit, without the signatures, against honest and dishonest provers.

mod whole;

use std::collections::{BTreeMap, BTreeSet};

use heirloom_curves::fields::P256Base as F;
use heirloom_r1cs::{Builder, Circuit, Failure, Inputs};

pub(crate) use self::whole::{IsOdd, NOT_EQUAL, Party, Whole};
use crate::advice::Advice;
use crate::context::Context;
use crate::*;

/// 2023-11-14T22:13:20Z.
pub(crate) const NOW: u64 = 1_700_000_000;

pub(crate) fn request() -> Request {
    Request::new("nonce", "audience", Time::from_unix(NOW).unwrap()).without_holder_binding()
}

/// Most tokens in these tests are untyped, which a request has to allow.
pub(crate) fn taking(format: Format, request: Request) -> Request {
    match (format, request.format()) {
        (Format::UntypedSdJwt, None) => request.with_format(format),
        _ => request,
    }
}

pub(crate) fn issuer() -> Issuer {
    Issuer::p256([0; 32], [0; 32])
}

pub(crate) fn refusal(credential: impl AsRef<[u8]>, request: &Request) -> Error {
    let answer = Credential::parse(credential.as_ref())
        .and_then(|c| c.answer(&issuer(), &taking(c.format(), request.clone())));
    answer.err().expect("the credential is refused")
}

/// An honest answer, which a test then turns into a dishonest one.
#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) request: Request,
    pub(crate) summary: Summary,
    pub(crate) advice: Advice,
}

impl Case {
    pub(crate) fn new(credential: impl AsRef<[u8]>, request: Request) -> Self {
        let credential = Credential::parse(credential.as_ref()).unwrap();
        let request = taking(credential.format(), request);
        let (summary, secrets) = credential.answer(&issuer(), &request).unwrap();
        Self { request, summary, advice: secrets.advice }
    }

    pub(crate) fn with_number(mut self, name: &str, position: usize, number: usize) -> Self {
        self.advice.numbers.get_mut(name).unwrap()[position] = number;
        self
    }

    pub(crate) fn with_message(mut self, name: &str, position: usize, bytes: &[u8]) -> Self {
        *self.advice.messages.get_mut(name).unwrap()[position] = bytes.to_vec();
        self
    }

    /// Keeps the advice, but claims to answer `request` with the `revealed` values.
    pub(crate) fn claiming(self, request: Request, revealed: &[Value]) -> Self {
        let (format, sizes) = (self.summary.format(), self.summary.sizes().to_vec());
        let request = taking(format, request);
        let summary = Summary::new(format, sizes, &request, revealed.to_vec()).unwrap();
        Self { request, summary, ..self }
    }

    pub(crate) fn run<T>(&self, test: impl FnOnce(&Circuit<F>, Inputs<'_, F>) -> T) -> T {
        let (issuer, mut b) = (issuer(), Builder::<F>::new());
        let statement = Statement::new(&issuer, &self.request, &self.summary).unwrap();
        let mut cx = Context::new(&mut b, issuer.holder(&self.request));
        self.summary.format().build(&mut b, &mut cx, &statement).unwrap();
        let circuit = b.finish().unwrap();
        let mut inputs = circuit.inputs();
        let time = Context::public_inputs(statement.time);
        for (var, value) in [cx.unix_time, cx.time_digits].into_iter().zip(time) {
            inputs.set_field(var, value);
        }
        cx.advice.assign(&mut inputs, &self.advice).unwrap();
        test(&circuit, inputs)
    }

    pub(crate) fn failures(&self) -> Vec<Failure<F>> {
        self.run(|circuit, inputs| circuit.failures(inputs).unwrap())
    }

    #[track_caller]
    pub(crate) fn holds(self) -> Self {
        assert_eq!(self.failures(), []);
        self
    }

    #[track_caller]
    pub(crate) fn fails(&self, constraint: &str) {
        let failures = self.failures();
        assert!(failures.iter().any(|own| own.is(constraint)), "{constraint}: {failures:?}");
    }

    /// The forgery is complete but for `constraint`, so nothing else would catch it.
    #[track_caller]
    pub(crate) fn fails_only(&self, constraint: &str) {
        let failures = self.failures();
        let is_it = !failures.is_empty() && failures.iter().all(|own| own.is(constraint));
        assert!(is_it, "{constraint}: {failures:?}");
    }

    /// Each kind of value is changed where the machines are busy, and a row of its name must notice.
    pub(crate) fn pins_each_kind_by_its_own_row(&self) {
        self.run(|circuit, inputs| {
            let rows: BTreeSet<_> = circuit.constraint_names().collect();
            let mut by_name = BTreeMap::<_, Vec<_>>::new();
            for wire in circuit.all_wires() {
                by_name.entry(circuit.name_of(wire)).or_default().push(wire);
            }
            by_name.retain(|name, _| rows.contains(name) && !name.contains("sha2"));
            // A message's length is an input, which its bytes and its digest pin.
            by_name.retain(|name, _| !name.ends_with("message/length"));
            assert!(by_name.len() > 50, "{}", by_name.len());
            // No bit is two more than another, so this also needs the rows that make bits of them.
            by_name.retain(|name, wires| {
                let mut inputs = inputs.clone();
                inputs.forge(wires[wires.len() / 16], |honest| honest + F::from(2));
                !circuit.failures(inputs).unwrap().iter().any(|failure| failure.path() == name)
            });
            assert_eq!(by_name.into_keys().collect::<Vec<_>>(), [""; 0]);
        });
    }

    pub(crate) fn revealed(&self) -> Vec<String> {
        self.summary.claims().iter().map(|claim| claim.value().to_string()).collect()
    }
}
