use heirloom_circuits::Message;
use heirloom_curves::fields::P256Base as F;
use heirloom_r1cs::{Builder, Circuit, Failure, Inputs, Size};

use super::*;

const CAPACITY: usize = 100;

/// Reads up to 33 bytes of `bytes`, and returns them with the constraints that this broke.
fn select(
    bytes: &[u8],
    [offset, length]: [i64; 2],
    forge: impl FnOnce(&Circuit<F>, &mut Inputs<'_, F>),
) -> (Vec<u8>, Vec<Failure<F>>) {
    let mut b = Builder::<F>::new();
    let message = Message::hidden(&mut b, CAPACITY);
    let buffer = Buffer::of_message(&mut b, &message);
    let [at, count] = ["offset", "count"].map(|name| b.secret(name, Size::Small(20)));
    let text = Selector::default().text(&mut b, &buffer, &at.into(), &count.into(), 33);
    let circuit = b.finish().unwrap();
    let mut inputs: Inputs<'_, F> = circuit.inputs();
    message.assign(&mut inputs, bytes).unwrap();
    inputs.set(at, offset);
    inputs.set(count, length);
    forge(&circuit, &mut inputs);
    let witness = circuit.simulate(inputs).unwrap();
    let read = text.bytes().iter().map(|byte| witness.root().eval(byte).to_int().unwrap() as u8);
    (read.take(length as usize).collect(), circuit.check(&witness))
}

#[test]
fn every_offset_selects_its_own_bytes() {
    let bytes: Vec<u8> = (156..=255).collect();
    for offset in 0..=CAPACITY {
        let length = 33.min(CAPACITY - offset);
        let (read, failures) = select(&bytes, [offset as i64, length as i64], |_, _| ());
        assert_eq!((&read[..], failures), (&bytes[offset..offset + length], vec![]));
    }
}

/// Given these bits and the first word, `probe` proves all else determined.
#[test]
fn every_spelling_of_a_shift_selects_the_bytes_at_its_offset() {
    let bytes: Vec<u8> = (156..=255).collect();
    for spelling in 0..32usize {
        let bits = [0, 1, 2, 3, 4].map(|stage| spelling >> stage & 1);
        let offset =
            WORD_BYTES + bits.iter().zip([14, 8, 4, 2, 1]).map(|(on, by)| on * by).sum::<usize>();
        let (read, failures) = select(&bytes, [offset as i64, 33], |circuit, inputs| {
            for (wire, bit) in circuit.wires("select/shift").into_iter().zip(bits) {
                inputs.forge(wire, move |_| F::from(bit as u64));
            }
        });
        assert_eq!((&read[..], failures), (&bytes[offset..offset + 33], vec![]));
    }
}

#[test]
fn offsets_and_lengths_outside_the_signed_bytes_fail() {
    for (span, constraint) in [
        ([50, 1], "within the length/sum"),
        ([45, 6], "within the length/sum"),
        ([-1, 2], "select/offset"),
        ([10, -1], "length is not negative/sum"),
        ([0, 34], "length fits/sum"),
    ] {
        let failures = select(&[7; 50], span, |_, _| ()).1;
        assert!(failures.iter().any(|failure| failure.is(constraint)), "{span:?}: {failures:?}");
    }
}

#[test]
fn a_forged_selection_fails() {
    for (wire, constraint) in [
        ("packed word", "packed word"),
        ("select/first word", "select/first word"),
        ("select/shift", "select/offset"),
        ("select/word", "select/word"),
        ("shifter/byte", "shifter/byte"),
    ] {
        let failures = select(&[7; 50], [31, 4], |circuit, inputs| {
            inputs.forge(circuit.wires(wire)[0], |own| own + F::from(1))
        })
        .1;
        assert!(failures.iter().any(|failure| failure.is(constraint)), "{wire}: {failures:?}");
    }
}

fn constant(bytes: &[u8]) -> HiddenText<F> {
    HiddenText::new(
        bytes.iter().map(|&byte| i64::from(byte).into()).collect(),
        (bytes.len() as i64).into(),
    )
}

#[test]
fn text_is_utf8_exactly_when_the_standard_library_says_so() {
    let mut b = Builder::<F>::new();
    let message = Message::hidden(&mut b, 4);
    HiddenText::new(message.bytes().to_vec(), message.length()).enforce_utf8(&mut b);
    let circuit = b.finish().unwrap();
    let edges = [0x00, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xe0];
    let tails = [[0, 0], [0x80, 0], [0xbf, 0x80], [0, 0x80], [0xc2, 0x80], [0x80, 0xc2]];
    for (first, second) in (0..=255).flat_map(|first| edges.map(|second| (first, second))) {
        for [third, fourth] in tails {
            let (bytes, mut inputs) = ([first, second, third, fourth], circuit.inputs());
            message.assign(&mut inputs, &bytes).unwrap();
            assert_eq!(
                circuit.failures(inputs).unwrap().is_empty(),
                str::from_utf8(&bytes).is_ok(),
                "{bytes:x?}"
            );
        }
    }
}

#[test]
fn only_ascii_letters_change_case() {
    let (bytes, mut b) = (Vec::from_iter(0..=255), Builder::<F>::new());
    let lower = constant(&bytes).to_lowercase(&mut b);
    let circuit = b.finish().unwrap();
    let witness = circuit.simulate(circuit.inputs()).unwrap();
    let read = lower.bytes().iter().map(|byte| witness.root().eval(byte).to_int().unwrap() as u8);
    assert_eq!((read.collect(), circuit.check(&witness)), (bytes.to_ascii_lowercase(), vec![]));
}

#[test]
fn text_cannot_be_padded_from_elsewhere_than_its_end() {
    let mut b = Builder::<F>::new();
    HiddenText::new(constant(b"abcd").bytes().to_vec(), 2.into()).zero_padded(&mut b);
    let circuit = b.finish().unwrap();
    let (mut inputs, ends) = (circuit.inputs(), circuit.wires("end"));
    [2, 3].into_iter().for_each(|at| inputs.forge(ends[at], |bit| F::from(1) - bit));
    assert!(matches!(&circuit.failures(inputs).unwrap()[..], [only] if only.is("length fits")));
}
