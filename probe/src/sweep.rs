//! Changes values by the million, following each only until a row that mentions it objects.
//!
//! A row is judged once all its values are final, so the whole witness would break it too.

use ark_ff::PrimeField;
use heirloom_r1cs::{Circuit, Replay, Stage, Witness};
use rayon::prelude::*;

use crate::rows::Rows;
use crate::schedule::Schedule;

/// The most hints that run again for one change.
const REACH: usize = 12;

/// Of the `replacements` for each value, those that no nearby row refuses, in the order of values.
pub(crate) fn unrefused<F: PrimeField>(
    circuit: &Circuit<F>,
    witness: &Witness<F>,
    rows: &Rows<F>,
    replacements: impl Fn(usize) -> Vec<F> + Sync,
) -> Vec<(usize, Vec<F>)> {
    let mut left = Vec::new();
    for (number, block) in circuit.blocks().iter().enumerate().filter(|own| own.1.instances() > 0) {
        let schedule = Schedule::new(Replay::new(circuit, witness, number, 0));
        // A template's output is changed in the template, where its row is.
        let is_output = |slot: usize| {
            let stage = schedule.first_stage[slot].map(|stage| &schedule.stages[stage].stage);
            number == 0 && matches!(stage, Some(Stage::Outputs(_)))
        };
        left.par_extend((0..block.instances()).into_par_iter().flat_map_iter(|instance| {
            let (mut replay, mut left) = (Replay::new(circuit, witness, number, instance), vec![]);
            for slot in (0..block.slots().len()).filter(|&slot| !is_output(slot)) {
                let Some(value) = replay.wire(slot).map(|wire| rows.value_of(wire)) else {
                    continue;
                };
                let mut forged = replacements(value);
                forged.retain(|&forged| !is_refused(&mut replay, &schedule, slot, forged));
                left.extend((!forged.is_empty()).then_some((value, forged)));
            }
            left
        }));
    }
    left.sort_unstable();
    left
}

fn is_refused<F: PrimeField>(
    replay: &mut Replay<'_, F>,
    schedule: &Schedule,
    slot: usize,
    forged: F,
) -> bool {
    let mut pending = &schedule.readers[slot][..];
    replay.set(slot, forged);
    let mut refused = breaks_by(replay, &mut pending, schedule.unread_until[slot]);

    let later = &schedule.stages[schedule.first_stage[slot].unwrap_or(0)..];
    let mut hints = 0;
    if !refused {
        replay.forge(slot, move |_| forged);
        let in_reach = later.iter().take(REACH).map_while(|timed| match timed.stage {
            Stage::Hint(round, position) => Some((round, position, timed.end)),
            Stage::Outputs(_) => None,
        });
        let horizon = in_reach.clone().last().map_or(0, |(.., end)| end);
        for (round, position, end) in in_reach {
            if refused || pending.first().is_none_or(|&(time, _)| time > horizon) {
                break;
            }
            replay.run(round, position);
            hints += 1;
            refused = breaks_by(replay, &mut pending, end);
        }
        replay.stop_forging();
    }
    replay.restore(later[..hints].iter().flat_map(|timed| &timed.sets).copied().chain([slot]));
    refused
}

/// Takes the rows that are final by `time` out of `pending`, and says whether one is broken.
fn breaks_by<F: PrimeField>(
    replay: &Replay<'_, F>,
    pending: &mut &[(usize, usize)],
    time: usize,
) -> bool {
    let due;
    (due, *pending) = pending.split_at(pending.partition_point(|&(own, _)| own <= time));
    due.iter().any(|&(_, row)| replay.block().broken(row, replay.values()).is_some())
}
