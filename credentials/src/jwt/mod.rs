//! Compact JWT and SD-JWT, which are recognised and, for now, refused.

use ark_ff::PrimeField;
use heirloom_r1cs::Builder;

use crate::context::{Context, Signed};
use crate::format::Document;
use crate::{Error, Format, SizeClass, Statement};

pub(crate) fn recognises(bytes: &[u8]) -> bool {
    bytes.contains(&b'.') && bytes.is_ascii()
}

pub(crate) fn parse(_: &[u8]) -> Result<Box<dyn Document>, Error> {
    Err(refusal())
}

pub(crate) fn size_classes(_: Format, _: &[usize]) -> Result<Vec<SizeClass>, Error> {
    Err(refusal())
}

pub(crate) fn build<F: PrimeField>(
    _: &mut Builder<F>,
    _: &mut Context<F>,
    _: &Statement<'_>,
) -> Result<Signed<F>, Error> {
    Err(refusal())
}

fn refusal() -> Error {
    Error::unsupported("JWTs cannot be presented yet")
}
