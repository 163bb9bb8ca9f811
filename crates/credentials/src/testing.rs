//! The parsing half of a circuit, without the signatures, against honest and dishonest provers.

pub(crate) mod chip;
pub(crate) mod post;
mod whole;
pub(crate) mod world;

use std::collections::{BTreeMap, BTreeSet};

use heirloom_circuits::HashFunction;
use heirloom_claims::{Context, Stated, Witness};
use heirloom_core::{Algorithm, PublicKey};
use heirloom_curves::fields::P256Base as F;
use heirloom_r1cs::{Builder, Circuit, Failure, Inputs};

pub(crate) use self::whole::{IDLE_TESTS, IsOdd, LOOSE_TESTS, Party, Whole};
use crate::class::Class;
use crate::header::Header;
use crate::holder::{Holder, KeyType};
use crate::issuer::Issued;
use crate::opening::{Opening, open};
use crate::statement::Statement;
use crate::*;

/// 2023-11-14T22:13:20Z.
pub(crate) const NOW: u64 = 1_700_000_000;

pub(crate) fn request() -> Request {
    Request::new("nonce", "audience", Time::from_unix(NOW).unwrap()).without_holder_binding()
}

/// [`request`] with these members.
pub(crate) fn asking(mut members: serde_json::Value) -> Request {
    (members["nonce"], members["audience"]) = ("nonce".into(), "audience".into());
    (members["time"], members["holder_binding"]) = ("2023-11-14T22:13:20Z".into(), false.into());
    Request::from_json(&members.to_string()).unwrap()
}

/// Most tokens in these tests are untyped, which a request has to allow.
pub(crate) fn taking(format: Format, request: Request) -> Request {
    match (format, request.format()) {
        (Format::UntypedSdJwt, None) => request.with_format(format),
        _ => request,
    }
}

pub(crate) fn issuer() -> PublicKey {
    Party::p256(1).key()
}

impl Credential {
    /// No signature is checked, and two classes below the least keep the circuits quick.
    pub(crate) fn answer(&self, key: &PublicKey, request: &Request) -> Result<Opening, Error> {
        self.answer_as(&Party::p256(2).key(), key, request)
    }

    pub(crate) fn answer_as(
        &self,
        holder: &PublicKey,
        key: &PublicKey,
        request: &Request,
    ) -> Result<Opening, Error> {
        let algorithm = KeyType::of(key).algorithm();
        let classes = [&[Class(512), Class(1024)][..], &Class::LADDER].concat();
        request.validate()?;
        let issued = Issued {
            key: key.clone(),
            algorithm,
            salt_length: None,
            signature: Vec::new().into(),
            chain: None,
            links: Ok(Vec::new()),
            tried: 0,
        };
        open(
            &*self.document,
            (&issued, &key.into()),
            request,
            request.time().unwrap(),
            std::slice::from_ref(holder),
            &classes,
        )
    }
}

/// What a stranger may state, without any credential.
pub(crate) fn header(
    format: Format,
    class: usize,
    request: &Request,
    revealed: &[Value],
) -> Header {
    let claims = request.revealed().iter().cloned().zip(revealed.to_vec());
    Header {
        algorithm: Algorithm::Es256,
        fingerprint: issuer().fingerprint(),
        format,
        class: Class(class),
        digest: HashFunction::Sha256,
        variant: 0,
        binding: request.binding(),
        holder: request.holder_binding().then(|| Holder {
            key: KeyType::of(&issuer()),
            is_passkey: false,
            is_in_nonce: false,
        }),
        time: request.time().unwrap(),
        signed_from: None,
        least_salt: 0,
        claims: claims.map(|(path, value)| Claim::new(path, value)).collect(),
        conditions: request.all_conditions().iter().map(Stated::from).collect(),
        name: String::new(),
        chain: Vec::new(),
        hidden: None,
        status: None,
    }
}

impl Header {
    /// As the file of a presentation of one credential has it.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        crate::joint::JointHeader {
            parts: vec![self.clone()],
            same: Vec::new(),
            separate_keys: false,
            pseudonym: None,
        }
        .to_bytes()
    }
}

pub(crate) fn stating(
    format: Format,
    class: usize,
    request: &Request,
    revealed: &[Value],
) -> Result<Statement, Error> {
    Statement::new(&issuer(), request, header(format, class, request, revealed))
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
    pub(crate) header: Header,
    pub(crate) witness: Witness,
}

impl Case {
    pub(crate) fn new(credential: impl AsRef<[u8]>, request: Request) -> Self {
        let credential = Credential::parse(credential.as_ref()).unwrap();
        let request = taking(credential.format(), request);
        let Opening { statement, witness, .. } = credential.answer(&issuer(), &request).unwrap();
        Self { request, header: statement.header, witness }
    }

    pub(crate) fn with_number(mut self, name: &str, position: usize, number: usize) -> Self {
        self.witness.numbers.get_mut(name).unwrap()[position] = number;
        self
    }

    pub(crate) fn with_message(mut self, name: &str, position: usize, bytes: &[u8]) -> Self {
        *self.witness.messages.get_mut(name).unwrap()[position] = bytes.to_vec();
        self
    }

    /// Keeps the credential, but passes the key of `party` off as the one in it.
    pub(crate) fn with_key(mut self, party: &Party) -> Self {
        self.witness.numbers.remove("key byte");
        crate::holder::key::give(&mut self.witness, "key byte", &party.key());
        self
    }

    /// Says of each alternative whether it is the one that holds.
    pub(crate) fn choosing(mut self, flags: &[usize]) -> Self {
        self.witness.numbers.insert(crate::circuit::CHOSEN, flags.to_vec().into());
        self
    }

    /// Keeps the witness, but claims to answer `request` with the `revealed` values.
    pub(crate) fn claiming(self, request: Request, revealed: &[Value]) -> Self {
        let Header { format, class, digest, variant, signed_from, holder, .. } = self.header;
        let request = taking(format, request);
        let header = Header {
            digest,
            variant,
            signed_from,
            holder,
            ..header(format, class.0, &request, revealed)
        };
        Self { request, header, ..self }
    }

    pub(crate) fn statement(&self) -> Statement {
        Statement::new(&issuer(), &self.request, self.header.clone()).unwrap()
    }

    pub(crate) fn run<T>(&self, test: impl FnOnce(&Circuit<F>, Inputs<'_, F>) -> T) -> T {
        let (statement, mut b, mut cx) =
            (self.statement(), Builder::<F>::new(), Context::default());
        let (_, wires) = statement.shape.constrain(&mut b, &mut cx, None).unwrap();
        let circuit = b.finish().unwrap();
        let mut inputs = circuit.inputs();
        wires.inputs(&statement).into_iter().for_each(|(var, value)| inputs.set_field(var, value));
        cx.witness.assign(&mut inputs, &self.witness).unwrap();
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
        self.header.claims.iter().map(|claim| claim.value().to_string()).collect()
    }
}
