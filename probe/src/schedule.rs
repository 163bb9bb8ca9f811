//! The order in which one block's values are computed, found by watching its hints.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

use ark_ff::PrimeField;
use heirloom_r1cs::{Replay, Stage};

/// Time counts the values that have been set. Inputs are there at time zero.
pub(crate) struct Schedule {
    pub(crate) stages: Vec<Timed>,
    /// For each slot, the stage that first sets it. An input has none.
    pub(crate) first_stage: Vec<Option<usize>>,
    /// For each slot, the time up to which no other value depends on it.
    pub(crate) unread_until: Vec<usize>,
    /// For each slot, the rows that mention it, each after the time when all its values are final.
    /// The earliest is first.
    pub(crate) readers: Vec<Vec<(usize, usize)>>,
}

pub(crate) struct Timed {
    pub(crate) stage: Stage,
    pub(crate) sets: Vec<usize>,
    pub(crate) end: usize,
}

impl Schedule {
    pub(crate) fn new<F: PrimeField>(mut replay: Replay<'_, F>) -> Self {
        let block = replay.block();
        let slots = block.slots().len();
        let ((log, logged), disturb) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
        for slot in 0..slots {
            let (log, disturb) = (log.clone(), Arc::clone(&disturb));
            replay.forge(slot, move |value| {
                _ = log.send((slot, value));
                if disturb.load(Relaxed) { value + F::ONE } else { value }
            });
        }

        let (mut first_stage, mut unread_until) = (vec![None; slots], vec![0; slots]);
        let (mut stages, mut final_at, mut time) = (Vec::new(), vec![0; slots], 0);
        for stage in replay.stages() {
            let (sets, reads_back) = match stage {
                Stage::Outputs(ref slots) => (slots.clone(), false),
                // A hint that offers the same values when all are spoilt reads none of them back.
                Stage::Hint(round, position) => {
                    let [honest, spoilt] = [false, true].map(|is_disturbed| {
                        disturb.store(is_disturbed, Relaxed);
                        replay.run(round, position);
                        let offered: Vec<(usize, F)> = logged.try_iter().collect();
                        replay.restore(offered.iter().map(|&(slot, _)| slot));
                        offered
                    });
                    (honest.iter().map(|&(slot, _)| slot).collect(), honest != spoilt)
                }
            };
            let end = time + sets.len();
            for &slot in &sets {
                time += 1;
                final_at[slot] = time;
                if first_stage[slot].is_none() {
                    first_stage[slot] = Some(stages.len());
                    unread_until[slot] = if reads_back { time } else { end };
                }
            }
            stages.push(Timed { stage, sets, end });
        }

        let mut readers = vec![Vec::new(); slots];
        for row in 0..block.rows() {
            let terms = block.matrices().iter().flat_map(|matrix| matrix.row(row));
            let operands =
                block.gates(row).iter().flat_map(|gate| gate.slots()).flatten().flatten();
            let mut mentioned =
                Vec::from_iter(terms.map(|term| term.slot as usize).chain(operands));
            mentioned.retain(|&slot| slot != 0);
            let time = mentioned.iter().map(|&slot| final_at[slot]).max().unwrap_or(0);
            mentioned.into_iter().for_each(|slot| readers[slot].push((time, row)));
        }
        for rows in &mut readers {
            rows.sort_unstable();
            rows.dedup();
        }
        Self { stages, first_stage, unread_until, readers }
    }
}
