//! Proofs under a set-up. Each set-up takes seconds, so the tests share one for each algorithm.

use std::fs;
use std::sync::OnceLock;

use heirloom::Algorithm::{self, *};
use heirloom::ErrorKind::*;
use heirloom::{
    Backend, Error, HashEncoding, Method, Prepared, Proof, ProveOptions, ProvingParameters,
    PublicKey, Verified, VerifyOptions, VerifyingParameters,
};
use serde_json::{Value, json};

use crate::fixtures::{FAMILIES, Folder, MESSAGE, Signed, assert_fails};

const CONTEXT: &str = "nonce";
const SETUP: &str = "setup --key key --capacity 32";
const PROVE: &str = "prove --key key --message message --signature signature";
const SNARK_BYTES: usize = 240;

/// What the commands wrote for one algorithm on Mirage. Only EdDSA's proofs reveal anything.
struct Made {
    signed: Signed,
    proving_file: Vec<u8>,
    verifying: VerifyingParameters,
    proof: Vec<u8>,
}

impl Made {
    fn get(algorithm: Algorithm) -> &'static Self {
        static MADE: [OnceLock<Made>; 3] = [const { OnceLock::new() }; 3];
        MADE[FAMILIES.iter().position(|&it| it == algorithm).unwrap()].get_or_init(|| {
            // The parameters serve every key of the type, so they are made with a stranger's.
            let (signed, maker) = (Signed::new(algorithm, MESSAGE), Signed::by_stranger(algorithm));
            let (folder, reveal) =
                (Folder::with(&signed), if algorithm == EdDsa { "--reveal 0..3" } else { "" });
            folder.write("other", Folder::with(&maker).read("key"));
            let setup = SETUP.replace("--key key", "--key other");
            let printed = folder.run(&format!("{setup} --backend mirage {reveal} --out a/b"), 0);
            folder
                .run(&format!("{PROVE} --params a/b --context {CONTEXT} {reveal} --out proof"), 0);
            let verifying =
                VerifyingParameters::from_bytes(&folder.read("a/b/verifying.key")).unwrap();
            assert_eq!(printed.out.trim(), hex::encode(verifying.fingerprint()));
            Self {
                signed,
                proving_file: folder.read("a/b/proving.key"),
                verifying,
                proof: folder.read("proof"),
            }
        })
    }

    fn options(&self) -> VerifyOptions {
        VerifyOptions::new().parameters(&self.verifying).context(CONTEXT)
    }

    fn verify(&self, bytes: &[u8]) -> Result<Verified, Error> {
        heirloom::verify(&self.signed.key, &Proof::from_bytes(bytes)?, &self.options())
    }

    fn proving(&self) -> ProveOptions {
        ProveOptions::new().parameters(&ProvingParameters::from_bytes(&self.proving_file).unwrap())
    }

    /// A verifier's folder: it has the proof and `params/verifying.key`, and no proving key.
    fn folder(&self) -> Folder {
        let folder = Folder::with(&self.signed);
        fs::create_dir(folder.path("params")).unwrap();
        folder.write("params/verifying.key", self.verifying.to_bytes());
        folder.write("proof", &self.proof);
        folder
    }
}

fn flipped(bytes: &[u8], place: usize) -> Vec<u8> {
    let mut changed = bytes.to_vec();
    changed[place] ^= 1 << (place % 8);
    changed
}

#[test]
fn proofs_on_mirage_are_small_and_bound_to_their_key_and_context() {
    for (algorithm, method, header, body) in [
        (Rs256, Method::Direct, 26, 240),
        (Es256, Method::Sidecar, 20, 433),
        (EdDsa, Method::Sidecar, 31, 432),
    ] {
        let made = Made::get(algorithm);
        assert_eq!(made.proof.len(), header + body);
        assert_eq!(made.verify(&made.proof).unwrap().capacity(), 32);
        let proof = Proof::from_bytes(&made.proof).unwrap();
        let choices = (proof.shape().method(), proof.shape().hash_encoding());
        assert_eq!(choices, (method, HashEncoding::Lookup));

        let verify = |key: &PublicKey, options| heirloom::verify(key, &proof, &options);
        let stranger = Signed::by_stranger(algorithm).key;
        assert_fails(verify(&stranger, made.options()), ProofRejected, "does not verify");
        let key = &made.signed.key;
        assert_fails(verify(key, made.options().context("")), ProofRejected, "does not verify");
        assert_fails(verify(key, made.options().parameters(None)), InvalidOptions, "parameters");
    }
}

