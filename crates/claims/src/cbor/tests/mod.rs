mod differential;
mod machine;

use super::testing::{Encoder, map, tagged};
