//! How Dorian works, and why it is sound and zero-knowledge.
//!
//! Dorian is Spartan with one round of verifier randomness inside the witness, from "Efficient
//! Proofs of Possession for Legacy Signatures", section 3. This page builds up the variant used
//! here. `G` is the list of column generators, `H` the blinding generator, `U` that of a
//! value, and `eq` the multilinear equality polynomial.
//!
//! # 1. Commit
//!
//! The witness is cut into rows of `width` values, and each row `z` is sent as `⟨z, G⟩ + β·H` with
//! a fresh `β` (Hyrax). Every row belongs to one round and to one instance of one block. Round
//! zero's rows are sent, the circuit's challenges drawn, and round one's rows sent. A later round
//! cannot alter an earlier one because it has no row in common with it; this layout replaces the
//! paper's selector polynomials and its second opening.
//!
//! The prover also commits, on generators of their own, to uniform *pads*: one for each scalar
//! that the sum-checks will send. Five products of pads follow the sides'.
//!
//! # 2. The outer sum-check
//!
//! A row says `a·b + Σ 2^i·x·y·z = c`, where `a`, `b` and `c` are the rows of `A`, `B` and `C` applied
//! to the witness. The sum is empty unless the row has [gates](heirloom_r1cs::Operation). It then runs
//! over two gates and 32 positions `i`, and `x`, `y` and `z` are linear in the committed bits at
//! each. So the results of a hash's bitwise operations are never committed.
//!
//! Six variables number the position and the gate. Variable `k` of a position has the ratio
//! `ω = 2^(2^k)` and the gate `ω = 1`. With the constants `τ = ω / (1 + ω)` for them, `eq` weighs
//! position `i` as `2^i / K`, where `K = Π (1 + ω) = 2·(2^32 − 1)`. The other variables number the
//! rows, and their `τ` is random. With all six *sides* extended multilinearly, every row holds if
//!
//! ```text
//! Σ eq(τ, ·)·(a·b − c + K·x·y·z) = 0.
//! ```
//!
//! The `eq` factor of the current variable is left out of each round's polynomial `t`, which is
//! then cubic, and must satisfy `claim = (1 − τⱼ)·t(0) + τⱼ·t(1)`. That fixes its constant term, so
//! the prover sends the other three coefficients, each plus its pad, and the next claim is `t(r)`.
//!
//! The verifier never learns a claim. It keeps each as a public number minus a known linear
//! combination of the pads.
//!
//! At the end the prover sends `â = a + pad_a`, and so for each side, and owes
//! `claim = a·b − c + K·x·y·z`. Multiplied out, that is linear in the pads and in their products `ab`,
//! `yz`, `xz`, `xy` and `xyz`. Nothing proves those products directly. If they are wrong, the
//! sum-check has shown that every row holds once `δ₀ + K·(δ₁·x + δ₂·y + δ₃·z)` is added, for some `δ`
//! that were fixed before `τ`. The layout has four rows of its own with `a = b = c = 0`, whose
//! `(x, y, z)` are `(0, 0, 0)`, `(1, 0, 0)`, `(0, 1, 0)` and `(0, 0, 1)`. They force each `δ` to zero.
//!
//! # 3. The inner sum-check
//!
//! For a random `ρ`, `a + ρ·b + ρ²·c + ρ³·x + ρ⁴·y + ρ⁵·z` is a linear functional of the witness: a
//! rotation only chooses which bit a position reads. The debt from step 2 is added with weight `ρ⁶`.
//!
//! A constraint's index is its block, its instance and its place, so `eq(r, ·)` factors into a
//! weight `uᵢ` for each instance and one for each place. On a template's own variables, the
//! functional is thus one vector applied to `Σ uᵢ·zᵢ`, the *folded* instance, whose commitments the
//! verifier can form from the rows. The weight of a port passes to the root variables bound to it.
//! The cost is that of one template plus its ports, however many instances there are.
//!
//! A second sum-check, quadratic and padded like the first, runs over the folded rows only. It leaves one
//! combination `y` of the committed rows and a public row `f`, with
//! `⟨f, y⟩ + ⟨weights, pads⟩ = public`.
//!
//! # 4. The opening
//!
//! For a random `λ`, `λ·C_y + C_pads` commits to `v = λ·y ‖ pads`, and the claim becomes
//! `⟨f ‖ λ·weights, v⟩ = λ·public`. Whatever a row commitment might hold on the pads' generators,
//! or the pad commitment on the columns, meets another power of `λ` and cannot help.
//!
//! Call that `⟨f, v⟩ = t`. For a random `ξ`, adding `ξ·t·U` to the commitment gives
//! `⟨v, G⟩ + ξ·⟨f, v⟩·U + β·H` only if it is true: any multiple of `U` in a commitment came before `ξ`.
//! The prover commits in the same form to a mask `d`, and after a challenge `c` has `d + c·v`. It
//! halves that vector a few times, as in an inner-product argument: it sends the two cross terms,
//! with their values on `U` and each with its own blinding, and goes on with `low + x·high`. Each
//! halving costs a multi-scalar multiplication of the full width, so it stops at a *tail* of at most
//! `176 + width/16` entries, and sends that with the blinding that has gathered.
//!
//! The first entries of the vector reach the tail with the factor one. So `d` is uniform on just as
//! many entries as the tail has and zero on the rest, and costs little to commit to.
//!
//! # Soundness
//!
//! The commitments bind unless a discrete logarithm among the generators is known, which in the
//! 256-bit groups takes about `2^128` operations (`2^126` on Ristretto). Each challenge is a whole
//! field element, hashed from the group, the circuit's digest, the public inputs, the caller's
//! transcript and every earlier message. A false claim survives a challenge with probability at
//! most `d/p` for a polynomial of degree `d`: at most 6 in the steps above, the number of
//! variables for `τ`, and the circuit's own degree for its challenges.
//!
//! # Zero knowledge
//!
//! | Element of the proof | Why it is independent of the witness |
//! |---|---|
//! | Each row commitment, and the pads' | its own fresh `β·H` |
//! | Three scalars an outer round, and two an inner one | each has its own pad, used once |
//! | The six sides | each has its own pad; the products of pads mask nothing |
//! | Each cross term | its own fresh `β·H` |
//! | The tail | the mask `d` |
//! | The tail's blinding | the mask's blinding |
//! | The mask's commitment | fixed by all the above and the verifier's one equation |
//!
//! A simulator therefore draws every other element uniformly and solves for the last, so the
//! interactive protocol is perfectly zero-knowledge against an honest verifier. The tests run it.