#[test]
fn every_byte_of_a_proof_on_mirage_counts() {
    for made in FAMILIES.map(Made::get) {
        let bytes = &made.proof;
        let changed = (0..bytes.len()).map(|place| flipped(bytes, place));
        let cut = (0..bytes.len()).map(|length| bytes[..length].to_vec());
        for (case, bytes) in changed.chain(cut).chain([[&bytes[..], &[0]].concat()]).enumerate() {
            let verdict = made.verify(&bytes);
            assert!(verdict.as_ref().is_err_and(Error::is_rejection), "{case}: {verdict:?}");
        }
    }
}

#[test]
fn a_sidecar_from_another_proof_is_rejected_alone_and_among_many() {
    let (es256, rs256) = (Made::get(Es256), Made::get(Rs256));
    let Signed { key, message, signature, .. } = &es256.signed;
    let prepared = Prepared::new(key, message, signature, &es256.proving()).unwrap();
    let (first, second) = (&es256.proof, prepared.prove(CONTEXT).unwrap().to_bytes());
    let seam = first.len() - SNARK_BYTES;
    let spliced = [&second[..seam], &first[seam..]].concat();
    assert_fails(es256.verify(&spliced), ProofRejected, "does not verify");

    let on_dorian = es256.signed.prove(&ProveOptions::new().context(CONTEXT)).unwrap().to_bytes();
    let cases = [
        (es256, first),
        (es256, &spliced),
        (rs256, &rs256.proof),
        (es256, &second),
        (es256, &on_dorian),
    ];
    let jobs = cases
        .map(|(made, bytes)| (&made.signed.key, Proof::from_bytes(bytes).unwrap(), made.options()));
    let verdicts =
        heirloom::verify_many(jobs.iter().map(|(key, proof, options)| (*key, proof, options)));
    assert_eq!(
        verdicts.iter().map(Result::is_ok).collect::<Vec<_>>(),
        [true, false, true, true, false]
    );
    assert_fails(es256.verify(&on_dorian), ProofRejected, "was not made under these parameters");
}

#[test]
fn sidecars_run_on_dorian_and_cannot_be_spliced_there() {
    for (algorithm, sidecar_bytes) in [(Es256, 193), (EdDsa, 192)] {
        let (signed, options) =
            (Signed::new(algorithm, MESSAGE), ProveOptions::new().method(Method::Sidecar));
        let prepared = Prepared::new(&signed.key, MESSAGE, &signed.signature, &options).unwrap();
        let proofs = [signed.prove(&options), prepared.prove(""), prepared.prove("other")];
        let [first, second, other] = proofs.map(|proof| proof.unwrap().to_bytes());
        signed.verify(&first).unwrap();
        signed.verify(&second).unwrap();
        let seam = 16 + sidecar_bytes;
        for bytes in [[&first[..seam], &second[seam..]].concat(), other] {
            assert!(signed.verify(&bytes).unwrap_err().is_rejection());
        }
        assert!(Signed::by_stranger(algorithm).verify(&first).unwrap_err().is_rejection());
    }
}

#[test]
fn a_mismatch_with_the_parameters_names_what_differs() {
    let made = Made::get(Rs256);
    let options = made.proving();
    for (options, words) in [
        (options.clone().capacity(64), "capacity 32, not 64"),
        (options.clone().backend(Backend::Dorian), "back end mirage, not dorian"),
        (options.clone().hash_encoding(HashEncoding::Bits), "hash encoding lookup, not bits"),
        (options.clone().reveal(1..2), "revealed ranges none, not [1..2]"),
    ] {
        assert_fails(made.signed.prove(&options), InvalidOptions, words);
    }
    assert_fails(Signed::new(Ps256, MESSAGE).prove(&options), InvalidOptions, "RS256, not PS256");
    assert_fails(Signed::new(Es256, MESSAGE).prove(&options), InvalidOptions, "RS256, not ES256");
    assert_fails(Signed::new(Rs256, &[0; 33]).prove(&options), OverLimit, "capacity of 32 bytes");

    let (proof, other) = (Proof::from_bytes(&made.proof).unwrap(), Made::get(Es256).options());
    assert_fails(
        heirloom::verify(&made.signed.key, &proof, &other),
        ProofRejected,
        "ES256, not RS256",
    );
    let tag = made.proof.len() - SNARK_BYTES - 1;
    assert_fails(made.verify(&flipped(&made.proof, tag)), ProofRejected, "another set-up");
}

#[test]
fn parameters_never_disclose_a_range_that_the_holder_did_not_ask_for() {
    let made = Made::get(EdDsa);
    assert_eq!(made.verify(&made.proof).unwrap().revealed()[0].bytes(), b"pay");
    assert_fails(made.signed.prove(&made.proving()), InvalidOptions, "ranges [0..3], not none");
}

