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
            "ES384" => (2, "P-384"),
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
