//! DER inside the circuit.
//!
//! | Module | Its job |
//! |---|---|
//! | `reader` | One element at a hidden offset |
//! | `walk` | Every entry of a list |
//! | `time` | UTCTime and GeneralizedTime |
//! | `text` | Every type of string, as UTF-8 |
//! | `names` | The names of attributes' types |

mod names;
mod reader;
mod text;
mod time;
mod walk;

pub use names::type_label;
pub use reader::{OFFSET, OFFSET_BITS, PRESENT, Reader, Span};
pub use text::decode_text;
pub use time::read_time;
pub use walk::{Entries, Layout};

pub mod tag {
    pub const BOOLEAN: u8 = 0x01;
    pub const INTEGER: u8 = 0x02;
    pub const BIT_STRING: u8 = 0x03;
    pub const OCTET_STRING: u8 = 0x04;
    pub const OID: u8 = 0x06;
    pub const UTC_TIME: u8 = 0x17;
    pub const GENERALIZED_TIME: u8 = 0x18;
    pub const SEQUENCE: u8 = 0x30;
    pub const SET: u8 = 0x31;
    /// The bit of a tag that says that its content is elements.
    pub const CONSTRUCTED: u8 = 0x20;
    /// UTF8String, PrintableString and IA5String, whose bytes are all UTF-8.
    pub const TEXTS: [u8; 3] = [0x0c, 0x13, 0x16];

    pub const VERSION: u8 = 0xa0;
    pub const UNIQUE_IDS: [u8; 2] = [0x81, 0x82];
    pub const EXTENSIONS: u8 = 0xa3;
    pub const OTHER_NAME: u8 = 0xa0;
    pub const DIRECTORY_NAME: u8 = 0xa4;
    pub const EMAIL: u8 = 0x81;
    pub const DNS: u8 = 0x82;
}