#[test]
fn damaged_parameters_are_refused_and_are_no_verdict_on_a_proof() {
    let made = Made::get(Es256);
    let (verifying, proving) = (made.verifying.to_bytes(), &made.proving_file);
    for place in 0..verifying.len() {
        for bytes in [&flipped(&verifying, place), &verifying[..place]] {
            assert_eq!(VerifyingParameters::from_bytes(bytes).unwrap_err().kind(), Unreadable);
        }
    }
    let load = ProvingParameters::from_bytes;
    assert_fails(load(&flipped(proving, 18)), Unreadable, "checksum");
    assert_fails(load(&flipped(proving, proving.len() / 2)), Unreadable, "checksum");
    assert_fails(load(&proving[..proving.len() - 1]), Unreadable, "incomplete");
    assert_fails(load(&proving[..verifying.len() + 100]), Unreadable, "incomplete");
    assert_fails(load(&verifying), Unreadable, "a verifying key, not a proving key");
    let longer = [&verifying[..], &[0]].concat();
    assert_fails(VerifyingParameters::from_bytes(&longer), Unreadable, "after its end");
}

#[test]
fn the_verify_and_inspect_commands_need_only_the_verifying_key() {
    let made = Made::get(EdDsa);
    let folder = made.folder();
    for (params, status) in [("--params params", 0), ("--params params/verifying.key", 0), ("", 2)]
    {
        folder.run(&format!("verify --key key --context {CONTEXT} {params} proof proof"), status);
    }
    folder.run("verify --key key --params params proof", 1);
    assert!(folder.run("verify --key key --params . proof", 2).err.contains("verifying.key"));

    folder.write("large", &made.proving_file);
    let inspect = |file| -> Value {
        serde_json::from_str(&folder.run(&format!("inspect --json {file}"), 0).out).unwrap()
    };
    let [proof, small, large] = ["proof", "params", "large"].map(inspect);
    for (report, kind) in [(&proof, "proof"), (&small, "verifying key"), (&large, "proving key")] {
        let facts = ["kind", "alg", "backend", "method", "capacity"].map(|name| &report[name]);
        assert_eq!(json!(facts), json!([kind, "EdDSA", "mirage", "sidecar", 32]));
        assert_eq!(report["revealed"][0]["end"], 3);
    }
    assert!(proof["constraints"].is_null() && small["constraints"].as_u64() > Some(10_000));
    assert_eq!(large["fingerprint"], hex::encode(made.verifying.fingerprint()));
}

#[test]
fn what_cannot_be_set_up_or_proved_is_refused_by_name_and_destroys_nothing() {
    let folder = Folder::with(&Signed::new(Rs256, MESSAGE));
    fs::create_dir(folder.path("old")).unwrap();
    folder.write("old/verifying.key", "kept");
    let setup = |flags: &str| format!("{SETUP} {flags} --out new");
    for (arguments, words) in [
        (setup("--backend dorian"), "dorian needs no set-up"),
        (setup("--backend mirage --method sidecar"), "RS256 has no sidecar"),
        (setup("--backend groth16 --hash-encoding lookup"), "the lookup encoding needs"),
        (setup("--backend mirage --salt-length 20"), "RS256 has no salt"),
        (setup("--backend mirage --alg PS256 --salt-length 223"), "at most 222 bytes"),
        (setup("--backend mirage --alg ES256"), "does not suit"),
        (setup("--backend mirage --reveal 30..33"), "cannot reveal 30..33"),
        (setup("--backend mirage").replace("32", "4097"), "limit of 4096 bytes on mirage"),
        (format!("{SETUP} --backend mirage --out old"), "already here"),
        (format!("{SETUP} --backend mirage --out key"), "key: cannot make"),
        (format!("{PROVE} --backend mirage --out new"), "heirloom setup"),
        (format!("{PROVE} --method sidecar --out new"), "RS256 has no sidecar"),
        (format!("{PROVE} --params old --out new"), "proving.key: cannot read"),
        (format!("{PROVE} --params old --out old/verifying.key"), "would overwrite"),
        ("bench --json --backend groth16 --bytes 4097 --alg ES256".into(), "limit of 4096"),
    ] {
        let printed = folder.run(&arguments, 2);
        assert!(printed.err.contains(words) && printed.out.is_empty(), "{}", printed.err);
    }
    assert!(!folder.path("new").exists() && !folder.path("old/proving.key").exists());
    assert_eq!(folder.read("old/verifying.key"), b"kept");
}

#[test]
fn bench_runs_its_own_set_up() {
    let arguments = "bench --json --alg ES256 --backend mirage --bytes 0 --runs 1";
    let result: Value = serde_json::from_str(&Folder::empty().run(arguments, 0).out).unwrap();
    let facts = ["backend", "method", "hash_encoding", "proof_bytes"].map(|name| &result[name]);
    assert_eq!(json!(facts), json!(["mirage", "sidecar", "lookup", 453]));
    assert!(result["setup_ms"].as_f64() > Some(0.0));
}
