//! Passports, cards and master lists whose signatures are real.

use heirloom_circuits::HashFunction::{self, Sha256};
use heirloom_claims::der::tag;

use super::world::{Actor, der, integer, oid, sequence};
use crate::formats::digest_of;

/// What is printed on one, with `<` for its gaps.
#[derive(Clone, Copy)]
pub(crate) struct Chip {
    pub(crate) is_card: bool,
    pub(crate) state: &'static str,
    pub(crate) nationality: &'static str,
    pub(crate) name: &'static str,
    /// A card's may be longer than nine characters.
    pub(crate) number: &'static str,
    pub(crate) birth: &'static str,
    pub(crate) sex: char,
    pub(crate) expiry: &'static str,
    /// That of the security object, and that of the data groups.
    pub(crate) hashes: [HashFunction; 2],
    pub(crate) groups: &'static [u8],
    pub(crate) content_type: &'static str,
}

pub(crate) const PASSPORT: Chip = Chip {
    is_card: false,
    state: "D<<",
    nationality: "D<<",
    name: "MUSTERMANN<<ERIKA<MARIA",
    number: "C01X00T47",
    birth: "840812",
    sex: 'F',
    expiry: "391031",
    hashes: [Sha256; 2],
    groups: &[1, 2, 3, 14],
    content_type: "2.23.136.1.1.1",
};

fn hash_name(hash: HashFunction) -> Vec<u8> {
    sequence(&[oid(&format!("2.16.840.1.101.3.4.2.{}", hash.digest_bytes() / 16 - 1))])
}

impl Chip {
    pub(crate) fn group(&self) -> Vec<u8> {
        let Self { state, nationality, name, number, birth, sex, expiry, .. } = self;
        let dates = format!("{birth}0{sex}{expiry}0");
        let zone = match (self.is_card, number.split_at_checked(9).filter(|own| !own.1.is_empty()))
        {
            (false, _) => format!("P<{state}{name:<<39}{number:<<9}0{nationality}{dates:<<30}0"),
            (true, long) => {
                let number =
                    long.map_or(format!("{number:<<9}0"), |(own, rest)| format!("{own}<{rest}0"));
                format!("ID{state}{number:<<25}{dates}{nationality:<<14}0{name:<<30}")
            }
        };
        der(0x61, [&[0x5f], &der(0x1f, zone)[..]].concat())
    }

    /// The other groups' digests are those of `other`.
    pub(crate) fn object(&self, other: &[u8]) -> Vec<u8> {
        let entry = |&number: &u8| {
            let digest =
                digest_of(self.hashes[1], &if number == 1 { self.group() } else { other.into() });
            sequence(&[integer(&[number]), der(tag::OCTET_STRING, digest)])
        };
        sequence(&[
            integer(&[]),
            hash_name(self.hashes[1]),
            sequence(&Vec::from_iter(self.groups.iter().map(entry))),
        ])
    }

    /// EF.SOD and EF.DG1.
    pub(crate) fn files(&self, signer: &Actor) -> [Vec<u8>; 2] {
        [
            der(0x77, signer.signed_data(self.content_type, self.hashes[0], &self.object(b""))),
            self.group(),
        ]
    }
}

pub(crate) fn attribute(name: &str, value: Vec<u8>) -> Vec<u8> {
    sequence(&[oid(name), der(tag::SET, value)])
}

pub(crate) fn attributes(content_type: &str, hash: HashFunction, content: &[u8]) -> Vec<u8> {
    let digest =
        attribute("1.2.840.113549.1.9.4", der(tag::OCTET_STRING, digest_of(hash, content)));
    [attribute("1.2.840.113549.1.9.3", oid(content_type)), digest].concat()
}

impl Actor {
    pub(crate) fn signed_data(
        &self,
        content_type: &str,
        hash: HashFunction,
        content: &[u8],
    ) -> Vec<u8> {
        let attributes = attributes(content_type, hash, content);
        let signature = der(tag::OCTET_STRING, self.sign_in_der(&der(tag::SET, &attributes)));
        let signer = [
            integer(&[3]),
            der(0x80, [1]),
            hash_name(hash),
            der(0xa0, attributes),
            self.algorithm().2,
            signature,
        ];
        let parts = [
            integer(&[3]),
            der(tag::SET, hash_name(hash)),
            sequence(&[oid(content_type), der(0xa0, der(tag::OCTET_STRING, content))]),
            der(0xa0, self.chain().concat()),
            der(tag::SET, sequence(&signer)),
        ];
        sequence(&[oid("1.2.840.113549.1.7.2"), der(0xa0, sequence(&parts))])
    }

    pub(crate) fn master_list(&self, roots: &[&[u8]]) -> Vec<u8> {
        self.signed_data(
            "2.23.136.1.1.2",
            Sha256,
            &sequence(&[integer(&[]), der(tag::SET, roots.concat())]),
        )
    }
}
