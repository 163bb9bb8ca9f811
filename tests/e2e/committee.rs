use std::fs;

use heirloom::committee::{Board, Ceremony, Identity, KeyShare};
use heirloom::{PrivateKey, PublicKey, Ring, RingOptions, RingSignature, Signer};
use p256::pkcs8::{EncodePrivateKey, EncodePublicKey, LineEnding};
use serde_json::{Value, json};

use crate::fixtures::{Folder, Printed};

const TRUSTEES: [&str; 3] = ["a", "b", "c"];
const SIGNED: &str = "--ring ring --message message";

#[track_caller]
fn run(folder: &Folder, arguments: &str, status: i32) -> Printed {
    let is_unconfirmed = arguments.starts_with("deal") && !arguments.contains("--ceremony");
    let confirmation = if is_unconfirmed { confirming(folder) } else { String::new() };
    folder.run(&format!("committee {arguments} {confirmation}"), status)
}

/// The flag of a trustee who has been told of the ceremony that is on the board.
pub(crate) fn confirming(folder: &Folder) -> String {
    let ceremony = Ceremony::from_bytes(&folder.read("board/ceremony")).unwrap();
    format!("--ceremony {}", hex::encode(ceremony.fingerprint()))
}

#[track_caller]
fn assert_refused(folder: &Folder, arguments: &str, status: i32, words: &str) {
    let Printed { out, err } = run(folder, arguments, status);
    assert!(out.is_empty() && err.contains(words), "{out}{err}");
}

fn deal(name: &str) -> String {
    format!("deal --board board --identity {name}.id --state {name}.state")
}

fn check(name: &str) -> String {
    format!("check --board board --identity {name}.id")
}

fn finish(name: &str) -> String {
    format!("finish --board board --identity {name}.id --out {name}.share")
}

/// A ceremony for two of three, in which nobody has dealt.
fn started() -> Folder {
    let folder = Folder::empty();
    for name in TRUSTEES {
        run(&folder, &format!("identity --out {name}.id"), 0);
    }
    run(&folder, "init --board board --threshold 2 a.id.pub b.id.pub c.id.pub", 0);
    folder
}

fn finished() -> Folder {
    let folder = started();
    for step in [deal, check] {
        TRUSTEES.iter().for_each(|name| drop(run(&folder, &step(name), 0)));
    }
    let printed = TRUSTEES.map(|name| run(&folder, &finish(name), 0).out);
    assert!(printed.iter().all(|out| *out == printed[0] && out.starts_with("opener ")));
    folder
}

fn flip_a_bit(folder: &Folder, name: &str, from_end: usize) {
    let mut bytes = folder.read(name);
    let position = bytes.len() - from_end;
    bytes[position] ^= 1;
    folder.write(name, bytes);
}

/// Writes a ring of three, each member's `member-N` and a message.
fn write_ring(folder: &Folder) {
    let mut ring = String::new();
    for member in 1..=3 {
        let key = p256::SecretKey::from_slice(&[member; 32]).unwrap();
        folder.write(&format!("member-{member}"), key.to_pkcs8_pem(LineEnding::LF).unwrap());
        ring += &key.public_key().to_public_key_pem(LineEnding::LF).unwrap();
    }
    folder.write("ring", ring);
    folder.write("message", "release 1.0");
}

#[test]
fn two_shares_recover_the_key_and_one_does_not() {
    let folder = finished();
    let recover = "recover --committee board/committee --out key.pem";
    assert_refused(
        &folder,
        &format!("{recover} b.share b.share"),
        1,
        "2 trustees, and there are 1",
    );
    folder.write("other.share", finished().read("a.share"));
    let words = "other.share: the key share is damaged or is another committee's";
    assert_refused(&folder, &format!("{recover} other.share b.share"), 1, words);
    assert!(!folder.path("key.pem").exists());

    assert!(run(&folder, &format!("{recover} other.share b.share c.share"), 0).err.contains(words));
    let [private, public] = ["key.pem", "board/opener.pem"].map(|name| folder.read(name));
    assert_eq!(PublicKey::parse(&private).unwrap(), PublicKey::parse(&public).unwrap());
    #[cfg(unix)]
    for name in ["a.id", "a.state", "a.share", "key.pem"] {
        let permissions = fs::metadata(folder.path(name)).unwrap().permissions();
        assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o777, 0o600, "{name}");
    }
}

