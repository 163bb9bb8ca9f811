use super::*;

const NAME: &str = "one._domainkey.bank.example";

fn key_text() -> String {
    STANDARD.encode(ED25519_BASEPOINT_POINT.compress().as_bytes())
}

fn domains(text: &str, file_name: &str) -> Result<Vec<Option<String>>, Error> {
    let keys = KeySet::parse_named(text.as_bytes(), file_name)?;
    Ok(keys
        .keys()
        .iter()
        .flat_map(|key| key.terms())
        .map(|own| own.issuer.as_deref().map(String::from))
        .collect())
}

#[test]
fn a_record_reads_as_each_program_prints_it() {
    let key = key_text();
    let (bare, (head, tail)) = (format!("v=DKIM1; k=ed25519; p={key}"), key.split_at(20));
    let strings = format!("\"k=ed25519; p={head}\" \"{tail}\"");
    let named = [
        format!("; <<>> DiG <<>>\n;{NAME}.\tIN\tTXT\n\n{NAME}. 300 IN TXT {strings}\n"),
        format!(
            "{NAME}. 60 IN CNAME a._domainkey.sender.example.\na._domainkey.sender.example. 60 IN TXT {strings}"
        ),
        format!(
            "$ORIGIN bank.example.\n@ TXT \"v=spf1 -all\"\none._domainkey IN TXT ( \"k=ed25519\\; \"\n\t\"p={key}\" ) ; a key\n"
        ),
        format!("{NAME} descriptive text {strings}\r\n"),
        format!("\u{feff}{NAME}\ttext = {strings}"),
    ];
    for text in named {
        assert_eq!(PublicKey::parse(text.as_bytes()).unwrap().description(), "Ed25519");
        assert_eq!(domains(&text, "keys").unwrap(), [Some("bank.example".into())], "{text}");
    }
    for text in [bare, strings.clone(), format!("a.sender.example.\n{strings}\n")] {
        assert_eq!(domains(&text, "key.txt").unwrap(), [None], "{text}");
        assert_eq!(domains(&text, &format!("{NAME}.txt")).unwrap(), [Some("bank.example".into())]);
    }
    assert_fails(
        domains(&format!("{NAME}. TXT {strings}"), "one._domainkey.other.example.txt"),
        Unreadable,
        "its file's name says",
    );
}

#[test]
fn a_record_that_does_not_count_says_why() {
    let key = key_text();
    let cases = [
        ("v=DKIM1; p=".into(), "revoked"),
        (format!("k=ed25519; t=s:y; p={key}"), "test mode"),
        (format!("k=ed25519; h=sha1; p={key}"), "SHA-1"),
        (format!("k=dsa; p={key}"), "dsa"),
        (format!("p={key}"), "no RSA key"),
        (format!("k=ed25519; p=; p={key}"), "each there once"),
        (format!("\"k=ed25519; p={key}"), "closing quote"),
    ];
    for (text, words) in cases {
        let error = domains(&text, "").unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
