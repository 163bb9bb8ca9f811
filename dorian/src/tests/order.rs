//! What the random oracle sees, and when.

use heirloom_curves::T256;

use super::circuits::{Chain, Shape};
use super::transcript;
use crate::Transcript;
use crate::channel::Oracle;

struct Recorder {
    transcript: Transcript,
    /// Messages by their labels, and challenges by theirs after a question mark.
    steps: Vec<String>,
    messages: Vec<Vec<u8>>,
}

impl Oracle for Recorder {
    fn absorb(&mut self, label: &'static [u8], bytes: &[u8]) {
        self.steps.push(String::from_utf8_lossy(label).into());
        self.messages.push(bytes.to_vec());
        self.transcript.absorb(label, bytes);
    }

    fn squeeze(&mut self, label: &'static [u8]) -> [u8; 64] {
        self.steps.push(format!("?{}", String::from_utf8_lossy(label)));
        self.transcript.squeeze(label)
    }
}

#[test]
fn every_byte_of_a_proof_is_hashed_before_the_challenge_that_follows_it() {
    let chain = Chain::<T256>::new(Shape { instances: 3, rounds: 1000, randomized: true });
    let (proof, layout) = (chain.proof(), &chain.dorian.layout);
    let mut recorder = Recorder { transcript: transcript(), steps: vec![], messages: vec![] };
    let equation = chain.dorian.equation_under(&chain.public_inputs(), &proof, &mut recorder);
    assert!(crate::Equation::all_hold(&[&equation.unwrap()]));
    assert!(layout.folds() > 0 && layout.inner_rounds > 0);

    let expected = [
        vec!["protocol", "group", "circuit", "public inputs"],
        vec!["round zero", "?circuit challenge", "round one", "pads"],
        ["?tau"].repeat(layout.outer_rounds),
        ["round", "?r"].repeat(crate::outer::GATE_ROUNDS + layout.outer_rounds),
        vec!["sides", "?rho"],
        ["round", "?r"].repeat(layout.inner_rounds),
        vec!["?lambda", "?xi", "mask", "?c"],
        ["cross terms", "?x"].repeat(layout.folds()),
        vec!["tail", "blinding"],
    ];
    assert_eq!(recorder.steps, expected.concat());
    assert_eq!(recorder.messages[4..].concat(), proof);
}
