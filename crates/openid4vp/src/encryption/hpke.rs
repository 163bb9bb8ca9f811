//! A `DeviceResponse` under HPKE, as in Annex C of ISO/IEC 18013-7. The transcript is its `info`.

use heirloom_claims::cbor::Item;
use hpke::aead::AesGcm128 as Aead;
use hpke::kdf::HkdfSha256 as Kdf;
use hpke::kem::DhP256HkdfSha256 as Kem;
use hpke::{Deserializable, OpModeR, OpModeS, Serializable};
use p256::elliptic_curve::sec1::ToSec1Point;
use zeroize::Zeroizing;

use super::{DecryptionKey, Recipient, dcapi, undecryptable};
use crate::{Error, cbor};

pub(crate) fn seal(
    recipient: &Recipient,
    transcript: &[u8],
    plaintext: &[u8],
) -> Result<Vec<u8>, Error> {
    let key = Deserializable::from_bytes(recipient.key.to_sec1_point(false).as_bytes())
        .map_err(Error::bug)?;
    let (encapsulated, ciphertext) =
        hpke::single_shot_seal::<Aead, Kdf, Kem>(&OpModeS::Base, &key, transcript, plaintext, &[])
            .map_err(Error::bug)?;
    let members =
        [("enc", cbor::bytes(&encapsulated.to_bytes())), ("cipherText", cbor::bytes(&ciphertext))];
    Ok(cbor::array(&[cbor::text("dcapi"), cbor::map(&members)]))
}

pub(crate) fn open(
    key: &DecryptionKey,
    transcript: &[u8],
    sealed: &[u8],
) -> Result<Vec<u8>, Error> {
    let root = Item::parse(sealed)?;
    let open = |members: &Item<'_>| {
        let encapsulated = Deserializable::from_bytes(members.get("enc")?.as_bytes()?).ok()?;
        let key = Deserializable::from_bytes(&Zeroizing::new(key.0.to_bytes())).ok()?;
        let ciphertext = members.get("cipherText")?.as_bytes()?;
        hpke::single_shot_open::<Aead, Kdf, Kem>(
            &OpModeR::Base,
            &key,
            &encapsulated,
            transcript,
            ciphertext,
            &[],
        )
        .ok()
    };
    dcapi(&root).and_then(open).ok_or_else(undecryptable)
}
