//! A key file as a stream of text, which must keep yielding keys to be read any further.

use std::cell::Cell;
use std::io::{self, Read};

use encoding_rs::{Decoder, UTF_8};
use zeroize::Zeroizing;

use crate::{Error, text};

const CHUNK_BYTES: usize = 2048;
const LOOKAHEAD_BYTES: usize = 256;
/// The most text from one key to the next. Within it lie the longest line and JSON value too.
const MAX_GAP_BYTES: usize = 16 << 20;
/// What a line counts for beside its text, so that a gap of short lines ends as soon.
const LINE_WEIGHT: usize = 32;

/// How far reading has come. The JSON parser holds the source, so this is kept beside it.
#[derive(Default)]
pub(super) struct Position {
    line_ends: Cell<usize>,
    gap: Cell<usize>,
}

impl Position {
    pub(super) fn line(&self) -> usize {
        self.line_ends.get() + 1
    }

    pub(super) fn found_key(&self) {
        self.gap.set(0);
    }
}

pub(super) struct Source<'a> {
    file: &'a mut dyn Read,
    position: &'a Position,
    /// `None` at the end of the file.
    decoder: Option<Decoder>,
    chunk: Zeroizing<[u8; CHUNK_BYTES]>,
    text: Zeroizing<String>,
    taken: usize,
}

impl<'a> Source<'a> {
    pub(super) fn new(file: &'a mut dyn Read, position: &'a Position) -> Self {
        let text = String::with_capacity(4 * CHUNK_BYTES).into();
        let chunk = [0; CHUNK_BYTES].into();
        Self { file, position, decoder: Some(UTF_8.new_decoder()), chunk, text, taken: 0 }
    }

    /// Passes over white space, and shows what follows. That is nothing only at the end.
    pub(super) fn next_text(&mut self) -> io::Result<&str> {
        loop {
            let ahead = self.ahead()?;
            match ahead.len() - ahead.trim_start().len() {
                0 => return self.ahead(),
                blank => self.advance(blank),
            }
        }
    }

    /// Adds the rest of the line to `line`, and tells whether there was any.
    pub(super) fn append_line(&mut self, line: &mut String) -> io::Result<bool> {
        let before = line.len();
        loop {
            let ahead = self.ahead()?;
            let piece = ahead.split_inclusive('\n').next().unwrap_or_default();
            line.push_str(piece);
            let (length, is_last) = (piece.len(), piece.is_empty() || piece.ends_with('\n'));
            self.advance(length);
            if is_last {
                return Ok(line.len() > before);
            }
        }
    }

    fn ahead(&mut self) -> io::Result<&str> {
        self.fill()?;
        Ok(self.text.get(self.taken..).unwrap_or_default())
    }

    fn fill(&mut self) -> io::Result<()> {
        while self.text.len() - self.taken < LOOKAHEAD_BYTES
            && let Some(decoder) = &mut self.decoder
        {
            let length = self.file.read(&mut *self.chunk)?;
            self.position.gap.update(|gap| gap + length);
            if self.position.gap.get() > MAX_GAP_BYTES {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            if self.text.is_char_boundary(self.taken) {
                self.text.drain(..std::mem::take(&mut self.taken));
            }
            self.text.reserve(3 * length + 8);
            let _ = decoder.decode_to_string(&self.chunk[..length], &mut self.text, length == 0);
            text::drop_fillers(&mut self.text);
            if length == 0 {
                self.decoder = None;
            }
        }
        Ok(())
    }

    fn advance(&mut self, count: usize) {
        let passed = &self.text.as_bytes()[self.taken..][..count];
        let line_ends = passed.iter().filter(|&&byte| byte == b'\n').count();
        self.position.line_ends.update(|before| before + line_ends);
        self.position.gap.update(|gap| gap + LINE_WEIGHT * line_ends);
        self.taken += count;
    }
}

impl Read for Source<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.fill()?;
        let count = (&self.text.as_bytes()[self.taken..]).read(out)?;
        self.advance(count);
        Ok(count)
    }
}

pub(super) fn unread(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::FileTooLarge => Error::over_limit(
            "the file runs on past the limit of 16 MiB without a key; check the path",
        ),
        _ => Error::unreadable(format!("cannot read the file: {cause}; check the path")),
    }
}
