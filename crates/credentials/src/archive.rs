//! Presentations of circuit version 1, which prove less and so are checked only as archives.

use heirloom_core::Algorithm;
use heirloom_core::key::EcCurve;
use heirloom_core::text::{is_invisible, json_escapes};
use heirloom_v1 as v1;

use crate::holder::KeyType;
use crate::presentation::Disclosure;
use crate::trust::{self, Anchors, Vouched};
use crate::{CheckOptions, Error, Format, Presentation, Provenance, Request, SizeClass, Trust};

const FORMATS: [(v1::Format, Format); 5] = [
    (v1::Format::Jwt, Format::Jwt),
    (v1::Format::SdJwt, Format::SdJwt),
    (v1::Format::Mdoc, Format::Mdoc),
    (v1::Format::X509, Format::X509),
    (v1::Format::UntypedSdJwt, Format::UntypedSdJwt),
];

/// What `bytes` disclose, if they say that they are of version 1.
pub(crate) fn read(bytes: &[u8]) -> Option<Result<Disclosure, Error>> {
    let disclosed = |stored: v1::Presentation<'_>| {
        let v1::Presentation { algorithm, salt_length, fingerprint, summary, .. } = stored;
        let class = |class: &v1::SizeClass| SizeClass { name: class.name, bytes: class.bytes };
        let credential = Provenance {
            name: None,
            format: FORMATS[summary.format as usize].1,
            algorithm,
            salt_length,
            issuer: Some(fingerprint),
            root: None,
            issuer_bits: None,
            hidden_among: None,
            size_classes: summary.classes.iter().map(class).collect(),
            is_holder_bound: summary.is_holder_bound(),
            is_revocation_checked: false,
        };
        Disclosure {
            circuit_version: v1::VERSION.into(),
            credentials: vec![credential],
            pseudonym: None,
            facts: summary.facts.iter().map(|fact| json_escapes(fact, is_invisible)).collect(),
            claims: summary.claims,
        }
    };
    v1::Presentation::is_in(bytes).then(|| v1::Presentation::from_bytes(bytes).map(disclosed))
}

/// The verdict, if `presentation` is of version 1.
pub(crate) fn check(
    trust: &Trust,
    request: &Request,
    presentation: &Presentation,
    options: &CheckOptions,
) -> Option<Result<(), Error>> {
    let check = |stored: v1::Presentation<'_>| {
        let Anchors::Keys(keys) = &trust.anchors else {
            return Err(Error::proof_rejected(
                "the presentation is of version 1, which shows no chain; check it under its issuer's key",
            ));
        };
        let key = presentation.issuer_among(keys).map_err(|error| trust.explain(error))?;
        if options.clock.is_the_systems() {
            return Err(Error::proof_rejected(
                "the presentation is of version 1, which proves less than the current one; have \
                 the holder upgrade, or check it as an archive with its time in place of the clock",
            ));
        }
        let (format, algorithm, claims) =
            (presentation.format(), stored.algorithm, &stored.summary.claims);
        if let Some(mismatch) = request.format_mismatch(format) {
            return Err(Error::proof_rejected(mismatch));
        }
        let time = request.time().or(stored.summary.time());
        let time = time.ok_or_else(|| Error::damaged_presentation("it has no time"))?;
        options.clock.require_near(time, request)?;

        // Every member is named, so that no new one can be overlooked.
        let Request {
            nonce,
            audience,
            time: _,
            format: asked,
            mut reveal,
            require,
            holder_binding,
            doc_type,
            session_transcript,
            capacity: None,
            vct: None,
            hide_issuer: None | Some(false),
            not_revoked: None | Some(false),
            issuers: None,
            pseudonym: None,
            credentials,
            // These need `credentials`.
            same: _,
            separate_keys: _,
            part: _,
        } = request.clone()
        else {
            return Err(too_new());
        };
        if !credentials.is_empty() {
            return Err(too_new());
        }
        if let Some(condition) = require.iter().find(|own| !v1::knows(own)) {
            return Err(Error::proof_rejected(format!(
                "the presentation is of version 1, which cannot prove {condition}"
            )));
        }
        let shows_issuer =
            trust::reveals_as_asked(claims, Format::Jwt, request) && claims.len() > reveal.len();
        reveal.extend(shows_issuer.then(|| "iss".into()));
        let holder = if algorithm == Algorithm::EdDsa {
            KeyType::Ed25519
        } else {
            KeyType::Ec(EcCurve::P256)
        };
        let signed = || format.holder_messages(request, holder).swap_remove(0);
        let session_transcript = session_transcript.map(|transcript| [transcript, signed()]);
        let asked = asked.map(|_| stored.summary.format);
        let asked = v1::Request {
            nonce,
            audience,
            time,
            format: asked,
            reveal,
            require,
            holder_binding,
            doc_type,
            session_transcript,
            shows_issuer,
        };

        let reject = |cause: Error| Error::proof_rejected(cause.to_string());
        key.require_suits(algorithm).map_err(reject)?;
        let salt_length = stored.salt_length;
        Vouched { format, algorithm, salt_length, claims, times: &[time] }.by(key, request)?;
        options.require_within(stored.summary.hashed_bytes(), request)?;
        stored.verify(key, asked).map_err(reject)
    };
    let bytes = &presentation.bytes;
    v1::Presentation::is_in(bytes).then(|| v1::Presentation::from_bytes(bytes).and_then(check))
}

fn too_new() -> Error {
    Error::proof_rejected(
        "the presentation is of version 1, which cannot answer a request with a capacity or a vct, with \
         credentials, or about issuers, revocation or a pseudonym",
    )
}
