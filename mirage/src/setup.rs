//! The trusted set-up.

use ark_bls12_381::{g1, g2};
use ark_ec::CurveGroup;
use ark_ec::short_weierstrass::Affine;
use ark_ff::{Field, UniformRand, Zero};
use heirloom_r1cs::{Circuit, invert_all};
use rand_core::OsRng;
use tracing::info_span;
use zeroize::Zeroizing;

use crate::domain::{Domain, scale};
use crate::fixed_base::FixedBase;
use crate::group::{Curve, times};
use crate::keys::Description;
use crate::qap::Qap;
use crate::{Fr, ProvingKey, Secrets, SetupError, Variant, VerifyingKey};

/// `τ, α, β, γ, δ, η`. Whoever knows them can prove anything.
pub(crate) type Trapdoor = Zeroizing<[Fr; 6]>;

/// Independent non-zero scalars, with `τ` outside the domain.
pub(crate) fn draw_trapdoor(domain: &Domain) -> Trapdoor {
    let usable = |x: &Fr| !x.is_zero() && !domain.vanishing(*x).is_zero();
    Zeroizing::new([(); 6].map(|()| {
        loop {
            let candidate = Fr::rand(&mut OsRng);
            if usable(&candidate) {
                break candidate;
            }
        }
    }))
}

impl ProvingKey {
    /// Runs the set-up with secrets from the operating system, and wipes them. Verifiers must trust
    /// that nobody kept or watched them.
    ///
    /// `progress(done, total)` is called on this thread, first with no work done and last with all.
    pub fn generate(
        circuit: &Circuit<Fr>,
        scheme: Variant,
        progress: impl FnMut(usize, usize),
    ) -> Result<Self, SetupError> {
        if scheme == Variant::Groth16 && circuit.challenges() > 0 {
            return Err(SetupError::Challenges);
        }
        if circuit.has_gates() {
            return Err(SetupError::Gates);
        }
        let domain = Qap::new(circuit).domain().ok_or(SetupError::TooLarge)?;
        Ok(Self::from_trapdoor_vartime(circuit, scheme, domain, &draw_trapdoor(&domain), progress))
    }

    pub(crate) fn from_trapdoor_vartime(
        circuit: &Circuit<Fr>,
        scheme: Variant,
        domain: Domain,
        trapdoor: &Trapdoor,
        mut progress: impl FnMut(usize, usize),
    ) -> Self {
        let [tau, alpha, beta, gamma, delta, eta] = &**trapdoor;
        let eta = (scheme == Variant::Mirage).then_some(eta);
        let qap = Qap::new(circuit);
        let in_g1 = 3 * qap.columns() + domain.size() - 1;
        let (mut done, total) = (0, in_g1 + qap.columns());
        let mut advance = |more| {
            done += more;
            progress(done, total);
        };
        advance(0);

        // Each column's K = β·u + α·v + w, divided by the trapdoor of whoever supplies its value.
        let span = info_span!("reduction").entered();
        let [u, v, mut k] = qap.columns_at(&domain.lagrange(*tau));
        let mut inverses = Zeroizing::new([*gamma, *eta.unwrap_or(delta), *delta]);
        invert_all(&mut *inverses);
        let ends = [qap.instance_len(), qap.instance_len() + qap.round_zero_len()];
        for (column, k) in k.iter_mut().enumerate() {
            let supplier = ends.partition_point(|&end| end <= column);
            *k = (*k + u[column] * beta + v[column] * alpha) * inverses[supplier];
        }
        let mut h = Secrets::new(vec![Fr::ONE; domain.size() - 1]);
        scale(&mut h, domain.vanishing(*tau) * inverses[2], *tau);
        drop(span);

        let _span = info_span!("multiples").entered();
        let (table_g1, table_g2) = rayon::join(
            || FixedBase::<g1::Config>::new(in_g1),
            || FixedBase::<g2::Config>::new(qap.columns()),
        );
        let (instance, private) = k.split_at(qap.instance_len());
        let vk = ark_groth16::VerifyingKey {
            alpha_g1: hide(alpha),
            beta_g2: hide(beta),
            gamma_g2: hide(gamma),
            delta_g2: hide(delta),
            gamma_abc_g1: table_g1.multiples_vartime(instance, &mut advance),
        };
        let verifying = VerifyingKey::new(Description {
            circuit: circuit.digest(),
            public_inputs: circuit.public_inputs(),
            challenges: circuit.challenges(),
            groth16: vk.clone(),
            eta: eta.map(hide),
        });
        let groth16 = ark_groth16::ProvingKey {
            vk,
            beta_g1: hide(beta),
            delta_g1: hide(delta),
            a_query: table_g1.multiples_vartime(&u, &mut advance),
            b_g1_query: table_g1.multiples_vartime(&v, &mut advance),
            b_g2_query: table_g2.multiples_vartime(&v, &mut advance),
            h_query: table_g1.multiples_vartime(&h, &mut advance),
            l_query: table_g1.multiples_vartime(private, &mut advance),
        };
        Self { verifying, groth16, eta: eta.map(hide), domain, is_exposed: false.into() }
    }
}

/// The generator times `scalar`.
pub(crate) fn hide<C: Curve>(scalar: &Fr) -> Affine<C> {
    times(&C::GENERATOR, scalar).into_affine()
}
