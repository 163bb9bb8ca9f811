//! How Dorian works, and why it is sound and zero-knowledge.
//!
//! Dorian is Spartan with one round of verifier randomness inside the witness, from "Efficient
//! Proofs of Possession for Legacy Signatures", section 3. This page builds up the variant used
//! here. `G` is the list of column generators, `H` the blinding generator and `eq` the multilinear
//! equality polynomial.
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
//! that the sum-checks will send, and `pad_ab = pad_a · pad_b`.
//!
//! # 2. The outer sum-check
//!
//! With `a = Az`, `b = Bz` and `c = Cz` extended multilinearly, the constraints hold if
//! `Σₓ eq(τ, x)·(a·b − c)(x) = 0` for a random `τ`. The `eq` factor of the current variable is left
//! out of each round's polynomial `t`, which is then quadratic, and must satisfy
//! `claim = (1 − τⱼ)·t(0) + τⱼ·t(1)`. That fixes its constant term, so the prover sends the other
//! two coefficients, each plus its pad, and the next claim is `t(r)`.
//!
//! The verifier never learns a claim. It keeps each as a public number minus a known linear
//! combination of the pads.
//!
//! At the end the prover sends `â = a + pad_a`, `b̂` and `ĉ`, and owes `claim = a·b − c`. Since
//! `a·b = â·b̂ − b̂·pad_a − â·pad_b + pad_ab`, that too is linear in the pads. Nothing proves
//! `pad_ab` directly. If it is off by `δ`, which is fixed before `τ`, then the sum-check has shown
//! `a·b − c + δ = 0` on every row; the layout always has an empty row, so `δ = 0`.
//!
//! # 3. The inner sum-check
//!
//! For a random `ρ`, `a + ρ·b + ρ²·c` is a linear functional of the witness. The debt from step 2
//! is added with weight `ρ³`.
//!
//! A constraint's index is its block, its instance and its place, so `eq(r, ·)` factors into a
//! weight `uᵢ` for each instance and one for each place. On a template's own variables, the
//! functional is thus one vector applied to `Σ uᵢ·zᵢ`, the *folded* instance, whose commitments the
//! verifier can form from the rows. The weight of a port passes to the root variables bound to it.
//! The cost is that of one template plus its ports, however many instances there are.
//!
//! A second sum-check, padded like the first, runs over the folded rows only. It leaves one
//! combination `y` of the committed rows and a public row `f`, with
//! `⟨f, y⟩ + ⟨weights, pads⟩ = public`.
//!
//! # 4. The opening
//!
//! For a random `λ`, `λ·C_y + C_pads` commits to `v = λ·y ‖ pads`, and the claim becomes
//! `⟨f ‖ λ·weights, v⟩ = λ·public`. Whatever a row commitment might hold on the pads' generators,
//! or the pad commitment on the columns, meets another power of `λ` and cannot help.
//!
//! The prover commits to a uniform mask `d`, sends `⟨f ‖ λ·weights, d⟩`, and after a challenge `c`
//! could reveal `d + c·v` and its blinding. It first halves that vector a few times, as in an
//! inner-product argument. Each halving costs a multi-scalar multiplication of the full width, so it
//! stops once the vector has at most 320 entries.
//!
//! # Soundness
//!
//! The commitments bind unless a discrete logarithm among the generators is known, which in the
//! 256-bit groups takes about `2^128` operations (`2^126` on Ristretto). Each challenge is a whole
//! field element, hashed from the group, the circuit's digest, the public inputs, the caller's
//! transcript and every earlier message. A false claim survives a challenge with probability at
//! most `d/p` for a polynomial of degree `d`: at most 3 in the rounds above, the number of
//! variables for `τ`, and the circuit's own degree for its challenges.
//!
//! # Zero knowledge
//!
//! | Element of the proof | Why it is independent of the witness |
//! |---|---|
//! | Each row commitment, and the pads' | its own fresh `β·H` |
//! | Two scalars a round; `â`, `b̂`, `ĉ` | each has its own pad, used once |
//! | The response's blinding | the mask's blinding |
//! | Cross terms, cross values and the tail | functions of `d + c·v`, which is uniform |
//! | The mask's commitment and value | fixed by all the above and the verifier's equations |
//!
//! A simulator therefore draws the first four lines uniformly and solves for the last, so the
//! interactive protocol is perfectly zero-knowledge against an honest verifier. The tests run it.
