//! Hyrax commitments to the rows of the witness matrix.

use heirloom_curves::{Group, random_scalars};
use heirloom_r1cs::{Round, Size, Slot, Value, Values, Witness};
use rayon::prelude::*;
use zeroize::Zeroizing;

use crate::Dorian;

/// A witness's round-zero commitments before blinding, kept to speed up later proofs.
///
/// Each proof blinds them afresh, and commits anew to any row whose values have changed. They are
/// as secret as the witness.
pub struct Prepared<G: Group> {
    pub(crate) circuit: [u8; 32],
    pub(crate) witness: Witness<G::Scalar>,
    pub(crate) rows: Zeroizing<Vec<G::Point>>,
}

/// The variables of one row of the matrix.
#[derive(Clone, Copy)]
struct Row<'a, G: Group> {
    slots: &'a [u32],
    described: &'a [Slot],
    values: &'a Values<G::Scalar>,
}

impl<G: Group> Row<'_, G> {
    fn values(&self) -> impl ExactSizeIterator<Item = (Value<G::Scalar>, Size)> {
        self.slots
            .iter()
            .map(|&slot| (self.values.at(slot as usize), self.described[slot as usize].size))
    }

    fn equals(&self, other: &Self) -> bool {
        let (own, others) = (self.values.integers(), other.values.integers());
        self.slots.iter().map(|&slot| slot as usize).all(|slot| {
            let is_same_bit = own[slot] == others[slot] && own[slot] >> 1 == 0;
            is_same_bit || (self.values.at(slot) - other.values.at(slot)).is_zero()
        })
    }

    /// How many of its values are declared bits. They come first.
    fn bits(&self) -> usize {
        self.slots.partition_point(|&slot| self.described[slot as usize].size == Size::Bit)
    }

    /// Marks those of them that are one, and says whether all the others are zero.
    fn pack_ones(&self, bytes: &mut [u8]) -> bool {
        let (integers, mut others) = (self.values.integers(), 0);
        for (byte, slots) in bytes.iter_mut().zip(self.slots[..self.bits()].chunks(8)) {
            for (position, &slot) in slots.iter().enumerate() {
                *byte |= u8::from(integers[slot as usize] == 1) << position;
                others |= integers[slot as usize] >> 1;
            }
        }
        others == 0
    }
}

impl<G: Group> Dorian<G> {
    /// The commitments to one round's rows before blinding.
    pub(crate) fn commit_vartime(
        &self,
        witness: &Witness<G::Scalar>,
        round: Round,
        prepared: Option<&Prepared<G>>,
    ) -> Zeroizing<Vec<G::Point>> {
        let rows = self.matrix_rows(witness, round);
        let Some(prepared) = prepared else { return self.commit_rows_vartime(&rows) };
        let earlier = self.matrix_rows(&prepared.witness, round);
        let changed: Vec<usize> = (0..rows.len())
            .into_par_iter()
            .filter(|&row| !rows[row].equals(&earlier[row]))
            .collect();
        let fresh =
            self.commit_rows_vartime(&changed.iter().map(|&row| rows[row]).collect::<Vec<_>>());
        let mut commitments = prepared.rows.clone();
        changed.into_iter().zip(fresh.iter()).for_each(|(row, &point)| commitments[row] = point);
        commitments
    }

    /// Adds fresh blinding to each commitment, and returns the blinding factors too.
    pub(crate) fn blind_vartime(
        &self,
        commitments: &[G::Point],
    ) -> (Vec<G::Point>, Zeroizing<Vec<G::Scalar>>) {
        let factors = random_scalars(commitments.len());
        let mut blinded = self.generators().tables().blinding.mul_many_vartime(&factors);
        blinded.iter_mut().zip(commitments).for_each(|(sum, &commitment)| *sum += commitment);
        (blinded, factors)
    }

    fn matrix_rows<'a>(&'a self, witness: &'a Witness<G::Scalar>, round: Round) -> Vec<Row<'a, G>> {
        let mut rows = Vec::new();
        for segment in self.layout.segments_of(round) {
            let described = self.circuit.blocks()[segment.block].slots();
            for values in witness.instances(segment.block) {
                rows.extend(segment.slots.chunks(self.layout.width).map(|slots| Row {
                    slots,
                    described,
                    values,
                }));
            }
        }
        rows
    }

    /// Bits come from the subset tables, other integers and full-width values each from an MSM.
    fn commit_rows_vartime(&self, rows: &[Row<'_, G>]) -> Zeroizing<Vec<G::Point>> {
        let (generators, row_bytes) = (self.generators(), self.layout.width / 8);
        let tables = generators.tables();
        let mut ones = Zeroizing::new(vec![0; rows.len() * row_bytes]);
        let packing = ones.par_chunks_mut(row_bytes).zip(rows);
        let are_bits: Vec<bool> = packing.map(|(bytes, row)| row.pack_ones(bytes)).collect();
        let packed =
            ones.chunks(row_bytes).zip(rows).map(|(bytes, row)| &bytes[..row.bits().div_ceil(8)]);
        let mut commitments = Zeroizing::new(tables.bits.sum_rows_vartime(&Vec::from_iter(packed)));

        let all = commitments.iter_mut().zip(rows).zip(are_bits);
        let mixed = all.filter(|((_, row), are_bits)| !are_bits || row.bits() < row.slots.len());
        mixed.collect::<Vec<_>>().into_par_iter().for_each(|((commitment, row), _)| {
            *commitment += generators.commit_evenly(row.values());
        });
        commitments
    }
}
