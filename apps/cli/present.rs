use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use heirloom::{
    Credential, Disclosure, FileKind, PasskeyAssertion, PresentOptions, PrivateKey, Request, Signer,
};
use serde_json::json;

use super::support::credentials::{self, RequestFlags};
use super::support::{Destination, Failure, InFile, files, output, private_key, progress};

/// Prove that a credential meets a request, showing only what the request reveals
#[derive(clap::Args)]
#[command(after_help = "Example:\n  heirloom present --credential pid.sdjwt --issuer issuer.pem \
    --request request.json \\\n    --holder-key holder.pem --out presentation.bin")]
#[command(mut_arg("out", |out| out.required(false).required_unless_present("dry_run")))]
pub(super) struct Args {
    /// The credential, or the folder of a passport's files. Its format is recognised from its content. Repeat it for a request with
    /// several, in any order
    #[arg(long, value_name = "FILE", required = true)]
    credential: Vec<PathBuf>,

    #[command(flatten)]
    inputs: RequestFlags,

    #[command(flatten)]
    out: Option<Destination>,

    /// Print what would be disclosed, and sign, prove and write nothing
    #[arg(long)]
    dry_run: bool,

    /// Print what is disclosed as one JSON object
    #[arg(long)]
    json: bool,

    /// The private key that the credential is bound to: PKCS#8, PKCS#1, SEC1, a JWK or OpenSSH. With
    /// --dry-run or --passkey only an ID token needs it, and the public half will do. Repeat it for
    /// separate keys
    #[arg(long, value_name = "KEY")]
    holder_key: Vec<PathBuf>,

    /// Answer a request for a pseudonym from a claim, which anyone who knows or guesses it can link
    #[arg(long)]
    allow_linkable_pseudonym: bool,

    /// Take an encrypted key's passphrase from the first line of this file, not from the terminal
    #[arg(long, value_name = "FILE", requires = "holder_key")]
    passphrase_file: Option<PathBuf>,

    /// An mdoc's DeviceSignature over the request's session_transcript [default: the credential's]
    #[arg(long, value_name = "FILE", conflicts_with = "holder_key")]
    device_signature: Option<PathBuf>,

    /// A passkey's WebAuthn assertion, as JSON, for the passkey_challenge that --dry-run --json prints
    #[arg(long, value_name = "FILE", conflicts_with = "device_signature")]
    passkey: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        let optional =
            [&self.device_signature, &self.passphrase_file, &self.passkey].into_iter().flatten();
        let own =
            self.credential.iter().chain(&self.holder_key).chain(optional).map(PathBuf::as_path);
        let inputs = Vec::from_iter(own.chain(self.inputs.paths()));
        let out = self.out.as_ref().filter(|_| !self.dry_run);
        out.iter().try_for_each(|out| out.check(FileKind::Presentation, &inputs))?;
        let (trust, request) = self.inputs.load()?;
        let held = self.credentials(&request)?;
        let failure = |error| match &self.credential[..] {
            [only] => credentials::with_flag(error, &request).in_file(only),
            _ => credentials::with_flag(error, &request),
        };

        let mut options = PresentOptions::new()
            .now(self.inputs.trust.clock.now)
            .allow_linkable_pseudonym(self.allow_linkable_pseudonym || self.dry_run);
        let (mut keys, passphrase) = (Vec::<PrivateKey>::new(), self.passphrase_file.as_deref());
        for path in &self.holder_key {
            if out.is_none() || self.passkey.is_some() {
                options = options.holder_key(&private_key::public_half(path, passphrase)?);
            } else {
                keys.push(private_key::load(path, passphrase)?);
            }
        }
        options = keys.iter().map(Signer::public_key).fold(options, PresentOptions::holder_key);
        let mut pending =
            heirloom::begin_presentation(&held, &trust, &request, &options).map_err(failure)?;
        let Some(out) = out else {
            let challenge = pending.passkey_challenge().map(|bytes| URL_SAFE_NO_PAD.encode(bytes));
            return self.describe(&request, &pending.disclosure(), challenge);
        };
        if let Some(path) = &self.passkey {
            let assertion =
                files::load(path, PasskeyAssertion::MAX_INPUT_BYTES, PasskeyAssertion::parse)?;
            pending.add_passkey(&assertion).in_file(path)?;
        }
        let prove =
            || pending.finish_with(&Vec::from_iter(keys.iter().map(|key| key as &dyn Signer)));
        let presentation = progress::during("presenting", prove).map_err(failure)?;
        let bytes = presentation.to_bytes();
        out.write(FileKind::Presentation, &bytes)?;
        if self.json {
            let about = json!({"audience": request.audience(), "proof_bytes": bytes.len()});
            return credentials::print_json(presentation.disclosure(), about);
        }
        output::note(format_args!(
            "wrote {}: {} bytes for {}, which disclose this and nothing else:",
            output::path(&out.path),
            bytes.len(),
            output::quote(request.audience().as_bytes())
        ));
        for (label, text) in credentials::disclosed(presentation.disclosure()) {
            output::note(format_args!("  {label:<12}{text}"));
        }
        Ok(())
    }

    fn describe(
        &self,
        request: &Request,
        shown: &Disclosure,
        challenge: Option<String>,
    ) -> Result<(), Failure> {
        if self.json {
            return credentials::print_json(
                shown,
                json!({"audience": request.audience(), "passkey_challenge": challenge}),
            );
        }
        let audience = output::quote(request.audience().as_bytes());
        output::line(format_args!(
            "a presentation for {audience} would disclose this and nothing else:"
        ))?;
        let mut lines = credentials::disclosed(shown).into_iter();
        lines.try_for_each(|(label, text)| output::line(format_args!("  {label:<12}{text}")))
    }

    fn credentials(&self, request: &Request) -> Result<Vec<Credential>, Failure> {
        let (limit, mut all) = (Credential::MAX_INPUT_BYTES, Vec::new());
        for path in &self.credential {
            if path.is_dir() {
                all.push(
                    Credential::from_passport_files(&files::read_folder(path, limit)?)
                        .in_file(path)?,
                );
                continue;
            }
            all.extend(files::load(path, limit, |bytes| {
                Credential::parse_all_for(bytes, request)
            })?);
        }
        let Some(path) = &self.device_signature else { return Ok(all) };
        if request.session_transcript().is_none() {
            let message = "the request has no session_transcript; leave out --device-signature";
            return Err(Failure::unusable(message).in_file(&self.inputs.request));
        }
        files::load(path, limit, |bytes| {
            all.iter().map(|own| own.with_device_signature(bytes)).collect()
        })
    }
}