#[test]
fn no_step_overwrites_a_file_or_leaves_half_its_output() {
    let folder = finished();
    let names = ["a.id", "a.id.pub", "a.state", "a.share", "board/ceremony", "board/dealing-1"];
    let before = names.map(|name| folder.read(name));
    for arguments in [
        "identity --out a.id",
        "init --board board --threshold 1 a.id.pub",
        &deal("a"),
        "deal --board board --identity a.id --state new.state",
        &check("a"),
        "finish --board board --identity b.id --out a.share",
        "recover --committee board/committee --out a.id a.share b.share",
    ] {
        assert_refused(&folder, arguments, 2, "exists");
    }
    assert_eq!(names.map(|name| folder.read(name)), before);
    assert!(!folder.path("new.state").exists());
}

#[test]
fn a_round_waits_for_everyone_unless_told_to_go_on() {
    let folder = started();
    TRUSTEES.iter().for_each(|name| drop(run(&folder, &deal(name), 0)));
    flip_a_bit(&folder, "board/dealing-3", 100);
    assert_refused(&folder, &check("a"), 1, "dealing-3: the dealing is not signed by trustee 3");
    fs::remove_file(folder.path("board/dealing-3")).unwrap();
    assert_refused(&folder, &check("a"), 2, "there is no dealing from trustee 3");
    for name in ["a", "b"] {
        assert_eq!(
            run(&folder, &format!("{} --skip-missing", check(name)), 0).out,
            "no complaints\n"
        );
    }
    let answer = "answer --board board --identity a.id --skip-missing --state";
    assert_eq!(run(&folder, &format!("{answer} a.state"), 0).out, "nobody complains of you\n");
    assert_refused(&folder, &format!("{answer} b.state"), 2, "does not belong");

    // The absent trustee still gets a share.
    let out = run(&folder, &format!("{} --skip-missing", finish("c")), 0).out;
    assert!(out.starts_with("trustee 3 is disqualified as a dealer: it did not deal"), "{out}");
    assert_eq!(run(&folder, "finish --board board --skip-missing", 0).out, out);
    flip_a_bit(&folder, "board/opener.pem", 40);
    assert_refused(
        &folder,
        "finish --board board --skip-missing",
        1,
        "opener.pem: this is not what",
    );

    run(&folder, "deal --board board --identity c.id --state late.state", 0);
    assert_refused(
        &folder,
        "finish --board board --skip-missing",
        1,
        "did not see the dealing of trustee 3",
    );
}

#[test]
fn a_complaint_holds_up_the_key_until_its_dealer_answers() {
    let folder = started();
    for step in [deal, check] {
        TRUSTEES.iter().for_each(|name| drop(run(&folder, &step(name), 0)));
    }
    // Trustee 2 signs its report again, with a complaint of trustee 3 as the last byte.
    let report = folder.read("board/report-2");
    let body = [&report[..report.len() - 65], &[1]].concat();
    let key = ed25519_dalek::SigningKey::try_from(&folder.read("b.id")[7..39]).unwrap();
    let signature = ed25519_dalek::Signer::sign(&key, &body).to_bytes();
    folder.write("board/report-2", [&body[..], &signature].concat());

    assert_refused(&folder, &finish("a"), 2, "there is no answer from trustee 3");
    assert_eq!(
        run(&folder, "answer --board board --identity c.id --state c.state", 0).out,
        "answered\n"
    );
    assert!(run(&folder, &finish("b"), 0).out.starts_with("opener "));
}

