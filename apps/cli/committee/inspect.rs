//! What `heirloom inspect` shows of a committee's files. It shows no secret.

use heirloom::Error;
use heirloom::committee::{Ceremony, Committee, Identity, KeyShare, Part, PartialOpening, Trustee};
use serde_json::{Value, json};

type Facts = Vec<(&'static str, Value)>;

pub(crate) fn facts(bytes: &[u8]) -> Result<Facts, Error> {
    let part = Part::of(bytes)?;
    let fingerprint = |digest| ("fingerprint", json!(hex::encode::<[u8; 32]>(digest)));
    let details = match part {
        Part::Identity => vec![fingerprint(Identity::from_bytes(bytes)?.trustee().fingerprint())],
        Part::Trustee => vec![fingerprint(Trustee::from_bytes(bytes)?.fingerprint())],
        Part::Ceremony => {
            let ceremony = Ceremony::from_bytes(bytes)?;
            let trustees = ceremony.trustees().iter().map(|t| hex::encode(t.fingerprint()));
            vec![
                fingerprint(ceremony.fingerprint()),
                ("threshold", json!(ceremony.threshold())),
                ("trustees", trustees.collect()),
            ]
        }
        Part::Committee => committee_facts(&Committee::from_bytes(bytes)?),
        Part::KeyShare => {
            let share = KeyShare::from_bytes(bytes)?;
            [vec![("trustee", json!(share.trustee()))], committee_facts(share.committee())].concat()
        }
        Part::PartialOpening => {
            vec![("trustee", json!(PartialOpening::from_bytes(bytes)?.trustee()))]
        }
        _ => Vec::new(),
    };
    Ok([vec![("kind", json!(part.to_string()))], details].concat())
}

fn committee_facts(committee: &Committee) -> Facts {
    vec![
        ("committee", json!(hex::encode(committee.fingerprint()))),
        ("ceremony", json!(hex::encode(committee.ceremony_fingerprint()))),
        ("opener", json!(hex::encode(committee.opener().fingerprint()))),
        ("threshold", json!(committee.threshold())),
        ("trustee_count", json!(committee.trustees())),
    ]
}
