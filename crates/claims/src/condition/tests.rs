use ark_ff::PrimeField;
use heirloom_curves::fields::P256Base as F;
use heirloom_r1cs::{Builder, Failure, Lc};

use super::*;
use crate::gadgets::Selector;
use crate::{Hidden, HiddenText, Scalar};

/// The constraints that `claim` breaks. Its content is followed by bytes that must not count.
fn failures(claim: &Value, condition: &Condition, ignores_case: bool) -> Vec<Failure<F>> {
    failures_as(claim, claim.content(), condition, ignores_case)
}

fn failures_as(
    claim: &Value,
    content: &[u8],
    condition: &Condition,
    ignores_case: bool,
) -> Vec<Failure<F>> {
    let (mut b, words) = (Builder::<F>::new(), Scalar::<F>::words_of(claim));
    let bytes = content.iter().chain(b"T00:00:00Z@a.example").cycle().take(64);
    let text = HiddenText::new(
        bytes.map(|&byte| i64::from(byte).into()).collect(),
        (content.len() as i64).into(),
    );
    let [code, number] = [words[0], words[1]].map(Lc::constant);
    let scalar = Scalar { code, number, text: text.zero_padded(&mut b) };
    let Question { test, operands, .. } = Question::requiring(condition, ignores_case).unwrap();
    let wires = test.unwrap().enforce(&mut b, &mut Selector::default(), scalar);
    let circuit = b.finish().unwrap();
    let mut inputs = circuit.inputs();
    wires.inputs(&operands).into_iter().for_each(|(var, value)| inputs.set_field(var, value));
    circuit.failures(inputs).unwrap()
}

#[test]
fn predicates_agree_with_their_plain_twins() {
    use Predicate::*;
    let long = "a string that fills more than one packed word";
    let dates = ["2008-05-31", "2008-06-01", "2008-06-02", "2008-06-01T12:00:00Z"];
    let others = ["0000-10-31", "2008-00-00", "2008-06-0:", "2008/06/01", "2008", "", "me", long];
    let texts =
        dates.iter().chain(&others).chain(&["me\0", "ME", "me@a.example"]).map(|&t| t.into());
    let integers = [i64::MIN, -1, 0, 17, 18, i64::MAX].map(Value::from).to_vec();
    let (mut accepted, mut refused) = (0, 0);
    for values in [
        texts.collect(),
        integers,
        vec![true.into(), false.into(), Value::Null, 0.into(), 1.into(), "".into()],
    ] {
        for (claim, operand) in values.iter().flat_map(|c| values.iter().map(move |o| (c, o))) {
            let tests = [Equal, NotEqual, Below, AtMost, Above, AtLeast];
            let mut predicates: Vec<_> = tests.iter().map(|test| test(operand.clone())).collect();
            predicates.push(In(vec![values[0].clone(), values[1].clone(), operand.clone()]));
            predicates.extend(operand.as_str().map(|t| EndsWith(t[t.len().min(2)..].to_owned())));
            for predicate in predicates {
                let condition = Condition::new("claim".into(), predicate);
                for ignores_case in
                    [false, true].into_iter().filter(|_| condition.validate().is_ok())
                {
                    let holds = condition.check(claim, ignores_case).is_ok();
                    assert_eq!(
                        failures(claim, &condition, ignores_case).is_empty(),
                        holds,
                        "{claim} {condition}"
                    );
                    *(if holds { &mut accepted } else { &mut refused }) += 1;
                }
            }
        }
    }
    assert!(accepted > 300 && refused > 300, "{accepted} {refused}");
}

#[test]
fn an_operand_that_is_longer_than_the_capacity_equals_no_claim() {
    let (claim, longer) = (Value::from("a".repeat(64)), "a".repeat(65));
    let meets =
        |predicate| failures(&claim, &Condition::new("claim".into(), predicate), false).is_empty();
    assert!(
        meets(Predicate::NotEqual(longer.as_str().into()))
            && meets(Predicate::Equal(claim.clone()))
    );
    assert!(
        !meets(Predicate::Equal(longer.as_str().into())) && !meets(Predicate::EndsWith(longer))
    );
}

#[test]
fn a_custom_predicate_gets_only_its_kind_and_only_utf8() {
    struct AnyText;
    impl CustomPredicate for AnyText {
        fn name(&self) -> String {
            "any".into()
        }
        fn kind(&self) -> Kind {
            Kind::Text
        }
        fn holds(&self, _: &Value) -> bool {
            true
        }
        fn enforce<F: PrimeField>(&self, _: &mut Builder<F>, _: &Hidden<F>) {}
    }
    let condition = Condition::new("claim".into(), AnyText.into());
    assert_eq!(failures(&"Köln😀".into(), &condition, false), []);
    for (claim, content, constraint) in [
        (Value::Bytes(vec![]), &b"a"[..], "has the type"),
        ("".into(), b"K\xc3", "continues a character"),
        ("".into(), b"\xed\xa0\x80", "is a character"),
    ] {
        assert!(
            matches!(&failures_as(&claim, content, &condition, false)[..], [only] if only.is(constraint))
        );
    }
}
