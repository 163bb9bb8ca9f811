//! The verifier as a service.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Barrier, Mutex};
use std::thread;
use std::time::Duration;

use heirloom::Trust;
use heirloom::openid4vp::RespondOptions;
use serde_json::{Value, json};

use crate::fixtures::Folder;
use crate::server::{SAMPLES, Server, answer, order, roots, sample};

fn start(folder: &Folder, flags: &str) -> Server {
    Server::start(&folder.path("."), flags)
}

fn order_with(members: Value) -> Value {
    let mut order = order(json!({}));
    order.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    order
}

fn text<'v>(value: &'v Value, name: &str) -> &'v str {
    value[name].as_str().unwrap()
}

fn form(created: &Value) -> String {
    answer(text(created, "link"), &roots(), &RespondOptions::new())
}

fn result(server: &Server, created: &Value) -> (u16, Value) {
    server.send(
        &format!("GET /requests/{}", text(created, "id")),
        &[("Heirloom-Secret", text(created, "secret"))],
        "",
    )
}

fn is_on_disk(folder: &Folder, text: &str) -> bool {
    let files = std::fs::read_dir(folder.path("heirloom-data")).unwrap();
    let mut contents = files.filter_map(|own| std::fs::read(own.unwrap().path()).ok());
    contents.any(|own| own.windows(text.len()).any(|it| it == text.as_bytes()))
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    assert!((0..1200).any(|_| holds() || (thread::sleep(Duration::from_millis(100)), false).1));
}

#[test]
fn a_result_is_read_with_the_secret_alone_and_then_deleted() {
    let folder = Folder::empty();
    let server = start(&folder, "");
    let created = server.create(&order(json!({})));
    assert!(
        text(&created, "qr_code").contains("<svg")
            && !text(&created, "link").contains(text(&created, "secret"))
    );
    assert_eq!(result(&server, &created).1["status"], "pending");
    let body = form(&created);
    assert!(body.starts_with("response="));
    assert_eq!([server.post(&body), server.post(&body)], [200, 409]);

    let read = result(&server, &created).1;
    assert_eq!(
        [&read["status"], &read["credentials"]["q"][0]["claims"][0]["value"]],
        ["verified", "Sample"]
    );
    let (path, secret) = (format!("/requests/{}", text(&created, "id")), text(&created, "secret"));
    for method in ["GET", "DELETE"] {
        for headers in [&[][..], &[("Heirloom-Secret", text(&created, "id"))]] {
            assert_eq!(server.send(&format!("{method} {path}"), headers, "").0, 404);
        }
    }
    assert!(is_on_disk(&folder, "Sample") && !is_on_disk(&folder, secret));
    assert_eq!(server.send(&format!("DELETE {path}"), &[("Heirloom-Secret", secret)], "").0, 204);
    assert!(!is_on_disk(&folder, "Sample"));
    assert_eq!((server.post(&body), server.kill()), (404, String::new()));
}

#[test]
fn a_nonce_is_good_once_across_a_kill_and_two_processes() {
    let folder = Folder::empty();
    let first = start(&folder, "");
    let [used, open] = [(); 2].map(|()| first.create(&order(json!({}))));
    let [used_form, open_form] = [&used, &open].map(form);
    assert_eq!(first.post(&used_form), 200);
    first.kill();

    let (servers, barrier) = ([(); 2].map(|()| start(&folder, "")), Barrier::new(6));
    assert_eq!(servers[0].post(&used_form), 409);
    assert_eq!(result(&servers[1], &used).1["valid"], true);
    let mut statuses = thread::scope(|scope| {
        let post = |server: &Server| (barrier.wait(), server.post(&open_form)).1;
        let all = Vec::from_iter(
            servers.iter().cycle().take(6).map(|own| scope.spawn(move || post(own))),
        );
        Vec::from_iter(all.into_iter().map(|own| own.join().unwrap()))
    });
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 409, 409, 409, 409, 409]);
}

#[test]
fn requests_and_claims_expire_while_it_runs_and_while_it_does_not() {
    let folder = Folder::empty();
    let server = start(&folder, "");
    let brief = server.create(&order_with(json!({"keep_for": 1})));
    assert_eq!(server.post(&form(&brief)), 200);
    eventually(|| !is_on_disk(&folder, "Sample"));
    assert_eq!(result(&server, &brief).0, 404);

    let [answered, open] = [(); 2].map(|()| server.create(&order(json!({}))));
    assert_eq!(server.post(&form(&answered)), 200);
    let late = form(&open);
    assert!(server.kill().is_empty() && is_on_disk(&folder, "Sample"));
    let then = heirloom::Time::from_unix(heirloom::Time::now().unwrap().unix() + 301).unwrap();
    let server = start(&folder, &format!("--now {then}"));
    assert!(!is_on_disk(&folder, "Sample"));
    assert_eq!([server.post(&late), result(&server, &answered).0], [404, 404]);
}

