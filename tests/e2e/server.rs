//! A running `heirloom serve` that trusts the samples, and a wallet for it.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};

use heirloom::openid4vp::{AuthorizationRequest, RespondOptions, respond};
use heirloom::{Credential, PrivateKey, Trust};
use serde_json::{Value, json};

pub(crate) const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/sample");

pub(crate) fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{SAMPLES}/{name}")).unwrap()
}

pub(crate) fn roots() -> Trust {
    Trust::roots(&sample("state/root.pem")).unwrap()
}

/// It asks for a licence's family name.
pub(crate) fn order(params: Value) -> Value {
    let meta = json!({"doctype_value": "org.iso.18013.5.1.mDL", "zk_system_type": [{"system": "heirloom", "params": params}]});
    let claims = json!([{"path": ["org.iso.18013.5.1", "family_name"]}]);
    json!({"dcql_query": {"credentials": [{"id": "q", "format": "mso_mdoc_zk", "meta": meta, "claims": claims}]}})
}

/// The form that the sample licence's wallet posts.
pub(crate) fn answer(request: &str, trust: &Trust, options: &RespondOptions) -> String {
    let request = AuthorizationRequest::parse(request.as_bytes()).unwrap();
    let held = Credential::parse(&sample("state/licence.mdoc")).unwrap();
    let key = PrivateKey::parse(&sample("holder.pem")).unwrap();
    respond(&request, &held, trust, &[&key], options).unwrap().to_form()
}

pub(crate) struct Server {
    pub(crate) process: Child,
    log: BufReader<ChildStderr>,
    pub(crate) url: String,
}

impl Server {
    pub(crate) fn start(folder: &Path, flags: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_heirloom"));
        command.args([
            "serve",
            "--listen",
            "127.0.0.1:0",
            "--trust",
            &format!("{SAMPLES}/state/root.pem"),
        ]);
        let mut process = command
            .args(flags.split_whitespace())
            .current_dir(folder)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut log, mut line) = (BufReader::new(process.stderr.take().unwrap()), String::new());
        log.read_line(&mut line).unwrap();
        let url = line
            .trim()
            .strip_prefix("heirloom: listening on ")
            .unwrap_or_else(|| panic!("{line}"))
            .into();
        Self { process, log, url }
    }

    /// `call` is a method and a path. A body that is not JSON comes back as a string.
    pub(crate) fn send(&self, call: &str, headers: &[(&str, &str)], body: &str) -> (u16, Value) {
        let (method, path) = call.split_once(' ').unwrap();
        let request =
            ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request = headers.iter().fold(request, |request, own| request.header(own.0, own.1));
        let agent = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .build()
            .new_agent();
        let mut response = agent.run(request.body(body).unwrap()).unwrap();
        let text = response.body_mut().read_to_string().unwrap();
        (response.status().as_u16(), serde_json::from_str(&text).unwrap_or(text.into()))
    }

    pub(crate) fn create(&self, order: &Value) -> Value {
        let (status, created) = self.send("POST /requests", &[], &order.to_string());
        assert_eq!(status, 201, "{created}");
        created
    }

    pub(crate) fn post(&self, form: &str) -> u16 {
        self.send("POST /response", &[], form).0
    }

    /// Kills it, and returns what it logged.
    pub(crate) fn kill(mut self) -> String {
        self.process.kill().unwrap();
        let mut log = String::new();
        self.log.read_to_string(&mut log).unwrap();
        log
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}
