//! The first byte of an item, as flags.

use ark_ff::PrimeField;
use heirloom_r1cs::Lc;

use crate::gadgets::Logic;

/// How many bytes can follow the first to hold the argument.
pub(super) const WIDTHS: [usize; 4] = [1, 2, 4, 8];
pub(super) const MAX_WIDTH: usize = 8;

/// **Relation.** The fields describe the byte, and it is not reserved or an indefinite length.
pub struct Head<F> {
    pub major: Lc<F>,
    /// The low five bits.
    pub info: Lc<F>,
    /// Whether those bits are the argument.
    pub(super) is_short: Lc<F>,
    /// If not, a flag for each of [`WIDTHS`].
    pub(super) widths: [Lc<F>; 4],
    pub(super) is_string: Lc<F>,
    pub(super) is_array: Lc<F>,
    pub is_map: Lc<F>,
    pub(super) is_tag: Lc<F>,
}

impl<F: PrimeField> Head<F> {
    /// Takes the byte's eight bits.
    pub(super) fn decode(l: &mut Logic<'_, F>, bits: &[Lc<F>]) -> Self {
        let (info, major) = bits.split_at(5);
        let is_long = l.and("is long", &info[4], &info[3]);
        l.b.enforce("definite length", &is_long, &info[2], 0);
        let [odd, wide] = [0, 1].map(|bit| l.and("width", &is_long, &info[bit]));
        let widest = l.and("width", &odd, &info[1]);

        let is_tag_or_simple = l.and("type", &major[2], &major[1]);
        let is_container = &major[2] - &is_tag_or_simple;
        let is_map = l.and("type", &is_container, &major[0]);
        Self {
            major: Logic::number(major),
            info: Logic::number(info),
            is_short: -&is_long + 1,
            widths: [is_long - &odd - &wide + &widest, odd - &widest, wide - &widest, widest],
            is_string: &major[1] - &is_tag_or_simple,
            is_array: is_container - &is_map,
            is_map,
            is_tag: l.and("type", &is_tag_or_simple, &(-&major[0] + 1)),
        }
    }

    /// The bytes of the head after the first.
    pub(super) fn width(&self) -> Lc<F> {
        let widths = self.widths.iter().zip(WIDTHS).map(|(flag, width)| flag * width as i64);
        widths.sum::<Lc<F>>().merged()
    }

    /// The argument in each case, given what it is for each width. Exactly one flag is set.
    pub(super) fn cases(&self, argument: impl Fn(usize) -> Lc<F>) -> Vec<(Lc<F>, Lc<F>)> {
        let long = self.widths.iter().cloned().zip(WIDTHS.map(argument));
        long.chain([(self.is_short.clone(), self.info.clone())]).collect()
    }
}

/// The number that big-endian `bytes` spell.
pub(super) fn big_endian<F: PrimeField>(bytes: &[Lc<F>]) -> Lc<F> {
    bytes.iter().fold(Lc::zero(), |high, low| high * 256 + low)
}
