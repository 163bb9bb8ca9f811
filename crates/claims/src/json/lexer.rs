//! Tells strings from the rest of the text, and turns their escapes into UTF-8 where they stand.
//!
//! An escape is longer than its UTF-8, so some of its positions hold a byte of the string's
//! content and the others hold none. With `h1 h2 h3 h4` the digits of `\uXXXX`:
//!
//! | Code unit | at `h2` | at `h3` | at `h4` |
//! |---|---|---|---|
//! | below 0x80 | | | the byte |
//! | below 0x800 | | first | second |
//! | high surrogate | | first | second |
//! | low surrogate | | third | fourth |
//! | any other | first | second | third |
//!
//! Half a surrogate pair gives bytes that are not UTF-8, so they equal no text in a request.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size};

use crate::gadgets::{Case, Decoder, Logic};

/// Flags that a machine carries from byte to byte, and through ports from one chunk to the next.
pub(super) trait Carried<F: PrimeField> {
    fn flags(&mut self) -> impl Iterator<Item = &mut Lc<F>>;

    /// Replaces each flag with an input of the template being defined.
    fn take_inputs(&mut self, b: &mut Builder<F>) {
        self.flags().for_each(|flag| *flag = b.input("state", Size::Bit).into());
    }

    fn give_outputs(&mut self, b: &mut Builder<F>) {
        self.flags().for_each(|flag| b.output("state", Size::Bit, &*flag));
    }

    fn to_inputs(&mut self) -> Vec<Lc<F>> {
        self.flags().map(|flag| flag.clone()).collect()
    }

    /// Takes the flags from the start of a call's outputs.
    fn resume(&mut self, outputs: &mut impl Iterator<Item = Lc<F>>) {
        self.flags().zip(outputs).for_each(|(flag, output)| *flag = output);
    }
}

/// The state before a byte. All zeros is outside any string.
#[derive(Clone, Default)]
pub(super) struct Lexer<F> {
    pub(super) in_string: Lc<F>,
    after_backslash: Lc<F>,
    /// Which digit of `\uXXXX` comes next.
    at_digit: [Lc<F>; 4],
    /// The last five bytes as hexadecimal digits, latest first.
    digits: [[Lc<F>; 4]; 5],
    /// At `h2`: whether `h1` was 0, or was D.
    lead: [Lc<F>; 2],
    /// At `h3`: the code unit is below 0x100, below 0x800, a high or a low surrogate.
    range: [Lc<F>; 4],
    /// At `h4`: the code unit is below 0x80, or a high surrogate; and bits 2 and 3 of `h3` are set.
    last: [Lc<F>; 3],
}

/// One byte of text.
pub(super) struct Lexed<F> {
    /// The byte of content here if there is one, and outside a string the byte itself.
    pub(super) byte: Lc<F>,
    pub(super) decoder: Decoder<F>,
    /// Whether `byte` is the next of a string's content.
    pub(super) content: Lc<F>,
    /// Whether this is outside any string, which an opening quote is.
    pub(super) outside: Lc<F>,
    pub(super) opens: Lc<F>,
    pub(super) closes: Lc<F>,
}

impl<F: PrimeField> Carried<F> for Lexer<F> {
    fn flags(&mut self) -> impl Iterator<Item = &mut Lc<F>> {
        [&mut self.in_string, &mut self.after_backslash]
            .into_iter()
            .chain(&mut self.at_digit)
            .chain(self.digits.as_flattened_mut())
            .chain(&mut self.lead)
            .chain(&mut self.range)
            .chain(&mut self.last)
    }
}

