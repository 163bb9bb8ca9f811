//! `heirloom-ffi` for the Python package, which alone calls it. Every call releases the GIL.

use std::sync::OnceLock;

use heirloom_ffi::{self as ffi, HeirloomError};
use pyo3::prelude::*;

pyo3::import_exception!(heirloom._errors, RejectedError);
pyo3::import_exception!(heirloom._errors, BadInputError);
pyo3::import_exception!(heirloom._errors, InternalError);

type Bytes = Vec<u8>;
/// The fields of the records, in their order.
type Trust = (Option<Bytes>, Option<Bytes>, Vec<Bytes>, Vec<String>, Option<String>);
type Ring = (Bytes, Option<String>, Option<Bytes>, Option<String>, bool);
type Session = (Option<String>, Option<Bytes>);
type Wallet = (Option<Bytes>, Vec<String>, Vec<String>, bool);

fn trusted((issuer, roots, status, signer_purposes, now): Trust) -> ffi::Trust {
    ffi::Trust { issuer, roots, status, signer_purposes, now }
}

fn members((keys, key_type, opener, now, hide_nonce): Ring) -> ffi::Ring {
    ffi::Ring { keys, key_type, opener, now, hide_nonce }
}

fn run<T: Send>(
    py: Python<'_>,
    work: impl Send + FnOnce() -> Result<T, HeirloomError>,
) -> PyResult<T> {
    static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();
    let outcome = if *FIRST_PROCESS.get_or_init(std::process::id) == std::process::id() {
        py.detach(work)
    } else {
        // A fork inherits the global pool without its threads, and would wait for them for ever.
        let pool = rayon::ThreadPoolBuilder::new().build();
        let pool = pool.map_err(|cause| InternalError::new_err((cause.to_string(), "Internal")))?;
        py.detach(|| pool.install(work))
    };
    outcome.map_err(|error| match error {
        HeirloomError::Rejected { kind, reason } => RejectedError::new_err((reason, kind)),
        HeirloomError::BadInput { kind, reason } => BadInputError::new_err((reason, kind)),
        HeirloomError::Internal { kind, reason } => InternalError::new_err((reason, kind)),
    })
}

#[pymodule]
mod _native {
    use super::*;

    #[pyclass(frozen)]
    struct PendingPresentation(ffi::PendingPresentation);

    #[pymethods]
    impl PendingPresentation {
        #[new]
        fn new(
            py: Python<'_>,
            credentials: Vec<Bytes>,
            trust: Trust,
            request: Bytes,
            keys: Vec<Bytes>,
            allows_linkable: bool,
        ) -> PyResult<Self> {
            run(py, || {
                ffi::begin_presentation(credentials, trusted(trust), request, keys, allows_linkable)
            })
            .map(Self)
        }

        fn disclosure(&self, py: Python<'_>) -> PyResult<String> {
            run(py, || self.0.disclosure())
        }

        fn audience(&self, py: Python<'_>) -> PyResult<String> {
            run(py, || self.0.audience())
        }

        fn holder_key(&self, py: Python<'_>) -> PyResult<Option<Bytes>> {
            run(py, || self.0.holder_key())
        }

        fn bytes_to_sign(&self, py: Python<'_>) -> PyResult<Option<Bytes>> {
            run(py, || self.0.bytes_to_sign())
        }

        fn passkey_challenge(&self, py: Python<'_>) -> PyResult<Option<Bytes>> {
            run(py, || self.0.passkey_challenge())
        }

        fn add_signature(&self, py: Python<'_>, signature: Bytes) -> PyResult<()> {
            run(py, || self.0.add_signature(signature))
        }

        fn add_passkey(
            &self,
            py: Python<'_>,
            data: Bytes,
            client_data: Bytes,
            signature: Bytes,
        ) -> PyResult<()> {
            run(py, || self.0.add_passkey(data, client_data, signature))
        }

        fn finish(&self, py: Python<'_>, keys: Vec<Bytes>) -> PyResult<Bytes> {
            run(py, || self.0.finish(keys))
        }
    }

    #[pyfunction]
    fn check(
        py: Python<'_>,
        presentation: Bytes,
        trust: Trust,
        request: Bytes,
        max_capacity: Option<u32>,
    ) -> PyResult<String> {
        run(py, || ffi::check(presentation, trusted(trust), request, max_capacity))
    }

