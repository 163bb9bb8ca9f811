//! CBOR (RFC 8949) with definite lengths, outside the circuit and inside it.
//!
//! | Module | Its job |
//! |---|---|
//! | `item`, `plain` | The holder's decoder, and from its items to claims' values |
//! | `head` | The first byte of an item, as flags |
//! | `walk`, `index` | The machine that follows every byte, and asking it about one offset |
//! | `parser` | Heads, strings and members of maps at hidden offsets |
//! | `scalar`, `exact` | Reading a hidden value, and proving a public one |
//! | `cost` | What those reads take, before they are built |

mod cost;
mod exact;
mod head;
mod index;
mod item;
mod parser;
mod plain;
mod scalar;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
#[cfg(test)]
mod tests;
mod walk;

pub use cost::{exact_rows, head_rows, items_and_bytes, token_rows};
pub use exact::give_offsets;
pub use item::{EMBEDDED, Item, Major, write_head, write_string};
pub use parser::{Key, LONG_STRING, Map, Parser, Source, Token};
