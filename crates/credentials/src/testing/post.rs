//! Mail whose signatures are real. It is written in its canonical form, so none is computed here.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

use super::Party;

#[derive(Clone)]
pub(crate) struct Letter {
    /// Each is signed.
    pub(crate) headers: Vec<Vec<u8>>,
    pub(crate) body: &'static str,
    /// Beside `v`, `a`, `h`, `bh` and `b`.
    pub(crate) tags: String,
}

impl Letter {
    pub(crate) fn new() -> Self {
        let headers = [
            "From: Billing <Billing@Bank.example>",
            "To: holder@mail.example",
            "Subject: Your statement",
            "Date: Tue, 14 Nov 2023 09:30:00 +0100",
        ];
        Self {
            headers: headers.map(Vec::from).into(),
            body: "Your balance is 1,200 EUR.\r\n",
            tags: "d=bank.example; s=one".into(),
        }
    }

    /// With this in the place of the header of its name.
    pub(crate) fn with(mut self, header: impl AsRef<[u8]>) -> Self {
        let header = header.as_ref().to_vec();
        self.headers.retain(|own| name_of(own) != name_of(&header));
        self.and(header)
    }

    pub(crate) fn and(mut self, header: impl Into<Vec<u8>>) -> Self {
        self.headers.push(header.into());
        self
    }

    pub(crate) fn tagged(self, tags: &str) -> Self {
        Self { tags: tags.into(), ..self }
    }

    pub(crate) fn body_digest(&self) -> String {
        STANDARD.encode(Sha256::digest(self.body))
    }

    /// The header that signs it.
    pub(crate) fn signature(&self, signer: &Party) -> String {
        let is_rsa = matches!(signer, Party::Rsa(_));
        let names = Vec::from_iter(self.headers.iter().map(|own| name_of(own))).join(":");
        let own = format!(
            "DKIM-Signature: v=1; a={}-sha256; {};\r\n\th={names};\r\n\tbh={}; b=",
            if is_rsa { "rsa" } else { "ed25519" },
            self.tags,
            self.body_digest()
        );
        let signed = [&self.headers.join(&b"\r\n"[..])[..], b"\r\n", own.as_bytes()].concat();
        let signed = if is_rsa { signed } else { Sha256::digest(signed).to_vec() };
        format!("{own}{}\r\n", STANDARD.encode(signer.sign(&signed)))
    }

    /// Headers of one name are signed from the bottom up, so they are all written backwards.
    pub(crate) fn signed(&self, signer: &Party) -> Vec<u8> {
        let headers = self.headers.iter().rev().flat_map(|own| [own, &b"\r\n"[..]].concat());
        self.signature(signer)
            .bytes()
            .chain(headers)
            .chain(*b"\r\n")
            .chain(self.body.bytes())
            .collect()
    }
}

fn name_of(header: &[u8]) -> String {
    String::from_utf8_lossy(header).split(':').next().unwrap().to_lowercase()
}

/// As `dig` prints it.
pub(crate) fn record(domain: &str, signer: &Party) -> String {
    let (kind, key) = match signer {
        Party::Rsa(_) => ("rsa", signer.key().material().to_spki().unwrap()),
        _ => ("ed25519", signer.parts().remove(0)),
    };
    let text = format!("v=DKIM1; k={kind}; p={}", STANDARD.encode(key));
    let strings =
        Vec::from_iter(text.as_bytes().chunks(255).map(|own| str::from_utf8(own).unwrap()));
    format!("one._domainkey.{domain}.\t300\tIN\tTXT\t\"{}\"\n", strings.join("\" \""))
}
