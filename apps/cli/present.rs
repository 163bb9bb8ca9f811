use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use heirloom::{
    Credential, Disclosure, Error, ErrorKind, FileKind, PasskeyAssertion, PresentOptions,
    Presentation, PublicKey, Request, Signer,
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
    /// The credential. Its format is recognised from its content
    #[arg(long, value_name = "FILE")]
    credential: PathBuf,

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
    /// --dry-run or --passkey only an ID token needs it, and the public half will do
    #[arg(long, value_name = "KEY")]
    holder_key: Option<PathBuf>,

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
        let mut inputs: Vec<&Path> =
            vec![&self.credential, &self.inputs.issuer, &self.inputs.request];
        let optional =
            [&self.holder_key, &self.device_signature, &self.passphrase_file, &self.passkey];
        inputs.extend(optional.into_iter().filter_map(Option::as_deref));
        let out = self.out.as_ref().filter(|_| !self.dry_run);
        out.iter().try_for_each(|out| out.check(FileKind::Presentation, &inputs))?;
        let (keys, request) = self.inputs.load()?;
        let credential = self.credential(&request)?;
        let issuer = credential.issuer_among(keys.keys());
        let issuer = issuer
            .map_err(|error| credentials::unknown_issuer(error, &keys))
            .in_file(&self.inputs.issuer)?;
        let options = PresentOptions::new().now(self.inputs.clock.now);
        let begin = || {
            let key = self
                .holder_key
                .as_deref()
                .map(|path| private_key::public_half(path, self.passphrase_file.as_deref()));
            let options = key.transpose()?.iter().fold(options.clone(), PresentOptions::holder_key);
            heirloom::begin_presentation(&credential, issuer, &request, &options)
                .in_file(&self.credential)
        };

        let Some(out) = out else {
            let pending = begin()?;
            let challenge = pending.passkey_challenge().map(|bytes| URL_SAFE_NO_PAD.encode(bytes));
            return self.describe(&request, &pending.disclosure(), challenge);
        };
        let presentation = match &self.passkey {
            Some(path) => {
                let assertion =
                    files::load(path, PasskeyAssertion::MAX_INPUT_BYTES, PasskeyAssertion::parse)?;
                let pending = begin()?;
                progress::during("presenting", || pending.finish_with_passkey(&assertion))
                    .in_file(path)?
            }
            None => self.sign_and_prove(&credential, issuer, &request, &options)?,
        };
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

    fn sign_and_prove(
        &self,
        credential: &Credential,
        issuer: &PublicKey,
        request: &Request,
        options: &PresentOptions,
    ) -> Result<Presentation, Failure> {
        let load = |path: &Path| private_key::load(path, self.passphrase_file.as_deref());
        let holder = self.holder_key.as_deref().map(load).transpose()?;
        let presentation = progress::during("presenting", || {
            let holder = holder.as_ref().map(|key| key as &dyn Signer);
            heirloom::present_with(credential, issuer, request, holder, options)
        });
        presentation.map_err(|error: Error| match error.kind() {
            ErrorKind::InvalidOptions if request.session_transcript().is_some() => {
                Failure::unusable(format!("{error} with --holder-key, or use --device-signature"))
            }
            ErrorKind::InvalidOptions => Failure::unusable(format!("{error} with --holder-key")),
            _ => Failure::from(error).in_file(&self.credential),
        })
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

    fn credential(&self, request: &Request) -> Result<Credential, Failure> {
        let limit = Credential::MAX_INPUT_BYTES;
        let credential =
            files::load(&self.credential, limit, |bytes| Credential::parse_for(bytes, request))?;
        let Some(path) = &self.device_signature else { return Ok(credential) };
        if request.session_transcript().is_none() {
            let message = "the request has no session_transcript; leave out --device-signature";
            return Err(Failure::unusable(message).in_file(&self.inputs.request));
        }
        files::load(path, limit, |bytes| credential.with_device_signature(bytes))
    }
}
