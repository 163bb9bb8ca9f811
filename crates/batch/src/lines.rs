//! Reads text a line at a time, in bounded memory, whatever its line ends.

use std::io::{self, BufReader, Bytes, Read};

use encoding_rs_io::DecodeReaderBytes;
use heirloom_core::{Error, text};

/// Room for three paths of the longest kind.
pub(super) const MAX_LINE_BYTES: usize = 64 * 1024;
/// The search for a line's end stops here, since a device may never give one.
const MAX_SEARCH_BYTES: usize = 16 << 20;

pub(super) struct Lines<R> {
    bytes: Bytes<BufReader<DecodeReaderBytes<R, Vec<u8>>>>,
    after_carriage_return: bool,
    last_length: usize,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(reader: R) -> Self {
        let bytes = BufReader::new(DecodeReaderBytes::new(reader)).bytes();
        Self { bytes, after_carriage_return: false, last_length: 0 }
    }

    /// The bytes of the last line, with any fillers that were dropped from it.
    pub(super) fn last_length(&self) -> usize {
        self.last_length
    }

    /// The next line, or `None` at the end. One that is too long is passed over, with an error.
    pub(super) fn next_line(&mut self) -> io::Result<Option<Result<String, Error>>> {
        let mut line = Vec::new();
        for count in 0.. {
            if count == MAX_SEARCH_BYTES {
                return Err(io::Error::other("a line has no end within 16 MiB"));
            }
            let byte = match self.bytes.next().transpose()? {
                None if line.is_empty() => return Ok(None),
                None => break,
                Some(byte) => byte,
            };
            match (std::mem::replace(&mut self.after_carriage_return, byte == b'\r'), byte) {
                (true, b'\n') => {}
                (_, b'\n' | b'\r') => break,
                _ if line.len() <= MAX_LINE_BYTES => line.push(byte),
                _ => {}
            }
        }
        self.last_length = line.len();
        Ok(Some(if line.len() > MAX_LINE_BYTES {
            Err(Error::over_limit(format!(
                "the line is over the limit of {} KiB; write one entry a line, naming its files",
                MAX_LINE_BYTES / 1024
            )))
        } else {
            Ok(text::decode(&line).to_string())
        }))
    }
}