    #[pyfunction]
    fn begin_response(
        py: Python<'_>,
        credentials: Vec<Bytes>,
        trust: Trust,
        request: Bytes,
        keys: Vec<Bytes>,
        session: Session,
        wallet: Wallet,
    ) -> PyResult<PendingPresentation> {
        let (
            (origin, transcript),
            (verifier_roots, include, transaction_types, allow_linkable_pseudonym),
        ) = (session, wallet);
        let session = ffi::Session { origin, transcript };
        let wallet =
            ffi::Wallet { verifier_roots, include, transaction_types, allow_linkable_pseudonym };
        run(py, || ffi::begin_response(credentials, trusted(trust), request, keys, session, wallet))
            .map(PendingPresentation)
    }

    #[pyfunction]
    fn check_response(
        py: Python<'_>,
        response: Bytes,
        trust: Trust,
        request: Bytes,
        session: Session,
        key: Option<Bytes>,
        max_capacity: Option<u32>,
    ) -> PyResult<String> {
        let session = ffi::Session { origin: session.0, transcript: session.1 };
        run(py, || {
            ffi::check_response(response, trusted(trust), request, session, key, max_capacity)
        })
    }

    #[pyfunction]
    fn inspect_request(py: Python<'_>, request: Bytes) -> PyResult<String> {
        run(py, || ffi::inspect_request(request))
    }

    #[pyfunction]
    fn decline(py: Python<'_>, request: Bytes) -> PyResult<Bytes> {
        run(py, || ffi::decline(request))
    }

    #[pyfunction]
    fn response_form(py: Python<'_>, response: Bytes) -> PyResult<String> {
        run(py, || ffi::response_form(response))
    }

    #[pyfunction]
    fn inspect(py: Python<'_>, presentation: Bytes) -> PyResult<String> {
        run(py, || ffi::inspect(presentation))
    }

    #[pyfunction]
    fn id_token_nonce(py: Python<'_>, key: Bytes) -> PyResult<String> {
        run(py, || ffi::id_token_nonce(key))
    }

    #[pyfunction]
    fn prove(
        py: Python<'_>,
        key: Bytes,
        message: Bytes,
        signature: Bytes,
        context: Bytes,
        reveal: Vec<(u32, u32)>,
        capacity: Option<u32>,
    ) -> PyResult<Bytes> {
        let ranges = reveal.into_iter().map(|(start, end)| ffi::Range { start, end });
        run(py, || ffi::prove(key, message, signature, context, ranges.collect(), capacity))
    }

    #[pyfunction]
    fn verify(
        py: Python<'_>,
        proof: Bytes,
        key: Bytes,
        context: Bytes,
        max_capacity: Option<u32>,
    ) -> PyResult<Vec<(u32, Bytes)>> {
        let revealed = run(py, || ffi::verify(proof, key, context, max_capacity))?;
        Ok(revealed.into_iter().map(|own| (own.start, own.bytes)).collect())
    }

    #[pyfunction]
    fn ring_sign(py: Python<'_>, ring: Ring, message: Bytes, key: Bytes) -> PyResult<Bytes> {
        run(py, || ffi::ring_sign(members(ring), message, key))
    }

    #[pyfunction]
    fn ring_verify(py: Python<'_>, signature: Bytes, ring: Ring, message: Bytes) -> PyResult<u32> {
        run(py, || ffi::ring_verify(signature, members(ring), message))
    }

    #[pyclass(frozen)]
    struct PendingRingSignature(ffi::PendingRingSignature);

    #[pymethods]
    impl PendingRingSignature {
        #[new]
        fn new(
            py: Python<'_>,
            ring: Ring,
            message: Bytes,
            member: Bytes,
            random_nonces: bool,
        ) -> PyResult<Self> {
            run(py, || ffi::begin_ring_signature(members(ring), message, member, random_nonces))
                .map(Self)
        }

        fn bytes_to_sign(&self, py: Python<'_>) -> PyResult<Bytes> {
            run(py, || self.0.bytes_to_sign())
        }

        fn finish(&self, py: Python<'_>, signature: Bytes) -> PyResult<Bytes> {
            run(py, || self.0.finish(signature))
        }
    }
}
