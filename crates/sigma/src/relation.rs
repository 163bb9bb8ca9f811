//! Statements: equations that are linear in the secret scalars.

use std::collections::BTreeSet;

use heirloom_curves::{ConstantTimeGroup, Group, msm_vartime};
use merlin::Transcript;
use zeroize::Zeroizing;

use crate::{RelationError, SigmaTranscript};

/// The claim `image = Σ witness[index]·base`.
#[derive(Clone, Debug)]
pub struct Equation<G: Group> {
    indices: Vec<usize>,
    /// A base for each index, then the image.
    points: Vec<G::Affine>,
}

impl<G: Group> Equation<G> {
    /// The equation with these `(index, base)` terms.
    pub fn new(image: G::Point, terms: impl IntoIterator<Item = (usize, G::Point)>) -> Self {
        let (indices, mut points): (Vec<_>, Vec<_>) = terms.into_iter().unzip();
        points.push(image);
        Self { indices, points: G::normalize(&points) }
    }

    /// Each index with its base.
    pub(crate) fn terms(&self) -> impl Iterator<Item = (usize, G::Point)> {
        self.indices.iter().zip(&self.points).map(|(&index, &base)| (index, base.into()))
    }

    fn bases(&self) -> &[G::Affine] {
        &self.points[..self.indices.len()]
    }

    /// The scalar of each base, with room for the image's, so that no reallocation leaves a copy.
    fn select(&self, scalars: &[G::Scalar]) -> Zeroizing<Vec<G::Scalar>> {
        let mut selected = Zeroizing::new(Vec::with_capacity(self.points.len()));
        selected.extend(self.indices.iter().map(|&index| scalars[index]));
        selected
    }
}

/// Equations that one list of secret scalars satisfies together.
#[derive(Clone, Debug)]
pub struct Relation<G: Group> {
    equations: Vec<Equation<G>>,
    witness_len: usize,
}

impl<G: Group> Relation<G> {
    /// Joins equations. Every index up to the largest must have a base other than the identity.
    pub fn new(equations: impl IntoIterator<Item = Equation<G>>) -> Result<Self, RelationError> {
        let equations = Vec::from_iter(equations);
        let terms =
            equations.iter().flat_map(|equation| equation.indices.iter().zip(&equation.points));
        let last = *terms.clone().map(|(index, _)| index).max().ok_or(RelationError::Empty)?;
        let effective = terms.filter(|&(_, &base)| G::Point::from(base) != G::identity());
        let used: BTreeSet<usize> = effective.map(|(&index, _)| index).collect();
        match (0..=last).find(|index| !used.contains(index)) {
            Some(index) => Err(RelationError::Unconstrained(index)),
            None => Ok(Self { equations, witness_len: last + 1 }),
        }
    }

    /// The number of scalars in a witness, and so in a response.
    pub fn witness_len(&self) -> usize {
        self.witness_len
    }

    /// The number of equations, and so of points in a commitment.
    pub fn commitment_len(&self) -> usize {
        self.equations.len()
    }

    pub(crate) fn equations(&self) -> &[Equation<G>] {
        &self.equations
    }

    /// Absorbs the group, the shape and every point, so that later challenges cover them.
    pub fn absorb(&self, transcript: &mut Transcript) {
        transcript.append_message(b"protocol", b"heirloom linear relation v1");
        transcript.append_message(b"group", G::NAME.as_bytes());
        transcript.append_u64(b"equations", self.equations.len() as u64);
        for equation in &self.equations {
            let indices = equation.indices.iter().flat_map(|&index| (index as u64).to_le_bytes());
            transcript.append_message(b"indices", &Vec::from_iter(indices));
            transcript.append_affine::<G>(b"bases and image", &equation.points);
        }
    }

    /// `φ(scalars) − challenge·images`, for [`Self::witness_len`] scalars.
    pub(crate) fn residues_vartime(
        &self,
        scalars: &[G::Scalar],
        challenge: G::Scalar,
    ) -> Vec<G::Point> {
        let residue = |equation: &Equation<G>| {
            let mut scalars = equation.select(scalars);
            scalars.push(-challenge);
            msm_vartime::<G>(&equation.points, &scalars)
        };
        self.equations.iter().map(residue).collect()
    }
}

impl<G: ConstantTimeGroup> Relation<G> {
    /// Whether `witness` satisfies every equation.
    pub fn holds(&self, witness: &[G::Scalar]) -> bool {
        let images = self.equations.iter().map(|equation| equation.points[equation.indices.len()]);
        witness.len() == self.witness_len && images.map(G::Point::from).eq(self.map(witness))
    }

    /// `φ(scalars)`, for [`Self::witness_len`] scalars.
    pub(crate) fn map(&self, scalars: &[G::Scalar]) -> Vec<G::Point> {
        let sum = |equation: &Equation<G>| {
            let bases = Vec::from_iter(equation.bases().iter().map(|&base| G::Point::from(base)));
            match (&bases[..], &equation.select(scalars)[..]) {
                ([base], [scalar]) if *base == G::generator() => G::mul_generator_secret(scalar),
                (bases, scalars) => G::msm_secret(bases, scalars),
            }
        };
        self.equations.iter().map(sum).collect()
    }
}
