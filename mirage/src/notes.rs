//! How Mirage works, and why it is sound and reveals nothing.
//!
//! The protocol is that of Kosba, Papadopoulos, Papamanthou and Song (2020), with the commitment
//! blinded. The arguments below are sketches in the algebraic group and random oracle models. They
//! have had no independent audit.
//!
//! # From rows to polynomials
//!
//! Give each row a point of a domain of size `n`, on which `t` vanishes. Column `i` of the three
//! matrices interpolates to `u_i`, `v_i` and `w_i`. For an assignment `z`, write `u = Σ z_i·u_i`, and
//! `v` and `w` alike. Every row holds exactly when `u·v − w = h·t` for some polynomial `h`.
//!
//! The set-up draws `τ, α, β, γ, δ, η` and sets `K_i = β·u_i(τ) + α·v_i(τ) + w_i(τ)`. It publishes
//! each `K_i` in `G1`, divided by a trapdoor that depends on who supplies `z_i`, and when:
//!
//! | Columns | Published | Summed into | Paired with |
//! |---|---|---|---|
//! | one, public inputs, challenges, binding | `K_i/γ` | `I`, by the verifier | `γ` |
//! | round zero | `K_i/η` | `D`, before the challenges | `η` |
//! | round one | `K_i/δ` | `C`, after them | `δ` |
//!
//! It also publishes `α, β, δ, η, u_i(τ), v_i(τ)` and `τ^j·t(τ)/δ` in `G1`, and `β, γ, δ, η, v_i(τ)`
//! in `G2`. Plain Groth16 has no `η` and no `D`: round zero is treated as round one is.
//!
//! # The protocol
//!
//! 1. The prover draws `ρ` and sends `D = Σ z_i·K_i/η + ρ·δ`, over round zero.
//! 2. The challenges and the *binding* are hashed from the caller's transcript, the verifying key,
//!    the circuit's digest, the public inputs and `D`.
//! 3. The prover solves round one, draws `r` and `s`, and sends
//!    - `A = α + u(τ) + r·δ`,
//!    - `B = β + v(τ) + s·δ`,
//!    - `C = (Σ z_i·K_i + h(τ)·t(τ))/δ + s·A + r·(β + v(τ)) − ρ·η`, summing over round one.
//! 4. The verifier checks that all four are in their subgroups, and with pairings that
//!    `A·B = α·β + I·γ + C·δ + D·η`.
//!
//! # Soundness
//!
//! An algebraic prover writes each element as a combination of the published ones. Unless it has
//! solved a discrete logarithm problem, which the powers of `τ` make easier (`docs/arguments/protocols.md`), the
//! equation then holds as an identity of Laurent
//! polynomials in the six trapdoors, and coefficients can be compared.
//!
//! - The term `α·β` makes `A` contain `α` and `B` contain `β`; scale both coefficients to one. There
//!   is no `β²` on the right, so `A` has no `β`.
//! - If `A` had a part divided by `γ`, `δ` or `η`, the left side would hold that part times `β`,
//!   still divided. On the right, whatever stays divided is multiplied by `δ` or `η`, and none of it
//!   matches, so that part is zero. A `γ` in `B` would leave an `α·γ` that nothing matches either.
//! - The left side now has no denominator. A part of `C` over `η` or `γ` would put `δ/η` or `δ/γ` on
//!   the right, and a part of `D` over `δ` or `γ` would put `η/δ` or `η/γ` there. Each of these
//!   monomials has no other source, so those parts are zero. **Hence `C` cannot amend round zero,
//!   `D` cannot hold round one or `h`, and neither can shift the instance.** With `η = δ` the first
//!   two would be possible, and with either equal to `γ` the third; such keys are refused.
//! - What is free of `γ`, `δ` and `η` is `(α + a(τ))·(β + b(τ)) = α·β + Σ z_i·K_i + h(τ)·t(τ)`, where
//!   `z` is the verifier's instance, then `D`'s coefficients of `K_i/η`, then `C`'s of `K_i/δ`.
//!   Comparing `β`, `α` and the rest gives `a = u`, `b = v` and `u·v − w = h·t`: `z` satisfies every
//!   row. Anything else in `C` or `D`, such as the blinding, is multiplied by `δ` or `η` and plays no
//!   part.
//!
//! Round zero of `z` is read from the combination that the prover gave when it first hashed `D`, so
//! it was fixed before the challenges existed. A prover that hashes `q` times thus has `q` tries at
//! the interactive circuit. There is exactly one commitment, and its pairing partner is used for
//! nothing else, so it needs no proof of knowledge of its own.
//!
//! # Binding
//!
//! A circuit may draw no challenge, or ignore a public input. So one more instance column, the
//! binding, holds a hash of everything in step 2, and each instance column has a row of its own in
//! which only its `u_i` is non-zero. The `K_i` of the instance are then independent of each other
//! and of all private ones: changing the transcript, the key, an input or `D` moves `I` in a
//! direction that no published element cancels.
//!
//! `A`, `B` and `C` stay malleable: `(A/x, x·B, C)` proves the same statement under the same
//! transcript. Groth16 is known to be weakly simulation-extractable; Mirage is not known to be, and
//! we do not claim it.
//!
//! # Zero knowledge
//!
//! `r`, `s` and `ρ` are fresh, and `δ` is not zero, so `A`, `B` and `D` are uniform and independent,
//! whatever the witness. The challenges are a function of `D` and of public data, and the equation
//! leaves one value for `C`. A simulator with the trapdoor draws `A`, `B` and `D`, hashes as the
//! verifier does, and sets `C = (A·B − α·β − I·γ − D·η)/δ`. Its output has the prover's distribution,
//! without programming the hash.
//!
//! # Dishonest keys
//!
//! Whoever knows the trapdoor can run that simulator, and so **can forge**.
//!
//! Against the prover, the argument above needs only that `δ` generates each subgroup, which is
//! checked on loading, and that the proof passes the verifier, which the prover checks before it
//! lets a proof out. So that passing does not depend on `r`, it also checks that `β + v(τ)` is in
//! `G1` before multiplying by it.
//!
//! A point outside the subgroup or a wrong one in the key's long lists can still make proving *fail*
//! for some witnesses and not for others: spoiling the point of one bit does so exactly when that
//! bit is set. **The author of a key who sees whether proving succeeded can learn one fact of its
//! choice about the witness for each attempt.** The fact may also depend on the challenge, so a
//! prover who retried in silence would give a new one away with each proof. A loaded key therefore
//! refuses everything after its first bad proof. A prover should use keys from a party that it
//! trusts, and never load one that has failed.
//!
//! # Batches
//!
//! Each equation is raised to its own 128-bit weight, drawn after all proofs are fixed, and the
//! results are multiplied. All points have prime order, so if one equation is false, at most one
//! value of its weight makes the product one. The pairings with `β`, `γ`, `δ` and `η` merge into
//! four for each key, and each proof keeps only its `e(A, B)`.
