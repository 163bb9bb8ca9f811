//! Reading a value of any type that is no container.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size};

use super::plain::FALSE;
use super::{Parser, Source};
use crate::gadgets::{Type, logic};
use crate::{HiddenText, Scalar};

impl<F: PrimeField> Parser<'_, F> {
    /// **Relation.** The item at `at`, under at most one tag, is null, a boolean, an integer or a
    /// string within `capacity`, and is the result.
    pub fn scalar(
        &mut self,
        b: &mut Builder<F>,
        source: &Source<F>,
        at: &Lc<F>,
        capacity: usize,
    ) -> Scalar<F> {
        let at = self.skip_tag(b, source, at);
        let token = self.token(b, source, &at, capacity);
        let head = &token.head;
        b.enforce_equal("is a scalar", &head.is_array + &head.is_map + &head.is_tag, 0);
        let (code, is_integer, is_negative, is_true) = logic(b, |l| {
            let major = l.bits("major type", &head.major, 3);
            let (is_simple, is_odd) = (&major[2], &major[0]);
            let is_integer = -is_simple - &head.is_string + 1;
            // False, true and null follow one another.
            let past_false = &head.info - i64::from(FALSE);
            let name =
                l.gate("simple value", Size::Small(2), [is_simple, &past_false, &Lc::zero()]);
            let name = l.bits("simple value", &name, 2);
            l.b.enforce("is a scalar", &name[0], &name[1], 0);
            let is_text = l.and("is text", &head.is_string, is_odd);
            let code = (is_simple - &name[1]) * Type::Boolean as i64
                + &is_integer * Type::Integer as i64
                + (&head.is_string - &is_text) * Type::Bytes as i64
                + is_text * Type::Text as i64;
            let is_negative = l.and("is negative", &is_integer, is_odd);
            (code, is_integer, is_negative, name[0].clone())
        });
        let sign = is_integer - &is_negative * 2;
        let number =
            b.product("integer", Size::Full, &token.argument, sign) - is_negative + is_true;
        let length = b.product("string length", Size::Small(16), &token.argument, &head.is_string);
        Scalar { code, number, text: HiddenText::new(token.bytes, length.into()).zero_padded(b) }
    }
}
