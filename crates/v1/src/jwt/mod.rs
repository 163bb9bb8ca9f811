//! JWT and SD-JWT.

mod base64;
mod circuit;
mod goals;
mod media_type;
mod sizes;
mod slots;
mod windows;

pub(crate) use circuit::build;
use goals::Goals;
pub(crate) use sizes::size_classes;

const DIGESTS: &str = "_sd";
const STAND_IN: &str = "...";
const DIGEST_ALGORITHM: &str = "_sd_alg";
const SHA_256: &str = "\"sha-256\"";
