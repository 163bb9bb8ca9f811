//! What a presentation's header and length tell of its holder: one size class.

use std::process::Command;

use heirloom::Algorithm::*;
use heirloom::ErrorKind::*;
use heirloom::{Predicate, Presentation, Request};
use serde_json::json;

use crate::credentials::{Party, check, header_of, present};
use crate::fixtures::{Folder, assert_fails, finish};

fn request() -> Request {
    let request = Request::untimed("nonce", "shop").without_holder_binding();
    request.with_time("2026-06-01T00:00:00Z".parse().unwrap())
}

#[test]
fn hidden_values_of_any_length_up_to_256_bytes_look_alike() {
    let issuer = Party::new(Es256);
    let request = request().require("email", Predicate::EndsWith("@a.de".into()));
    // The second is spelt with escapes, in almost three times its length.
    let [short, long] = [String::new(), "\u{1}x".repeat(100) + &"x".repeat(51)].map(|name| {
        let claims = json!({"email": format!("{name}@a.de")});
        let shown = present(&issuer.issue(&issuer, claims), &issuer.2, &request, None).unwrap();
        check(&issuer.2, &request, &shown).unwrap();
        shown.to_bytes()
    });
    assert_eq!((short.len(), header_of(&short)), (long.len(), header_of(&long)));
}

#[test]
fn the_class_is_the_least_that_fits_unless_the_request_pins_it() {
    let issuer = Party::new(Es256);
    let [small, large] =
        [0, 2000].map(|length| issuer.issue(&issuer, json!({"filler": "x".repeat(length)})));
    let class = |credential, request: &Request| {
        let shown = present(credential, &issuer.2, request, None)?;
        check(&issuer.2, request, &shown).map(|_| shown.size_classes()[0].bytes())
    };
    let pinned = |bytes| request().with_capacity(bytes);
    assert_eq!([&small, &large].map(|own| class(own, &request()).unwrap()), [2048, 4096]);
    assert_eq!(class(&small, &pinned(4096)).unwrap(), 4096);
    assert_fails(class(&large, &pinned(2048)), OverLimit, "size class of 2048 bytes");
    assert_fails(class(&small, &pinned(3000)), Unreadable, "no size class");

    let least = present(&small, &issuer.2, &request(), None).unwrap();
    assert_fails(check(&issuer.2, &pinned(4096), &least), ProofRejected, "capacity");
    assert_fails(check(&issuer.2, &pinned(2048), &least), ProofRejected, "does not hold");
}

#[test]
fn an_issuer_cannot_tag_a_holder_with_the_length_of_a_salt() {
    let folder = Folder::empty();
    let openssl = |arguments: &str| {
        let mut command = Command::new("openssl");
        finish(command.args(arguments.split(' ')).current_dir(folder.path(".")), 0);
    };
    openssl("req -x509 -newkey rsa:2048 -nodes -subj /CN=CA -keyout ca.key -out ca.pem");
    openssl("req -new -newkey ed25519 -nodes -subj /CN=Ada -keyout leaf.key -out leaf.csr");
    let time = heirloom::Time::from_unix(heirloom::Time::now().unwrap().unix() + 60).unwrap();
    folder.write("r", request().with_time(time).to_json().unwrap());
    let [short, long] = [0, 222].map(|salt| {
        openssl(&format!(
            "x509 -req -in leaf.csr -CA ca.pem -CAkey ca.key -out leaf.pem \
             -sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:{salt}"
        ));
        folder.run("present --credential leaf.pem --issuer ca.pem --request r --out p", 0);
        folder.run("check --issuer ca.pem --request r p", 0);
        folder.read("p")
    });
    assert_eq!((short.len(), header_of(&short)), (long.len(), header_of(&long)));
    assert_eq!(Presentation::from_bytes(&short).unwrap().salt_length(), None);
}
