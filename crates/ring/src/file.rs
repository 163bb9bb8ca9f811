//! From a ring file's entries to the members that count.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::io::Read;

use heirloom_core::key::{self, Entry, LeftOut};
use heirloom_core::{Error, Time};
use rayon::prelude::*;

use super::roll::{Key, Member, Roll, too_many};
use super::{Ring, RingFileOptions};

/// Entries are decoded together once they come to this many bytes, so a wrong file is refused early.
const WAVE_BYTES: usize = 2 << 20;

pub(super) fn read(file: &mut dyn Read, options: &RingFileOptions) -> Result<Ring, Error> {
    let _span = tracing::info_span!("ring file").entered();
    let now = options.now.map_or_else(Time::now, Ok)?;
    let (mut roll, mut wave, mut bytes) = (Roll::new(now), Vec::new(), 0);
    let scanned = scan(file, &mut |entry| {
        bytes += size_of::<Entry>() + entry.form.spelling().len();
        wave.push(entry);
        if bytes >= WAVE_BYTES {
            bytes = 0;
            enrol(&mut wave, &mut roll)?;
        }
        Ok(())
    });
    // The first fault in the file is the one to name.
    enrol(&mut wave, &mut roll)?;
    let mut ring = roll.into_ring(options.key_type, scanned?)?;
    ring.next_change.take_if(|_| options.now.is_some());
    Ok(ring)
}

/// Counts the entries that are spelt differently, in a few bytes each. This pass of its own refuses
/// an oversized ring before its keys fill the memory.
pub(super) fn check_size(file: &mut dyn Read) -> Result<(), Error> {
    let (hashes, mut seen) = (RandomState::new(), HashSet::new());
    scan(file, &mut |entry| {
        if seen.is_empty() {
            decode(&entry)?;
        }
        // A collision makes the count too low, and reading counts again.
        seen.insert(hashes.hash_one(entry.form.spelling()));
        if seen.len() > Ring::MAX_KEYS { Err(too_many()) } else { Ok(()) }
    })
    .map(drop)
}

fn scan(
    file: &mut dyn Read,
    sink: &mut dyn FnMut(Entry) -> Result<(), Error>,
) -> Result<LeftOut, Error> {
    let mut file = file.take(Ring::MAX_INPUT_BYTES as u64 + 1);
    let remainder = key::scan(&mut file, sink);
    if file.limit() == 0 {
        return Err(Error::over_limit("the ring file is over the limit of 512 MiB"));
    }
    // A line such as "Not Found" may be all that is left of a member.
    let remainder = remainder?;
    remainder
        .stray_line
        .map_or(Ok(remainder.left_out), |line| Err(key::unrecognised().at_line(line)))
}

fn enrol(wave: &mut Vec<Entry>, roll: &mut Roll) -> Result<(), Error> {
    let members: Vec<_> = wave.par_drain(..).with_min_len(64).map(|entry| decode(&entry)).collect();
    members.into_iter().try_for_each(|member| roll.add(member?))
}

fn decode(entry: &Entry) -> Result<Member, Error> {
    let (line, terms) = (entry.line, entry.terms.clone());
    if let Some(encoding) = entry.unchecked_ed25519() {
        return Ok(Member::unchecked_ed25519(line, terms, encoding));
    }
    match entry.key() {
        Ok(key) => Member::of(line, &key),
        Err(error) => match key::unsupported_type_in(&error) {
            Some(name) => Ok(Member { line, terms, key: Key::Other(name) }),
            None => Err(error.at_line(line)),
        },
    }
}
