//! Comparing numbers and strings of bytes. The caller proves every byte below 256.

use ark_ff::{Field, PrimeField};
use heirloom_r1cs::{Bit, Builder, Lc, Phase, Size, Value, Values};

use super::WORD_BYTES;

/// Any two integers or dates that a format reads differ by less than this power of two.
pub const INTEGER_BITS: usize = 104;

/// **Relation.** `0 ≤ high − low < 2^bits`. A forgery fails `sum` under `name`.
///
/// **Left to the caller.** That both are integers far smaller than the modulus.
pub fn enforce_at_most<F: PrimeField>(
    b: &mut Builder<F>,
    name: &'static str,
    low: impl Into<Lc<F>>,
    high: impl Into<Lc<F>>,
    bits: usize,
) {
    b.to_bits(name, high.into() - low, bits);
}

/// `left · right + offset` as one variable of any size. One row.
pub(crate) fn multiply_add<F: PrimeField, P: Phase>(
    b: &mut Builder<F, P>,
    name: &'static str,
    [left, right, offset]: [&Lc<F>; 3],
) -> Lc<F> {
    let result = b.witness(name, Size::Full);
    b.enforce(name, left, right, result - offset);
    let [left, right, offset] = [left, right, offset].map(Lc::clone);
    b.hint(move |frame| {
        frame.set(result, frame.eval(&left) * frame.eval(&right) + frame.eval(&offset))
    });
    result.into()
}

/// **Relation.** Exactly one of `count` bits is set. An honest prover sets the one at `position`.
pub fn one_hot<F: PrimeField>(
    b: &mut Builder<F>,
    name: &'static str,
    count: usize,
    position: impl Fn(&Values<F>) -> usize + Send + Sync + 'static,
) -> Vec<Bit<F>> {
    one_hot_if(b, name, &1.into(), count, position)
}

/// As [`one_hot`] if the flag `guard` is set. If not, no bit is.
pub fn one_hot_if<F: PrimeField>(
    b: &mut Builder<F>,
    name: &'static str,
    guard: &Lc<F>,
    count: usize,
    position: impl Fn(&Values<F>) -> usize + Send + Sync + 'static,
) -> Vec<Bit<F>> {
    let bits = b.bits(name, count);
    b.enforce_equal(name, bits.iter().copied().sum::<Lc<F>>(), guard);
    let (targets, guard) = (bits.clone(), guard.clone());
    b.hint(move |frame| {
        let chosen = (!frame.eval(&guard).is_zero()).then(|| position(frame));
        targets.iter().enumerate().for_each(|(own, &bit)| frame.set_bit(bit, Some(own) == chosen));
    });
    bits
}

/// **Relation.** In one of `options`, every combination is zero.
pub fn enforce_one_of<F: PrimeField>(
    b: &mut Builder<F>,
    name: &'static str,
    options: Vec<Vec<Lc<F>>>,
) {
    one_of_if(b, name, &1.into(), options);
}

/// As [`enforce_one_of`] if the flag `guard` is set. The result has a flag for each option.
pub fn one_of_if<F: PrimeField>(
    b: &mut Builder<F>,
    name: &'static str,
    guard: &Lc<F>,
    options: Vec<Vec<Lc<F>>>,
) -> Vec<Bit<F>> {
    let tried = options.clone();
    let choices = one_hot_if(b, name, guard, options.len(), move |frame| {
        tried.iter().position(|gaps| gaps.iter().all(|gap| frame.eval(gap).is_zero())).unwrap_or(0)
    });
    for (&choice, gaps) in choices.iter().zip(options) {
        gaps.into_iter().for_each(|gap| b.enforce(name, gap, choice, 0));
    }
    choices
}

/// The little-endian words that `bytes` fill. Equal words mean equal bytes.
pub fn pack<F: PrimeField>(bytes: &[Lc<F>]) -> Vec<Lc<F>> {
    let word = |bytes: &[Lc<F>]| {
        let weights = std::iter::successors(Some(Value::Int(1)), |&w| Some(w * Value::Int(256)));
        bytes.iter().zip(weights).map(|(byte, weight)| byte * weight).sum()
    };
    bytes.chunks(WORD_BYTES).map(word).collect()
}

/// Words that are all zero exactly when `bytes` starts with `expected`.
pub fn gaps<F: PrimeField>(bytes: &[Lc<F>], expected: &[u8]) -> Vec<Lc<F>> {
    if bytes.len() < expected.len() {
        return vec![1.into()];
    }
    pack(&bytes.iter().zip(expected).map(|(byte, &c)| byte - i64::from(c)).collect::<Vec<_>>())
}

/// **Relation.** If `guard` is not zero, `bytes` starts with `expected`.
pub fn enforce_bytes<F: PrimeField>(
    b: &mut Builder<F>,
    name: &'static str,
    guard: &Lc<F>,
    bytes: &[Lc<F>],
    expected: &[u8],
) {
    gaps(bytes, expected).into_iter().for_each(|gap| b.enforce(name, gap, guard, 0));
}

/// **Relation.** If `guard` is not zero, two hidden strings of one public length are equal.
pub fn enforce_same<F: PrimeField>(
    b: &mut Builder<F>,
    name: &'static str,
    guard: &Lc<F>,
    [left, right]: [&[Lc<F>]; 2],
) {
    if left.len() != right.len() {
        b.fail("the strings have different lengths");
    }
    for (left, right) in pack(left).into_iter().zip(pack(right)) {
        b.enforce(name, left - right, guard, 0);
    }
}

/// Words that are all zero exactly when the shorter of two hidden strings begins the other.
pub fn differences<F: PrimeField>(left: &[Lc<F>], right: &[Lc<F>]) -> Vec<Lc<F>> {
    pack(&Vec::from_iter(left.iter().zip(right).map(|(left, right)| left - right)))
}

/// **Relation.** Some combination of `gaps` is the flag `guard`. If that is set, they are not all zero.
pub fn enforce_any_nonzero<F: PrimeField>(b: &mut Builder<F>, guard: &Lc<F>, gaps: Vec<Lc<F>>) {
    let factors: Vec<_> = gaps.iter().map(|_| b.witness("factor", Size::Full)).collect();
    let pairs: Vec<_> = factors.into_iter().zip(gaps).collect();
    let (solved, wanted) = (pairs.clone(), guard.clone());
    b.hint(move |frame| {
        let mut found = frame.eval(&wanted).is_zero();
        for (factor, gap) in &solved {
            let inverse = Field::inverse(&frame.eval(gap).to_field()).filter(|_| !found);
            found |= inverse.is_some();
            frame.set_field(*factor, inverse.unwrap_or_default());
        }
    });
    let terms = pairs.into_iter().map(|(factor, gap)| b.product("term", Size::Bit, gap, factor));
    let sum: Lc<F> = terms.sum();
    b.enforce_equal("differs", sum, guard);
}
