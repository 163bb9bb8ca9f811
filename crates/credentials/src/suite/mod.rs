//! The issuer's and the holder's signatures, on the field that suits their curve.

mod t25519;
mod t256;

use heirloom_curves::Group;
use heirloom_r1cs::{Builder, Inputs};

use crate::context::{Context, Signed};
use crate::{Error, Holder, Issuer};

pub(crate) use self::t256::OnT256;
pub(crate) use self::t25519::OnT25519;

pub(crate) type Field<S> = <<S as Suite>::Group as Group>::Scalar;

/// The signature checks of one circuit.
pub(crate) trait Suite: Sized {
    type Group: Group;

    /// **Relation.** The issuer signed `signed.message`, and `signed.holder_key`, if there is one,
    /// signed a public message as long as `holder_message`.
    fn constrain(
        b: &mut Builder<Field<Self>>,
        cx: &mut Context<Field<Self>>,
        issuer: &Issuer,
        signed: &Signed<Field<Self>>,
        holder_message: &[u8],
    ) -> Result<Self, Error>;

    /// The public inputs that [`constrain`](Self::constrain) allocated.
    fn public_inputs(
        &self,
        issuer: &Issuer,
        holder_message: &[u8],
    ) -> Result<Vec<Field<Self>>, Error>;

    /// Supplies the public inputs and the signatures. A missing holder's signature is all zeros.
    fn assign(
        &self,
        inputs: &mut Inputs<'_, Field<Self>>,
        issuer: &Issuer,
        signature: &[u8],
        holder: Option<&Holder>,
    ) -> Result<(), Error>;
}

fn other_issuer() -> Error {
    Error::internal("the circuit was built for another type of issuer")
}

fn sized<const N: usize>(bytes: &[u8]) -> Result<&[u8; N], Error> {
    bytes.try_into().map_err(|_| Error::internal("a key or a signature has the wrong length"))
}
