//! The public sizes of a JWT's presentation.

use heirloom_claims::limits::MAX_BYTES;
use heirloom_core::Error;

use crate::ladder::Ladder;
use crate::{Format, SizeClass};

pub(super) struct Sizes<'a> {
    /// The header, the dot and the payload.
    pub(super) signed: usize,
    /// The longest spelling of a string that is revealed or tested.
    pub(super) string: usize,
    /// Each slot's disclosure, largest first so that their order tells nothing.
    pub(super) slots: &'a [usize],
}

impl<'a> Sizes<'a> {
    pub(super) fn read(format: Format, sizes: &'a [usize]) -> Result<Self, Error> {
        let impossible = || Error::damaged_presentation("it states impossible sizes");
        let &[signed, string, ref slots @ ..] = sizes else { return Err(impossible()) };
        slots.iter().try_for_each(|&slot| Ladder::PART.check(slot).map(drop))?;
        let (signed, string) = (Ladder::SIGNED.check(signed)?, Ladder::TEXT.check(string)?);
        let shortest = slots.iter().map(|&slot| Ladder::PART.shortest(slot));
        let plausible = slots.iter().rev().is_sorted()
            && shortest.fold(Ladder::SIGNED.shortest(signed), usize::saturating_add) <= MAX_BYTES
            && (format.has_disclosures() || slots.is_empty());
        plausible.then_some(Self { signed, string, slots }).ok_or_else(impossible)
    }
}

pub(crate) fn size_classes(format: Format, sizes: &[usize]) -> Result<Vec<SizeClass>, Error> {
    let Sizes { signed, string, slots } = Sizes::read(format, sizes)?;
    let class = |name, bytes, hashed| SizeClass { name, bytes, hashed };
    let fixed =
        [class("header and payload", signed, true), class("longest string used", string, false)];
    Ok(fixed
        .into_iter()
        .chain(slots.iter().map(|&slot| class("disclosure slot", slot, true)))
        .collect())
}
