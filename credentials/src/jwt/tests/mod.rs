//! The parsing half of the circuit, without the signatures, against honest and dishonest provers.

mod differential;
mod forgery;
mod refusals;
mod selective;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use heirloom_curves::fields::P256Base as F;
use heirloom_r1cs::{Builder, Circuit, Failure, Inputs};
use sha2::{Digest, Sha256};

use super::advice;
use crate::advice::Advice;
use crate::context::Context;
use crate::json::padding_before;
use crate::*;

const NOW: u64 = 1_700_000_000;
const HEADER: &str = r#"{"alg":"ES256"}"#;

fn base64(bytes: impl AsRef<[u8]>) -> String {
    URL_SAFE_NO_PAD.encode(bytes)
}

fn jwt(payload: &str) -> String {
    format!("{}.{}.c2ln", base64(HEADER), base64(payload))
}

/// The digest of a disclosure, as a JSON string.
fn digest(disclosure: &str) -> String {
    format!("\"{}\"", base64(Sha256::digest(base64(disclosure))))
}

fn sd_jwt(payload: &str, disclosures: &[&str]) -> String {
    disclosures
        .iter()
        .fold(jwt(payload) + "~", |token, disclosure| token + &base64(disclosure) + "~")
}

fn request() -> Request {
    Request::new("nonce", "audience", Time::from_unix(NOW).unwrap())
}

fn issuer() -> Issuer {
    Issuer::p256([0; 32], [0; 32])
}

fn refusal(token: &str, request: &Request) -> Error {
    let answer = Credential::parse(token.as_bytes()).and_then(|c| c.answer(&issuer(), request));
    answer.err().expect("the token is refused")
}

/// An honest answer, which a test then turns into a dishonest one.
struct Case {
    request: Request,
    summary: Summary,
    advice: Advice,
}

impl Case {
    fn new(token: &str, request: Request) -> Self {
        let credential = Credential::parse(token.as_bytes()).unwrap();
        let (summary, secrets) = credential.answer(&issuer(), &request).unwrap();
        Self { request, summary, advice: secrets.advice }
    }

    /// Keeps the statement, but proves it from another payload.
    fn with_payload(self, payload: &str) -> Self {
        self.with_signed(&format!("{}.{}", base64(HEADER), base64(payload)))
    }

    fn with_signed(mut self, signed: &str) -> Self {
        *self.advice.messages.get_mut(advice::SIGNED).unwrap()[0] = signed.into();
        self.with_number(advice::PADDING, 0, padding_before(signed.rfind('.').unwrap_or(0)))
    }

    fn with_number(mut self, name: &str, position: usize, number: usize) -> Self {
        self.advice.numbers.get_mut(name).unwrap()[position] = number;
        self
    }

    fn run<T>(&self, test: impl FnOnce(&Circuit<F>, Inputs<'_, F>) -> T) -> T {
        let (issuer, mut b) = (issuer(), Builder::<F>::new());
        let statement = Statement::new(&issuer, &self.request, &self.summary).unwrap();
        let mut cx = Context::new(&mut b, issuer.holder(&self.request));
        super::build(&mut b, &mut cx, &statement).unwrap();
        let circuit = b.finish().unwrap();
        let mut inputs = circuit.inputs();
        let time = Context::public_inputs(self.request.time());
        [cx.unix_time, cx.time_digits]
            .into_iter()
            .zip(time)
            .for_each(|(v, t)| inputs.set_field(v, t));
        cx.advice.assign(&mut inputs, &self.advice).unwrap();
        test(&circuit, inputs)
    }

    fn failures(&self) -> Vec<Failure<F>> {
        self.run(|circuit, inputs| circuit.failures(inputs).unwrap())
    }

    #[track_caller]
    fn holds(self) -> Self {
        assert_eq!(self.failures(), []);
        self
    }

    #[track_caller]
    fn fails(&self, constraint: &str) {
        let failures = self.failures();
        assert!(
            failures.iter().any(|failure| failure.is(constraint)),
            "{constraint}: {failures:?}"
        );
    }

    fn revealed(&self) -> Vec<String> {
        self.summary.claims().iter().map(|claim| claim.value().to_string()).collect()
    }
}

/// The offset in the circuit's text of `needle`'s last occurrence in `payload`.
fn offset_of(needle: &str, payload: &str) -> usize {
    (base64(HEADER).len() / 4 + 1) * 3 + payload.rfind(needle).unwrap()
}
