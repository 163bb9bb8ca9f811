use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::fixtures::Folder;

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn every_published_case_proves_or_fails_as_its_metadata_says() {
    let cases = PathBuf::from(std::env::var_os("HEIRLOOM_VECTORS").unwrap()).join("cases");
    let mut by_status = [0; 3];
    for entry in fs::read_dir(cases).unwrap() {
        let (case, folder) = (entry.unwrap().path(), Folder::empty());
        println!("{}", case.display());
        for name in ["key.pem", "message.bin", "signature.bin", "meta.json"] {
            folder.write(name, fs::read(case.join(name)).unwrap());
        }
        let meta: Value = serde_json::from_slice(&folder.read("meta.json")).unwrap();
        let algorithm = meta["alg"].as_str().unwrap();
        let (status, words) = match algorithm {
            "ES512" => (2, "P-521"),
            _ if meta["rsa_bits"] == 1024 => (2, "RSA-1024"),
            _ if meta["valid"] == false => (1, "signature.bin: "),
            _ => (0, algorithm),
        };
        let prove = "prove --key key.pem --message message.bin --signature signature.bin --out p";
        let printed = folder.run(prove, status);
        assert!(printed.err.contains(words), "{}", printed.err);
        assert_eq!(folder.path("p").exists(), status == 0);
        if status == 0 {
            folder.run(&format!("verify --key key.pem --alg {algorithm} p"), 0);
        }
        by_status[status as usize] += 1;
    }
    println!("proved, rejected and refused: {by_status:?}");
    assert!(by_status.iter().all(|&count| count > 0));
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn every_published_signature_on_another_curve_proves_if_it_is_valid() {
    let cases = PathBuf::from(std::env::var_os("HEIRLOOM_VECTORS").unwrap()).join("ecdsa-curves");
    let mut by_status = [0; 2];
    for case in
        fs::read_dir(cases).unwrap().map(|entry| entry.unwrap().path()).filter(|it| it.is_dir())
    {
        let folder = crate::credentials::folder_of(case);
        let expected: Value = serde_json::from_slice(&folder.read("expected.json")).unwrap();
        let status = i32::from(expected["valid"] == false);
        folder.run(
            "prove --key key.pem --message message.bin --signature signature.bin --out p",
            status,
        );
        if status == 0 {
            let algorithm = expected["hash"].as_str().unwrap().replace("sha", "ES");
            folder.run(&format!("verify --key key.pem --alg {algorithm} p"), 0);
        }
        by_status[status as usize] += 1;
    }
    println!("proved and rejected: {by_status:?}");
    assert!(by_status[0] > 0);
}