#[test]
fn a_trustee_confirms_the_ceremony_once_and_refuses_any_other_from_then_on() {
    let (folder, answer) = (started(), "answer --board board --identity a.id --state a.state");
    let (agreed, confirmation) = (folder.read("board/ceremony"), confirming(&folder));
    assert!(folder.run(&format!("committee {}", deal("a")), 2).err.contains("--ceremony"));
    assert_refused(&folder, &format!("{} --ceremony abcd", deal("a")), 2, "64 hexadecimal digits");
    run(&folder, &deal("a"), 0);

    run(&folder, "identity --out x.id", 0);
    run(&folder, "init --board other --threshold 1 a.id.pub b.id.pub x.id.pub", 0);
    folder.write("board/ceremony", folder.read("other/ceremony"));
    for step in [&check("a"), answer, &finish("a"), &format!("{} {confirmation}", deal("b"))] {
        assert_refused(&folder, step, 1, "not the one that was confirmed");
    }
    for step in [check("b"), finish("b")] {
        assert_refused(&folder, &format!("{step} --skip-missing"), 2, "has not confirmed");
    }
    assert!(!folder.path("b.state").exists());
    folder.write("board/ceremony", agreed);
    run(&folder, &format!("{} --skip-missing", check("a")), 0);
}

#[test]
fn an_earlier_ceremony_cannot_be_put_back_but_two_can_run_at_once() {
    let folder = finished();
    let rename = |from, to| fs::rename(folder.path(from), folder.path(to)).unwrap();
    rename("board", "earlier");
    run(&folder, "init --board board --threshold 1 a.id.pub", 0);
    run(&folder, "deal --board board --identity a.id --state second.state", 0);
    let announced = run(&folder, "init --board beside --threshold 1 a.id.pub", 0).out;
    let beside = announced.split_whitespace().nth(1).unwrap();
    run(
        &folder,
        &format!("deal --board beside --ceremony {beside} --identity a.id --state third.state"),
        0,
    );
    run(&folder, &check("a"), 0);
    run(&folder, "check --board beside --identity a.id", 0);

    rename("board", "later");
    rename("earlier", "board");
    assert_refused(&folder, "finish --board board --identity a.id --out new", 1, "not the one");
}

#[test]
fn wrong_files_and_impossible_committees_are_refused_by_name() {
    let folder = started();
    run(&folder, "identity --out d.id", 0);
    for (arguments, words) in [
        ("init --board new --threshold 3 a.id.pub b.id.pub", "from 1 to the 2 trustees"),
        ("init --board new --threshold 0 a.id.pub", "from 1 to the 1 trustees"),
        ("init --board new --threshold 2 a.id.pub a.id.pub", "trustee 2 has an earlier"),
        ("init --board new --threshold 1 a.id", "a.id: this is a secret identity, not a trustee's"),
        (&deal("d"), "d.id: this identity is not one of the ceremony's trustees"),
        ("check --board absent --identity a.id", "ceremony: cannot read"),
    ] {
        assert_refused(&folder, arguments, 2, words);
    }
    assert!(!folder.path("new").exists());
}

#[test]
fn inspect_shows_what_a_file_belongs_to() {
    let folder = finished();
    let inspect = |name: &str| -> Value {
        serde_json::from_str(&folder.run(&format!("inspect --json {name}"), 0).out).unwrap()
    };
    assert_eq!(inspect("board/ceremony")["trustees"][1], inspect("b.id")["fingerprint"]);
    let mut expected = inspect("board/committee");
    assert_eq!(expected["ceremony"], inspect("board/ceremony")["fingerprint"]);
    assert_eq!([&expected["threshold"], &expected["trustee_count"]], [&json!(2), &json!(3)]);
    (expected["kind"], expected["trustee"]) = (json!("key share"), json!(3));
    assert_eq!(inspect("c.share"), expected);
    flip_a_bit(&folder, "c.share", 20);
    assert!(folder.run("inspect c.share", 2).err.contains("the key share is damaged"));
}

