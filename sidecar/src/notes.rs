//! The protocol, why it is a proof of knowledge, and why it reveals nothing.
//!
//! It is Figure 4 of *Efficient Proofs of Possession for Legacy Signatures*, and a counterpart for
//! Ed25519. `G` generates a group of prime order `n`, and `K` is hashed to that group.
//!
//! # One linear equation
//!
//! A signature's equation multiplies a point that is not known when the circuit is built, which is
//! most of a circuit's cost. A sigma protocol proves such equations cheaply, but only over public
//! points, and the nonce point `R` identifies the signature. So the prover draws `v` and publishes
//! `C = R + v·K`. Substituting `C − v·K` for `R` leaves public points and three secret scalars:
//!
//! | | Signature | Equation | Scalars `e` |
//! |---|---|---|---|
//! | ECDSA, key `Q` | `s·R = h·G + r·Q` | `Q = e₁·C − e₂·K − e₃·G` | `s/r`, `v·s/r`, `h/r` |
//! | Ed25519, key `A` | `R = s·G − h·A` | `C = e₁·G − e₂·A + e₃·K` | `s`, `h`, `v` |
//!
//! Write either as `Y = φ(e)`. Anyone can solve it for some `C`. It becomes a signature once the
//! circuit shows that the same `e` has the form in the last column.
//!
//! # The messages
//!
//! 1. The prover draws nonces `f` and a salt. It computes `U = φ(f)` and the commitment
//!    `Poseidon(e, f, salt)`.
//! 2. The transcript absorbs the commitment, the equation with all its points, and `U`. It yields
//!    the challenge `c`.
//! 3. The response is `s = f + c·e`, which the transcript absorbs too.
//! 4. The SNARK runs on that transcript, so its own challenges cover all of the above. Its public
//!    inputs are `C`, the commitment, `c`, `s` and, for Ed25519, the key.
//!
//! The sidecar is `C`, the commitment, `c` and `s`. The verifier recomputes `U = φ(s) − c·Y` and
//! from it `c`. It refuses a key or a `C` that is the identity or outside the subgroup.
//!
//! The paper commits to `e` and `f` separately. Both precede the challenge and both are opened in
//! the circuit, so one commitment binds as much as two.
//!
//! # The circuit
//!
//! ```text
//! commitment = Poseidon(e, f, salt)      s ≡ f + c·e      v < n      R = C − v·K ≠ O
//!
//! ECDSA      e₂ ≡ e₁·v      e₃·x(R) ≡ H(m)      e₁ ≢ 0      x(R) ≢ 0
//! Ed25519    e₃ = v         e₂ ≡ SHA-512(R ‖ A ‖ m)
//! ```
//!
//! Congruences are modulo `n`, and `x(R)` and the encoding of `R` are canonical. The scalars are
//! not proved reduced: the commitment binds the integers, and only their residues are used.
//!
//! # Extraction
//!
//! Rewind a prover to two accepted runs that share `C`, `U` and the commitment, with `c ≠ c′`, and
//! extract a witness from each SNARK. Both open the commitment, so they hold the same `e` and `f`
//! unless they give a Poseidon collision. The circuit then says `s − s′ = (c − c′)·e`, and the
//! verifier's check says `φ(s − s′) = (c − c′)·Y`. So `φ(e) = Y` for the circuit's own `e`.
//!
//! - **ECDSA.** `e₂ = e₁·v` turns the equation into `Q = e₁·R − e₃·G`. With `r = x(R) mod n`, which
//!   is not zero, multiplying by `r` gives `(e₁·r)·R = H(m)·G + r·Q`. The signature is `(r, e₁·r)`,
//!   and its second half is not zero either.
//! - **Ed25519.** `e₃ = v` turns it into `R = e₁·G − e₂·A`, where `e₂` is the hash. The signature
//!   is `(R, e₁ mod n)`. `R` is in the subgroup because `C` and `K` are.
//!
//! The argument rewinds, and models the transcript as a random oracle. It makes no claim of
//! straight-line extraction.
//!
//! # Simulation
//!
//! Without a signature, draw `C`, `c`, `s` and the commitment uniformly, set `U = φ(s) − c·Y`,
//! program the transcript to yield `c`, and run the SNARK's simulator.
//!
//! In a real proof `v` makes `C` uniform, `f` makes `s` uniform, and `U` follows from the rest. That
//! much is perfect. The commitment is hidden only computationally: it is a Poseidon output under a
//! uniform salt that nothing else depends on. Every mask is drawn afresh, so two proofs of one
//! signature share nothing.