#[test]
fn a_refusal_a_replay_and_an_unencrypted_answer_each_settle_their_request() {
    let folder = Folder::empty();
    let server = start(&folder, "");
    let plain = order_with(json!({"response_mode": "direct_post"}));
    let first = server.create(&plain);
    let captured = form(&first);
    for (order, body, status, verdict, cause) in [
        (&plain, "error=access_denied&state=", 200, "declined", "access_denied"),
        (
            &plain,
            captured.strip_suffix(text(&first, "id")).unwrap(),
            400,
            "rejected",
            "does not hold",
        ),
        (
            &order(json!({})),
            captured.strip_suffix(text(&first, "id")).unwrap(),
            400,
            "rejected",
            "not encrypted",
        ),
    ] {
        let created = server.create(order);
        assert_eq!(server.post(&[body, text(&created, "id")].concat()), status);
        let read = result(&server, &created).1;
        assert!(
            read["status"] == verdict
                && read["valid"] == false
                && text(&read, "error").contains(cause),
            "{read}"
        );
        assert_eq!(server.post(&form(&created)), 409);
    }
}

#[test]
fn with_a_redirect_the_result_needs_the_code_that_the_wallet_got() {
    let folder = Folder::empty();
    let server = start(&folder, "");
    let created = server.create(&order_with(json!({"redirect_uri": "https://shop.example/done"})));
    let told = server.send("POST /response", &[], &form(&created)).1;
    let code = text(&told, "redirect_uri")
        .strip_prefix("https://shop.example/done#response_code=")
        .unwrap();
    let read = result(&server, &created).1;
    assert!(read["status"] == "answered" && read["credentials"].is_null());
    let headers = [("Heirloom-Secret", text(&created, "secret")), ("Heirloom-Response-Code", code)];
    assert_eq!(
        server.send(&format!("GET /requests/{}", text(&created, "id")), &headers, "").1["valid"],
        true
    );
}

#[test]
fn a_server_that_others_can_reach_needs_a_token() {
    let folder = Folder::empty();
    folder.write("root.pem", sample("state/root.pem"));
    folder.write("short", "secret\n");
    folder.write("token", "\u{feff}0123456789abcdef\r\n");
    for (flags, cause) in [
        ("--listen 0.0.0.0:0", "--token-file"),
        ("--listen 127.0.0.1:0 --public-url https://shop.example", "--token-file"),
        ("--listen 127.0.0.1:0 --token-file short", "16 characters"),
        ("--listen 127.0.0.1:0 --token-file token --public-url http://shop.example", "https"),
    ] {
        assert!(folder.run(&format!("serve --trust root.pem {flags}"), 2).err.contains(cause));
    }
    let body = order(json!({})).to_string();
    let server = start(&folder, "--token-file token --public-url https://shop.example/");
    let create = |token| server.send("POST /requests", &[("Authorization", token)], &body);
    assert_eq!(
        [
            create("").0,
            create("Bearer 0123456789abcdeg").0,
            server.send("GET /requests/a", &[], "").0
        ],
        [401; 3]
    );
    let created = create("Bearer 0123456789abcdef").1;
    assert!(text(&created, "link").contains("response_uri=https%3A%2F%2Fshop.example%2Fresponse"));
    assert_eq!([server.post(&form(&created)), server.send("GET /health", &[], "").0], [200, 200]);

    let local = start(&folder, "");
    for header in [
        ("Origin", "https://other.example"),
        ("Host", "other.example"),
        ("X-Forwarded-For", "192.0.2.1"),
    ] {
        assert_eq!(local.send("POST /requests", &[header], &body).0, 401);
    }
}

#[test]
fn a_signed_request_is_fetched_from_a_short_link() {
    let folder = Folder::empty();
    ["verifier-key.jwk", "verifier.pem"]
        .iter()
        .for_each(|own| folder.write(own, sample(&format!("state/{own}"))));
    let server = start(&folder, "--verifier-key verifier-key.jwk --verifier-chain verifier.pem");
    let created = server.create(&order(json!({})));
    assert!(
        text(&created, "link").starts_with("openid4vp://?client_id=x509_hash")
            && text(&created, "link").len() < 200
    );
    let fetch = || server.send(&format!("GET /request-objects/{}", text(&created, "id")), &[], "");
    let careful = RespondOptions::new()
        .verifier_roots(Trust::roots(&sample("state/verifier-root.pem")).unwrap());
    assert_eq!(server.post(&answer(fetch().1.as_str().unwrap(), &roots(), &careful)), 200);
    assert_eq!(fetch().0, 409);
}