impl<F: PrimeField> Lexer<F> {
    /// Takes the eight bits of the next byte.
    pub(super) fn step(&mut self, l: &mut Logic<'_, F>, raw: &[Lc<F>]) -> Lexed<F> {
        let escaped = self.after_backslash.clone();
        let in_escape = &escaped + self.at_digit.iter().sum::<Lc<F>>();
        // After a backslash come `"\/`, which stand for themselves, or one of `bfnrtu`.
        let [letter, u] = [[5, 6], [0, 4]].map(|[first, second]| {
            let both = l.and("escape", &raw[first], &raw[second]);
            l.and("escape", &escaped, &both)
        });
        let control = &raw[1] * 8 + &raw[2] * 4 - &raw[3] * 2 + &raw[4] * 5;
        let (mut cases, unicode_content) = self.unicode(l, raw, u.clone());
        cases.push((-&in_escape + 1 + &escaped - &letter, Logic::number(raw)));
        cases.push((letter, control));
        let bits = l.choose("decoded", &cases, 8);

        let (byte, mut decoder) = (Logic::number(&bits), Decoder::new(bits));
        let (outside, plain) = (-&self.in_string + 1, &self.in_string - in_escape);
        let opens = decoder.is(l, ("outside", &outside), b'"');
        let [closes, backslash] = [b'"', b'\\'].map(|c| decoder.is(l, ("unescaped", &plain), c));
        let content = plain - &closes - &backslash + escaped - u + unicode_content;
        let content = l.alias("content", &content);
        self.in_string = l.alias("in a string", &(&self.in_string + &opens - &closes));
        self.after_backslash = backslash;
        Lexed { byte, decoder, content, outside, opens, closes }
    }

    /// The byte for each case of being at a digit of `\uXXXX`, and whether it is content.
    fn unicode(&mut self, l: &mut Logic<'_, F>, raw: &[Lc<F>], u: Lc<F>) -> (Vec<Case<F>>, Lc<F>) {
        let value = l.bits("hexadecimal", &(Logic::number(&raw[..4]) + &raw[6] * 9), 5);
        let own: [Lc<F>; 4] = std::array::from_fn(|bit| value[bit].clone());
        let mut decoder = Decoder::new(own.to_vec());
        let [is_zero, is_d] = [0, 13].map(|digit| decoder.span(l, 0, 4, digit));
        let carry = decoder.span(l, 2, 2, 3);
        let mut and = |left: &Lc<F>, right: &Lc<F>| l.and("unicode", left, right);
        let ([h1, h2, h3, h4], below_8) = (self.at_digit.clone(), -&own[3] + 1);

        let lead = [and(&h1, &is_zero), and(&h1, &is_d)];
        let (short, surrogate) = (and(&self.lead[0], &below_8), and(&self.lead[1], &own[3]));
        let is_low = and(&surrogate, &own[2]);
        let range = [and(&self.lead[0], &is_zero), short.clone(), &surrogate - &is_low, is_low];
        let [latin, two_bytes, high, low] = &self.range;
        let ascii = and(latin, &below_8);
        let [was_ascii, was_high, carried] = &self.last;

        let [low_2, high_2] =
            [0, 2].map(|from| move |bits: &[Lc<F>; 4]| Logic::number(&bits[from..from + 2]));
        let (before, whole) = (&self.digits[0], Logic::number(&own));
        let middle = Logic::number(before) * 4 + high_2(&own);
        let nothing = h1.clone() + &short + &surrogate + &ascii;
        let cases = vec![
            (nothing.clone(), Lc::zero()),
            (&h2 - short - surrogate, Logic::number(before) + 0xe0),
            (&h3 - two_bytes - high - low, &middle + 0x80),
            (two_bytes - &ascii, middle + 0xc0),
            // The plane is one more than the four bits after the high surrogate's mark.
            (high.clone(), low_2(before) + &carry + 0xf0),
            (low.clone(), low_2(&self.digits[4]) * 16 + low_2(before) * 4 + high_2(&own) + 0x80),
            (was_ascii.clone(), Logic::number(before) * 16 + &whole),
            (
                was_high.clone(),
                (high_2(before) + 1 - carried * 4) * 16 + low_2(before) * 4 + high_2(&own) + 0x80,
            ),
            (&h4 - was_ascii - was_high, low_2(before) * 16 + whole + 0x80),
        ];
        let content = (self.at_digit.iter().sum::<Lc<F>>() - nothing).merged();

        self.last = [ascii, high.clone(), carry];
        (self.lead, self.range, self.at_digit) = (lead, range, [u, h1, h2, h3]);
        self.digits.rotate_right(1);
        self.digits[0] = own;
        (cases, content)
    }
}

/// Whether `guard` is set and the byte is whitespace, or a zero that fills up a chunk.
pub(super) fn is_blank<F: PrimeField>(
    l: &mut Logic<'_, F>,
    decoder: &mut Decoder<F>,
    guard: (&'static str, &Lc<F>),
) -> Lc<F> {
    decoder.high_is(l, guard, 0) + decoder.is(l, guard, b' ')
}
