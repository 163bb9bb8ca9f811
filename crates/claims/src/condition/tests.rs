use ark_ff::PrimeField;
use heirloom_curves::fields::P256Base as F;
use heirloom_r1cs::{Builder, Failure, Lc};

use super::*;
use crate::gadgets::Selector;
use crate::{Hidden, HiddenText, Scalar};

/// The constraints that `claim` breaks. Its content is followed by bytes that must not count.
fn failures(claim: &Value, condition: &Condition) -> Vec<Failure<F>> {
    failures_as(claim, claim.content(), condition, true)
}

fn failures_as(
    claim: &Value,
    content: &[u8],
    condition: &Condition,
    is_chosen: bool,
) -> Vec<Failure<F>> {
    let (mut b, words) = (Builder::<F>::new(), Scalar::<F>::words_of(claim));
    let bytes = content.iter().chain(b"T00:00:00Z@a.example").cycle().take(64);
    let text = HiddenText::new(
        bytes.map(|&byte| i64::from(byte).into()).collect(),
        (content.len() as i64).into(),
    );
    let [code, number] = [words[0], words[1]].map(Lc::constant);
    let scalar = Scalar { code, number, text: text.zero_padded(&mut b) };
    let Question { test, operands, .. } = Question::requiring(condition).unwrap();
    let wires = test.unwrap().enforce(
        &mut b,
        &mut Selector::default(),
        &i64::from(is_chosen).into(),
        scalar,
    );
    let circuit = b.finish().unwrap();
    let mut inputs = circuit.inputs();
    wires.inputs(&operands).into_iter().for_each(|(var, value)| inputs.set_field(var, value));
    circuit.failures(inputs).unwrap()
}

#[test]
fn predicates_agree_with_their_plain_twins() {
    use Predicate::*;
    let long = "a string that fills more than one packed word";
    let dates = [
        "2008-05-31",
        "2008-06-01",
        "2008-06-02",
        "2008-06-01T12:00:00Z",
        "2008-06-01T13:00:00.5+01:00",
    ];
    let others =
        ["0000-10-31", "2008-00-00", "2008-06-0:", "2008/06/01", "2008", "2008-06", "", "me", long];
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
            predicates.push(NotIn(vec![values[0].clone(), values[1].clone(), operand.clone()]));
            predicates
                .extend(operand.as_str().map(|t| StartsWith(t[..t.len().min(32)].to_owned())));
            for predicate in predicates {
                let condition = Condition::new("claim".into(), predicate);
                let conditions = [condition.clone(), condition.ignoring_case()];
                for condition in conditions.iter().filter(|own| own.validate().is_ok()) {
                    let holds = condition.first_met(&[&Ok(claim.clone())], condition).is_ok();
                    assert_eq!(failures(claim, condition).is_empty(), holds, "{claim} {condition}");
                    if !holds && refused % 8 == 0 {
                        assert_eq!(failures_as(claim, claim.content(), condition, false), []);
                    }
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
    let meets = |predicate| failures(&claim, &Condition::new("claim".into(), predicate)).is_empty();
    assert!(
        meets(Predicate::NotEqual(longer.as_str().into()))
            && meets(Predicate::Equal(claim.clone()))
    );
    assert!(
        !meets(Predicate::Equal(longer.as_str().into()))
            && !meets(Predicate::StartsWith(longer.clone()))
            && !meets(Predicate::EndsWith(longer))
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
    assert_eq!(failures(&"Köln😀".into(), &condition), []);
    for (claim, content, constraint) in [
        (Value::Bytes(vec![]), &b"a"[..], "has the type"),
        ("".into(), b"K\xc3", "continues a character"),
        ("".into(), b"\xed\xa0\x80", "is a character"),
    ] {
        assert!(
            matches!(&failures_as(&claim, content, &condition, true)[..], [only] if only.is(constraint))
        );
    }
}

#[test]
fn a_year_or_a_month_meets_an_ordered_test_exactly_when_all_its_days_do() {
    use Predicate::*;
    let spans = [
        ("2008", "2008-01-01", "2008-12-31"),
        ("2008-00-00", "2008-01-01", "2008-12-31"),
        ("2008-02", "2008-02-01", "2008-02-29"),
        ("2007-02-00", "2007-02-01", "2007-02-28"),
        ("2008-06-??", "2008-06-01", "2008-06-30"),
        ("200?-??-??", "2000-01-01", "2009-12-31"),
        ("2008-03-01", "2008-03-01", "2008-03-01"),
    ];
    let bounds = "1999-12-31 2000-01-01 2007-02-27 2007-02-28 2007-12-31 2008-01-01 2008-01-02 \
        2008-01-31 2008-02-01 2008-02-28 2008-02-29 2008-03-01 2008-06-01 2008-06-29 2008-06-30 \
        2008-12-30 2008-12-31 2009-01-01 2009-12-31 2010-01-01";
    for ((claim, first, last), bound) in
        spans.iter().flat_map(|&it| bounds.split(' ').map(move |bound| (it, bound)))
    {
        let verdicts = [last < bound, last <= bound, first > bound, first >= bound];
        for (test, holds) in [Below, AtMost, Above, AtLeast].into_iter().zip(verdicts) {
            let (claim, condition) =
                (claim.into(), Condition::new("born".into(), test(bound.into())));
            assert_eq!(
                condition.first_met(&[&Ok(Value::clone(&claim))], &condition).is_ok(),
                holds,
                "{claim} {condition}"
            );
            assert_eq!(failures(&claim, &condition).is_empty(), holds, "{claim} {condition}");
        }
    }
}
