//! What `heirloom serve` verifies in a second beside `check` in a loop, and what it does under ten
//! times that. Its memory is read from Linux's `/proc`.

#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "a benchmark that fails has no figure to give"
)]

#[allow(dead_code, reason = "the tests use more of it")]
#[path = "../tests/e2e/server.rs"]
mod server;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use heirloom::openid4vp::{AuthorizationRequest, CheckOptions, RespondOptions, Response, check};
use serde_json::json;

use self::server::{Server, answer, order, roots};

const CLIENTS: usize = 96;

/// Open requests, each as its link and its valid response.
fn prepared(server: &Server, count: usize, capacity: usize, mode: &str) -> Vec<[String; 2]> {
    let mut order = order(json!({"capacity": capacity}));
    (order["expires_in"], order["response_mode"]) = (json!(3600), json!(mode));
    let one = |_| {
        let link = server.create(&order)["link"].as_str().unwrap().to_owned();
        let form = answer(&link, &roots(), &RespondOptions::new());
        [link, form]
    };
    (0..count).map(one).collect()
}

/// How many of `items` so many threads get through in a second.
fn rate(items: &[[String; 2]], threads: usize, work: impl Fn(&[String; 2]) + Sync) -> f64 {
    let (next, started) = (AtomicUsize::new(0), Instant::now());
    let run =
        || std::iter::from_fn(|| items.get(next.fetch_add(1, Ordering::Relaxed))).for_each(&work);
    thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(run))));
    items.len() as f64 / started.elapsed().as_secs_f64()
}

/// Offers `items` at `offered` a second, each again until it is taken, and counts the statuses.
fn flood(server: &Server, items: &[[String; 2]], offered: f64) -> (f64, BTreeMap<u16, usize>) {
    let (waiting, statuses) = (Mutex::new(VecDeque::from_iter(items)), Mutex::new(BTreeMap::new()));
    let (sent, started) = (AtomicUsize::new(0), Instant::now());
    let client = || {
        for item in std::iter::from_fn(|| waiting.lock().unwrap().pop_front()) {
            let due =
                Duration::from_secs_f64(sent.fetch_add(1, Ordering::Relaxed) as f64 / offered);
            thread::sleep(due.saturating_sub(started.elapsed()));
            let status = server.post(&item[1]);
            *statuses.lock().unwrap().entry(status).or_default() += 1;
            waiting.lock().unwrap().extend([429, 503].contains(&status).then_some(item));
        }
    };
    thread::scope(|scope| (0..CLIENTS).for_each(|_| drop(scope.spawn(client))));
    (started.elapsed().as_secs_f64(), statuses.into_inner().unwrap())
}

fn peak_megabytes(server: &Server) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
    let line = status.lines().find(|own| own.starts_with("VmHWM")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6
}

fn main() {
    let (folder, trust) = (tempfile::tempdir().unwrap(), roots());
    let (server, cores) =
        (Server::start(folder.path(), ""), thread::available_parallelism().unwrap().get());
    let checked = |[link, form]: &[String; 2]| {
        let request = AuthorizationRequest::parse(link.as_bytes()).unwrap();
        check(&request, &Response::parse(form.as_bytes()).unwrap(), &trust, &CheckOptions::new())
            .unwrap();
    };
    let served =
        |items: &[_]| rate(items, 4 * cores, |[_, form]| assert_eq!(server.post(form), 200));
    for (capacity, count) in [(2048, 300), (8192, 100)] {
        served(&prepared(&server, 4, capacity, "direct_post"));
        let plain = prepared(&server, count, capacity, "direct_post");
        let [alone, together] = [1, cores].map(|threads| rate(&plain, threads, checked));
        let steady = served(&plain);
        println!(
            "class {capacity}: check in one loop {alone:.1}/s, in {cores} loops {together:.1}/s"
        );
        println!(
            "  served {steady:.1}/s, {:.2} of one loop and {:.2} of {cores}",
            steady / alone,
            steady / together
        );

        let items = prepared(&server, 2 * count + count / 3, capacity, "direct_post.jwt");
        let (during, after) = items.split_at(2 * count);
        let (seconds, statuses) = flood(&server, during, 10.0 * steady);
        let (offered, taken) =
            (statuses.values().sum::<usize>() as f64 / seconds, during.len() as f64 / seconds);
        println!(
            "  offered {offered:.0}/s, encrypted, for {seconds:.1} s: served {taken:.1}/s, statuses {statuses:?}"
        );
        println!(
            "  afterwards {:.1}/s; peak memory {:.0} MB",
            served(after),
            peak_megabytes(&server)
        );
    }
}
