//! Ring signatures with keys from the real `ssh-keygen`, and through a real `ssh-agent`.

use std::io::{self, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::fixtures::{Folder, Printed, finish};

const TYPES: [&str; 2] = ["ecdsa", "ed25519"];
const SIGN: &str = "ring sign --ring ring --message message --out sig";
const VERIFY: &str = "ring verify --ring ring --message message sig";

/// A folder with a message, the keys `a`, `b` and `c`, and the first two as the ring.
struct Members(Folder);

impl Members {
    /// `None`, and a line that the harness does not capture, if OpenSSH is missing.
    #[expect(clippy::explicit_write, reason = "the harness would capture `eprintln!`")]
    fn new(key_type: &str) -> Option<Self> {
        let paths = std::env::var_os("PATH").unwrap_or_default();
        let is_found = |tool| std::env::split_paths(&paths).any(|path| path.join(tool).is_file());
        if !["ssh-keygen", "ssh-agent", "ssh-add"].into_iter().all(is_found) {
            let test = std::thread::current();
            writeln!(io::stderr(), "skipped {:?}: OpenSSH is missing", test.name()).unwrap();
            return None;
        }
        let members = Self(Folder::empty());
        ["a", "b", "c"].into_iter().for_each(|name| members.keygen(name, key_type, ""));
        members.list(&["a", "b"]);
        members.0.write("message", "release 1.0\n");
        Some(members)
    }

    fn of_each_type() -> impl Iterator<Item = Self> {
        TYPES.into_iter().map_while(Self::new)
    }

    /// Every program sees only this folder's socket, whether or not an agent listens there.
    fn confine(&self, mut command: Command) -> Command {
        command.current_dir(self.0.path("")).env("SSH_AUTH_SOCK", self.0.path("socket"));
        command.stdin(Stdio::null());
        command
    }

    fn tool(&self, name: &str, arguments: &[&str]) {
        finish(self.confine(Command::new(name)).args(arguments), 0);
    }

    fn keygen(&self, name: &str, key_type: &str, passphrase: &str) {
        self.tool("ssh-keygen", &["-q", "-t", key_type, "-a", "1", "-N", passphrase, "-f", name]);
    }

    fn list(&self, names: &[&str]) {
        let lines = names.iter().flat_map(|name| self.0.read(&format!("{name}.pub")));
        self.0.write("ring", Vec::from_iter(lines));
    }

    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> Printed {
        finish(&mut self.confine(self.0.command(arguments)), status)
    }

    /// Returns the messages.
    #[track_caller]
    fn sign(&self, flags: &str, status: i32) -> String {
        self.run(&format!("{SIGN} {flags}"), status).err
    }

    fn facts(&self) -> serde_json::Value {
        serde_json::from_str(&self.run("inspect --json sig", 0).out).unwrap()
    }

    fn start_agent(&self) -> Agent {
        let mut command = self.confine(Command::new("ssh-agent"));
        command.args(["-D", "-a"]).arg(self.0.path("socket")).stdout(Stdio::null());
        let agent = Agent(command.spawn().unwrap());
        let answers = |_| {
            std::thread::sleep(Duration::from_millis(20));
            // 1 is an agent without keys, and 2 no agent.
            self.confine(Command::new("ssh-add")).arg("-l").output().unwrap().status.code()
                == Some(1)
        };
        assert!((0..1000).any(answers), "ssh-agent did not start");
        agent
    }
}

struct Agent(Child);

impl Drop for Agent {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn openssh_keys_sign_for_their_ring_and_message_only() {
    for members in Members::of_each_type() {
        for key in ["a", "b"] {
            assert!(!members.sign(&format!("--key {key}"), 0).contains("warning"));
            assert!(members.run(VERIFY, 0).out.contains("valid; signed by one of 2"));
        }
        let signature = members.0.read("sig");
        assert!(members.sign("--key c", 2).contains("c: the key is not in the ring"));
        assert!(members.sign("--key a.pub", 2).contains("this is a public key"));
        assert_eq!(members.0.read("sig"), signature);
        members.run("ring sign --ring ring --message message --key a --out a", 2);

        members.list(&["b", "a", "b"]);
        members.run(VERIFY, 0);
        members.run("ring verify --ring ring --message ring sig", 1);
        members.run("ring verify --ring ring --message message message", 1);
        members.list(&["b", "c"]);
        assert!(members.run(VERIFY, 1).err.contains("for another ring"));

        let facts = members.facts();
        assert_eq!((&facts["keys"], &facts["openable"]), (&2.into(), &false.into()));
        assert!(members.run("inspect sig", 0).out.starts_with("kind             ring signature"));

        members.list(&["a"]);
        assert!(members.sign("--key a", 0).contains("hides nothing"));
    }
}

#[test]
fn an_encrypted_key_needs_its_passphrase() {
    let Some(members) = Members::new("ecdsa") else { return };
    members.keygen("locked", "ecdsa", "open sesame");
    members.list(&["a", "locked"]);
    members.0.write("right", "open sesame\r\n");
    for format in ["RFC4716", "PKCS8"] {
        let same = ["-P", "open sesame", "-N", "open sesame"];
        let rewrite = ["-q", "-p", "-a", "1", "-m", format, "-f", "locked"];
        members.tool("ssh-keygen", &[&rewrite[..], &same].concat());
        assert!(members.sign("--key locked", 2).contains("--passphrase-file"));
        assert!(members.sign("--key locked --passphrase-file message", 2).contains("is wrong"));
        members.sign("--key locked --passphrase-file right", 0);
        members.run(VERIFY, 0);
    }
}

#[test]
fn an_agent_signs_and_deterministic_nonces_need_the_general_kind() {
    for (members, key_type) in Members::of_each_type().zip(TYPES) {
        assert!(members.sign("--agent --key b.pub", 2).contains("is it running?"));
        let mut unset = members.0.command(&format!("{SIGN} --agent --key b.pub"));
        assert!(finish(unset.env_remove("SSH_AUTH_SOCK"), 2).err.contains("is not set"));

        let _agent = members.start_agent();
        members.tool("ssh-add", &["-q", "c", "b"]);
        assert!(members.sign("--agent --key a.pub", 2).contains("does not hold this key"));
        if key_type == "ed25519" {
            assert!(members.sign("--agent --key b.pub", 2).contains("sign with --hide-nonce"));
            assert!(!members.0.path("sig").exists());
        }
        // Several, so that ECDSA's integers come with and without a sign byte.
        for _ in (0..4).filter(|_| key_type == "ecdsa") {
            members.sign("--agent --key b.pub", 0);
            members.run(VERIFY, 0);
            assert_eq!(members.facts()["hides_nonce"], false);
        }
        members.sign("--agent --key b.pub --hide-nonce", 0);
        members.run(VERIFY, 0);
        assert_eq!(members.facts()["hides_nonce"], true);
    }
}

#[test]
fn a_file_of_several_types_is_one_ring_unless_a_key_type_narrows_it() {
    let Some(members) = Members::new("ed25519") else { return };
    members.keygen("d", "ecdsa", "");
    members.keygen("e", "rsa", "");
    members.list(&["a", "d", "b", "e"]);
    let _agent = members.start_agent();
    members.tool("ssh-add", &["-q", "e"]);
    for signer in ["--key a", "--agent --key e.pub"] {
        members.sign(signer, 0);
        assert!(members.run(VERIFY, 0).out.contains("one of 4 mixed keys"));
    }
    assert_eq!(members.facts()["key_type"], "mixed");
    assert!(members.sign("--key d --opener d.pub", 2).contains("--opener takes"));

    members.sign("--key a --key-type p256", 2);
    members.sign("--key a --key-type ed25519", 0);
    assert_eq!(members.facts()["hides_nonce"], false);
    members.run(VERIFY, 1);
    members.run(&format!("{VERIFY} --key-type p256"), 1);
    members.run(&format!("{VERIFY} --key-type ed25519"), 0);

    members.tool("ssh-keygen", &["-q", "-t", "ecdsa", "-b", "384", "-N", "", "-f", "f"]);
    members.list(&["a", "b", "f"]);
    let refusal = members.run(VERIFY, 2).err;
    assert!(refusal.contains("(1 P-384)") && refusal.contains("--key-type mixed"), "{refusal}");
    members.run(&format!("{VERIFY} --key-type mixed"), 0);
}

#[cfg(unix)]
#[test]
fn security_keys_sign_through_an_agent() {
    let Some(members) = Members::new("ed25519") else { return };
    let [p256, ed25519] = crate::authenticator::start(&members.0.path("socket"));
    members.0.write("p256.pub", p256);
    members.0.write("ed25519.pub", ed25519);
    for key in ["p256", "ed25519"] {
        members.list(&["a", key]);
        members.sign(&format!("--agent --key {key}.pub"), 0);
        members.run(VERIFY, 0);
    }
    // The ring is now of one curve, and only naming that makes its signatures short.
    members.sign("--key a", 0);
    assert_eq!(members.facts()["hides_nonce"], true);
    assert!(
        members
            .sign("--key a --key-type ed25519", 0)
            .contains("on security keys, whose tokens cannot")
    );
    let refusal = members.sign("--agent --key ed25519.pub --key-type ed25519", 2);
    assert!(refusal.contains("--hide-nonce"), "{refusal}");
}