#[test]
fn lists_come_from_the_configured_url_and_stop_counting_once_stale() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, served) =
        (listener.local_addr().unwrap(), Arc::new(Mutex::new(sample("state/status.jwt"))));
    let body = served.clone();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let (body, _) = (body.lock().unwrap().clone(), stream.read(&mut [0; 4096]));
            let head = format!(
                "HTTP/1.1 200 OK\r\ncontent-length: {}\r\nconnection: close\r\n\r\n",
                body.len()
            );
            let _ = stream.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    let folder = Folder::empty();
    let server = start(&folder, &format!("--status http://{address}/list?key=hidden --refresh 1"));
    let (status, refusal) = server.send("POST /requests", &[], &order(json!({})).to_string());
    assert!(status == 400 && text(&refusal, "error_description").contains("not_revoked"));
    let created = server.create(&order(json!({"not_revoked": true})));
    let trust = roots().with_status(&sample("state/status.jwt")).unwrap();
    let body = answer(text(&created, "link"), &trust, &RespondOptions::new());

    let list = std::mem::replace(&mut *served.lock().unwrap(), b"out of order".into());
    eventually(|| server.send("GET /health", &[], "").0 == 503);
    assert_eq!(server.post(&body), 503);
    *served.lock().unwrap() = list;
    eventually(|| server.post(&body) == 200);
    assert_eq!(result(&server, &created).1["credentials"]["q"][0]["revocation_checked"], true);
    let log = server.kill();
    assert!(log.contains("127.0.0.1/list: this is not a list") && !log.contains("hidden"), "{log}");
}

#[test]
fn bodies_and_size_classes_are_bounded() {
    let folder = Folder::empty();
    let server = start(&folder, "--max-capacity 2100");
    for (path, bytes) in [("/requests", 32 * 1024 + 1), ("/response", (1 << 20) + 1)] {
        let (mut stream, mut reply) =
            (TcpStream::connect(&server.url["http://".len()..]).unwrap(), String::new());
        write!(
            stream,
            "POST {path} HTTP/1.1\r\nhost: localhost\r\ncontent-length: {bytes}\r\n\r\n"
        )
        .unwrap();
        stream.read_to_string(&mut reply).unwrap();
        assert!(reply.starts_with("HTTP/1.1 413"), "{reply}");
    }
    for body in ["", "{", "vp_token={}", "response=a.b"] {
        assert_eq!([server.post(body), server.send("POST /requests", &[], body).0], [400, 400]);
    }
    for members in [
        json!({"expires_in": 3601}),
        json!({"nonce": "mine"}),
        json!({"redirect_uri": "javascript:1"}),
    ] {
        assert_eq!(server.send("POST /requests", &[], &order_with(members).to_string()).0, 400);
    }
    assert_eq!(
        server.send("POST /requests", &[], &order(json!({"capacity": 2048})).to_string()).0,
        400
    );
    let created = server.create(&order(json!({})));
    assert_eq!(server.post(&form(&created)), 400);
    assert!(text(&result(&server, &created).1, "error").contains("maximum capacity of 2100"));
}

#[test]
fn the_openapi_document_names_calls_that_answer_as_it_says() {
    let folder = Folder::empty();
    let server = start(&folder, "");
    let document = server.send("GET /openapi.json", &[], "").1;
    let mut calls = 0;
    for (path, item) in document["paths"].as_object().unwrap() {
        for method in ["get", "post", "delete"].into_iter().filter(|&own| !item[own].is_null()) {
            let (status, body) = server.send(
                &format!("{} {}", method.to_uppercase(), path.replace("{id}", "a")),
                &[],
                "",
            );
            assert!(item[method]["responses"][status.to_string()].is_object(), "{path}");
            assert_ne!(body["error_description"], "see /openapi.json");
            calls += 1;
        }
    }
    assert_eq!(calls, 7);
    let created = server.create(&order(json!({})));
    assert_eq!(server.post(&form(&created)), 200);
    for (schema, value) in [("Result", result(&server, &created).1), ("Created", created)] {
        let described = &document["components"]["schemas"][schema]["properties"];
        assert!(value.as_object().unwrap().keys().all(|own| described[own].is_object()), "{value}");
    }
}

#[test]
fn without_the_package_the_demo_says_how_to_build_it() {
    let folder = Folder::empty();
    assert!(
        folder.run("serve --demo --package .", 2).err.contains("npm --prefix apps/wasm run build")
    );
    assert!(
        folder
            .run(&format!("serve --demo --trust {SAMPLES}/state/root.pem"), 2)
            .err
            .contains("cannot be used with")
    );
}
