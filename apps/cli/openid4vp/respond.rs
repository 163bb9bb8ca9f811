use std::path::PathBuf;

use heirloom::openid4vp::{self, AuthorizationRequest, PendingResponse, RespondOptions};
use heirloom::{Credential, Signer, Trust};

use super::{Exchange, with_flag};
use crate::support::destination::Kind;
use crate::support::{
    Destination, Failure, InFile, credentials, files, output, private_key, progress,
};

/// Choose among credentials, and write the response to a request. Nothing is sent
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  heirloom openid4vp respond --request request.json --credential licence.mdoc \\\n    \
    --issuer issuer.pem --holder-key holder.pem --out response.json"
)]
#[command(mut_arg("out", |out| out.required(false).required_unless_present("dry_run")))]
pub(super) struct Args {
    /// The wallet's credentials, the preferred ones first; may be repeated
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    credential: Vec<PathBuf>,

    #[command(flatten)]
    exchange: Exchange,

    #[command(flatten)]
    out: Option<Destination>,

    /// A private key that credentials are bound to; may be repeated
    #[arg(long, value_name = "KEY", num_args = 1..)]
    holder_key: Vec<PathBuf>,

    /// Take an encrypted key's passphrase from the first line of this file, not from the terminal
    #[arg(long, value_name = "FILE", requires = "holder_key")]
    passphrase_file: Option<PathBuf>,

    /// Answer only a request that is signed under one of these root certificates
    #[arg(long, value_name = "ROOTS")]
    verifier_trust: Option<PathBuf>,

    /// Answer this credential query even if it is optional, and prefer it to its alternatives; may be
    /// repeated
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    include: Vec<String>,

    /// Answer a request for a pseudonym from a claim, which anyone who knows or guesses it can link
    #[arg(long)]
    allow_linkable_pseudonym: bool,

    /// Print what would be disclosed, and sign, prove and write nothing
    #[arg(long)]
    dry_run: bool,

    /// Print what is disclosed as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy)]
struct ResponseFile;

impl Kind for ResponseFile {
    fn begins(self, start: &[u8]) -> bool {
        start.starts_with(br#"{"vp_token":"#) || start.starts_with(br#"{"response":"#)
    }
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        let own = self
            .credential
            .iter()
            .chain(&self.holder_key)
            .chain(&self.passphrase_file)
            .chain(&self.verifier_trust);
        let inputs = Vec::from_iter(own.map(PathBuf::as_path).chain(self.exchange.paths()));
        let out = self.out.as_ref().filter(|_| !self.dry_run);
        out.iter().try_for_each(|out| out.check(ResponseFile, &inputs))?;
        let ((trust, request), mut held) = (self.exchange.load()?, Vec::new());
        for path in &self.credential {
            held.extend(files::load(path, Credential::MAX_INPUT_BYTES, |bytes| {
                request.credentials_in(bytes)
            })?);
        }
        let (mut options, mut keys, passphrase) =
            (self.options(&request)?, Vec::new(), self.passphrase_file.as_deref());
        for path in &self.holder_key {
            match out {
                Some(_) => keys.push(private_key::load(path, passphrase)?),
                None => options = options.holder_key(&private_key::public_half(path, passphrase)?),
            }
        }
        options = keys.iter().map(Signer::public_key).fold(options, RespondOptions::holder_key);
        let pending = openid4vp::begin_response(&request, &held, trust, &options);
        let pending = pending.map_err(with_flag).in_file(&self.exchange.request)?;
        let (json, lines) = (pending.disclosure(), describe(&pending));
        let Some(out) = out else {
            if self.json {
                return output::json_text(&json);
            }
            output::line("a response would disclose this and nothing else:")?;
            return lines.into_iter().try_for_each(output::line);
        };
        let prove =
            || pending.finish_with(&Vec::from_iter(keys.iter().map(|key| key as &dyn Signer)));
        let response = progress::during("responding", prove).map_err(with_flag)?.to_json() + "\n";
        out.write(ResponseFile, response.as_bytes())?;
        if self.json {
            return output::json_text(&json);
        }
        let (path, size) = (output::path(&out.path), response.len());
        output::note(format_args!(
            "wrote {path}: {size} bytes, which disclose this and nothing else:"
        ));
        lines.into_iter().for_each(output::note);
        Ok(())
    }

    fn options(&self, request: &AuthorizationRequest) -> Result<RespondOptions, Failure> {
        let roots = self
            .verifier_trust
            .as_ref()
            .map(|path| files::load(path, Trust::MAX_INPUT_BYTES, Trust::roots));
        let options = RespondOptions::new()
            .now(self.exchange.trust.clock.now)
            .allow_linkable_pseudonym(self.allow_linkable_pseudonym);
        let options = roots.transpose()?.into_iter().fold(options, RespondOptions::verifier_roots);
        let options = self.exchange.origin.iter().fold(options, RespondOptions::origin);
        let options = self
            .exchange
            .transcript()?
            .into_iter()
            .fold(options, RespondOptions::session_transcript);
        // Each is printed whole, before the user sends anything.
        let options = request.transaction_types().fold(options, RespondOptions::transaction_type);
        Ok(self.include.iter().fold(options, RespondOptions::include))
    }
}

fn describe(pending: &PendingResponse) -> Vec<String> {
    let quote = |text: &str| output::quote(text.as_bytes());
    let mut lines = vec![("for", quote(pending.audience()))];
    lines.push(("signed by", pending.verifier().map_or("nobody".into(), quote)));
    lines.extend(pending.response_uri().map(|own| ("send to", quote(own))));
    lines.extend(pending.transactions().map(|own| ("authorises", own.to_string())));
    for (id, own) in pending.presentations() {
        lines.push(("query", quote(id)));
        lines.extend(credentials::disclosed(&own.disclosure()));
        lines.extend(pending.retained(id).map(|path| ("is kept", path.to_string())));
    }
    lines.extend(pending.implications().iter().map(|own| ("may imply", own.clone())));
    lines.into_iter().map(|(label, text)| format!("  {label:<12}{text}")).collect()
}
