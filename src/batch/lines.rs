//! Reads text a line at a time, in bounded memory, as UTF-8 or UTF-16 with any line ends.

use std::io::{self, BufRead, ErrorKind};

use crate::{Error, text};

/// Room for three paths of the longest kind, even in UTF-16.
pub(super) const MAX_LINE_BYTES: usize = 64 * 1024;
/// The search for a line's end stops here, since a device may never give one.
const MAX_LINE_UNITS: usize = 16 << 20;

pub(super) struct Lines<R> {
    reader: R,
    /// The byte-order mark of UTF-16, or nothing for UTF-8.
    mark: &'static [u8],
    after_carriage_return: bool,
    last_length: usize,
}

impl<R: BufRead> Lines<R> {
    pub(super) fn new(mut reader: R) -> io::Result<Self> {
        let mark: &[u8] = match reader.fill_buf()? {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => &[0xff, 0xfe],
            [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => &[0xfe, 0xff],
            _ => &[],
        };
        Ok(Self { reader, mark, after_carriage_return: false, last_length: 0 })
    }

    /// The bytes of the last line, with any that decoding dropped.
    pub(super) fn last_length(&self) -> usize {
        self.last_length
    }

    /// The next line, or `None` at the end. One that is too long is passed over, with an error.
    pub(super) fn next_line(&mut self) -> io::Result<Option<Result<String, Error>>> {
        let mut line = self.mark.to_vec();
        let mut buffer = [0; 2];
        let unit = &mut buffer[..self.mark.len().max(1)];
        for count in 0.. {
            if count == MAX_LINE_UNITS {
                return Err(io::Error::other("a line has no end within 16 MiB"));
            }
            match self.reader.read_exact(unit) {
                Err(error) if error.kind() != ErrorKind::UnexpectedEof => return Err(error),
                Err(_) if line == self.mark => return Ok(None),
                Err(_) => break,
                Ok(()) => {}
            }
            let ascii = match (self.mark, &*unit) {
                ([], &[byte]) | ([0xff, _], &[byte, 0]) | ([0xfe, _], &[0, byte]) => byte,
                _ => 0,
            };
            match (std::mem::replace(&mut self.after_carriage_return, ascii == b'\r'), ascii) {
                (true, b'\n') => {}
                (_, b'\n' | b'\r') => break,
                _ if line.len() <= MAX_LINE_BYTES => line.extend_from_slice(unit),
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
