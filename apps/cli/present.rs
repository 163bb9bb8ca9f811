use std::path::{Path, PathBuf};

use heirloom::{Credential, ErrorKind, FileKind, PresentOptions, Request, Signer};

use super::support::credentials::{self, RequestFlags};
use super::support::{Destination, Failure, InFile, files, output, private_key, progress};

/// Prove that a credential meets a request, showing only what the request reveals
#[derive(clap::Args)]
#[command(after_help = "Example:\n  heirloom present --credential pid.sdjwt --issuer issuer.pem \
    --request request.json \\\n    --holder-key holder.pem --out presentation.bin")]
pub(super) struct Args {
    /// The credential. Its format is recognised from its content
    #[arg(long, value_name = "FILE")]
    credential: PathBuf,

    #[command(flatten)]
    inputs: RequestFlags,

    #[command(flatten)]
    out: Destination,

    /// The private key that the credential is bound to: PKCS#8, SEC1, a JWK or OpenSSH
    #[arg(long, value_name = "KEY")]
    holder_key: Option<PathBuf>,

    /// Take an encrypted key's passphrase from the first line of this file, not from the terminal
    #[arg(long, value_name = "FILE", requires = "holder_key")]
    passphrase_file: Option<PathBuf>,

    /// An mdoc's DeviceSignature over the request's session_transcript [default: the credential's]
    #[arg(long, value_name = "FILE", conflicts_with = "holder_key")]
    device_signature: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        let mut inputs: Vec<&Path> =
            vec![&self.credential, &self.inputs.issuer, &self.inputs.request];
        inputs.extend(self.holder_key.iter().chain(&self.device_signature).map(PathBuf::as_path));
        inputs.extend(self.passphrase_file.as_deref());
        self.out.check(FileKind::Presentation, &inputs)?;
        let (keys, request) = self.inputs.load()?;
        let credential = self.credential(&request)?;
        let issuer = credential.issuer_among(keys.keys());
        let issuer = issuer
            .map_err(|error| credentials::unknown_issuer(error, &keys))
            .in_file(&self.inputs.issuer)?;
        let load = |path: &Path| private_key::load(path, self.passphrase_file.as_deref());
        let holder = self.holder_key.as_deref().map(load).transpose()?;

        let presentation = progress::during("presenting", || {
            let holder = holder.as_ref().map(|key| key as &dyn Signer);
            let options = PresentOptions::new().now(self.inputs.clock.now);
            heirloom::present_with(&credential, issuer, &request, holder, &options)
        });
        let presentation = presentation.map_err(|error| match error.kind() {
            ErrorKind::InvalidOptions if request.session_transcript().is_some() => {
                Failure::unusable(format!("{error} with --holder-key, or use --device-signature"))
            }
            ErrorKind::InvalidOptions => Failure::unusable(format!("{error} with --holder-key")),
            _ => Failure::from(error).in_file(&self.credential),
        })?;
        let bytes = presentation.to_bytes();
        self.out.write(FileKind::Presentation, &bytes)?;

        output::note(format_args!(
            "wrote {}: {} bytes for {}, which disclose this and nothing else:",
            output::path(&self.out.path),
            bytes.len(),
            output::quote(request.audience().as_bytes())
        ));
        for (label, text) in credentials::disclosed(&presentation) {
            output::note(format_args!("  {label:<12}{text}"));
        }
        Ok(())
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
