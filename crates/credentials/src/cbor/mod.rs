//! CBOR (RFC 8949) with definite lengths, outside the circuit and inside it.
//!
//! | Module | Its job |
//! |---|---|
//! | `item`, `plain` | The holder's decoder, and from its items to claims' values |
//! | `head` | The first byte of an item, as flags |
//! | `walk`, `outline` | The machine that follows every byte, and asking it about one offset |
//! | `parser` | Heads, strings and members of maps at hidden offsets |
//! | `claim` | Proving a query about a value |
//! | `cost` | What those reads take, before they are built |

mod claim;
mod cost;
mod head;
mod item;
mod outline;
mod parser;
mod plain;
#[cfg(test)]
pub(crate) mod tests;
mod walk;

pub(crate) use claim::advise_query;
pub(crate) use cost::{head_rows, reads, test_rows, token_rows};
pub(crate) use item::{EMBEDDED, Item, Major, write_head, write_string};
pub(crate) use parser::{Key, Map, Parser, Source};