#[test]
fn two_trustees_name_the_signer_and_a_wrong_partial_opening_blames_its_file() {
    let folder = finished();
    write_ring(&folder);
    let sign = format!("ring sign {SIGNED} --opener board/opener.pem --key member-2 --out");
    folder.run(&format!("{sign} sig"), 0);
    folder.run(&format!("{sign} again"), 0);
    for name in TRUSTEES {
        run(&folder, &format!("open --share {name}.share {SIGNED} --out {name}.part sig"), 0);
    }
    let identify = format!("identify --committee board/committee --json {SIGNED}");
    assert_refused(&folder, &format!("{identify} sig a.part a.part"), 1, "and there are 1");
    assert_refused(&folder, &format!("{identify} again a.part b.part"), 1, "and there are 0");

    // Trustee 3 passes its part off as trustee 1's.
    let mut renumbered = folder.read("c.part");
    renumbered[7] = 1;
    folder.write("a.part", renumbered);
    let words = "a.part: the partial opening is damaged";
    assert_refused(&folder, &format!("{identify} sig a.part b.part"), 1, words);
    let Printed { out, err } =
        run(&folder, &format!("{identify} sig a.part ring b.part c.part"), 0);
    assert!(err.contains(words) && err.contains("ring: this is not a Heirloom file"), "{err}");
    let named: Value = serde_json::from_str(&out).unwrap();
    assert!(!err.contains("trustee"), "{err}");
    assert_eq!(named["wrong"], json!(["ring", "a.part"]));
    let signer = PublicKey::parse(named["signer"].as_str().unwrap().as_bytes()).unwrap();
    assert_eq!(signer, PublicKey::parse(&folder.read("member-2")).unwrap());
}

#[test]
fn a_trustee_opens_only_a_valid_signature_made_for_its_committee() {
    let folder = finished();
    write_ring(&folder);
    folder.write(
        "ed25519",
        "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFhmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZm",
    );
    for flags in ["--ring ring --opener ed25519", "--ring ed25519 --opener board/opener.pem"] {
        let err = folder
            .run(&format!("ring sign {flags} --message message --key member-2 --out sig"), 2)
            .err;
        assert!(err.contains("--opener takes a P-256 key and a P-256 ring"), "{err}");
    }
    let open = format!("open --share a.share {SIGNED} --out part sig");
    for (opener, words) in [("", "has no opener"), ("--opener member-1", "is for another opener")] {
        folder.run(&format!("ring sign {SIGNED} {opener} --key member-2 --out sig"), 0);
        assert_refused(&folder, &open, 1, words);
    }
    folder
        .run(&format!("ring sign {SIGNED} --opener board/opener.pem --key member-2 --out sig"), 0);
    folder.write("message", "release 2.0");
    assert_refused(&folder, &open, 1, "sig: the ring signature does not verify");
    assert!(!folder.path("part").exists());
}

#[test]
fn a_ciphertext_moved_into_another_signature_is_not_opened() {
    let identity = Identity::generate();
    let ceremony = Ceremony::new(1, &[identity.trustee()]).unwrap();
    let mut board = Board::new(&ceremony);
    board.post(&ceremony.deal(&identity).unwrap().0).unwrap();
    board.post(&board.report(&identity).unwrap().0).unwrap();
    let share: KeyShare = board.share(&identity).unwrap();
    let folder = Folder::empty();
    write_ring(&folder);
    let ring = Ring::parse(&folder.read("ring")).unwrap();
    let options = RingOptions::new().opener(share.committee().opener().clone());
    let [(target, hidden), (mut decoy, own)] = ["member-1", "member-3"].map(|name| {
        let key = PrivateKey::parse(&folder.read(name)).unwrap();
        let signature = ring.sign(&key, b"m", &options).unwrap();
        let partial = share.open(&ring, b"m", &signature).unwrap();
        let named = share.committee().identify(&ring, b"m", &signature, &[partial]).unwrap();
        assert_eq!(named.value().key(), key.public_key());
        (
            signature.to_bytes(),
            ring.verify(b"m", &signature, &options).unwrap().ciphertext().unwrap(),
        )
    });
    let start = decoy.windows(own.len()).position(|window| window == own).unwrap();
    decoy.splice(start..start + own.len(), hidden);
    assert_ne!(decoy, target);
    let refusal = share.open(&ring, b"m", &RingSignature::from_bytes(&decoy).unwrap()).unwrap_err();
    assert!(refusal.is_rejection(), "{refusal}");
}
