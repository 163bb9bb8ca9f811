//! How the ring signatures work, and why they are secure. This module has no code.
//!
//! The arguments are informal, model the hashes as random oracles, and have not been audited.
//! Section and figure numbers are those of "Efficient Proofs of Possession for Legacy Signatures".
//!
//! # What is signed
//!
//! The member's key signs `label ‖ ring digest ‖ commitment key ‖ salt ‖ SHA-512(message)`. The
//! digest covers the group and every key in sorted order, the commitment key (P-256 only) says
//! whether there is an opener, and the salt is fresh. The verifier rebuilds these bytes, so a
//! signature that a member made for anything else is no witness.
//!
//! One transcript starts from the same bytes. Each proof adds its statement and first message before
//! its challenge, and its response afterwards, so no part can move to another signature.
//!
//! # A signature under a committed key
//!
//! An ECDSA signature `(r, s)` on the digest `h` has the nonce point `R = u·(pk + (h/r)·G)`, where
//! `u = r/s` and `r = x(R) mod n`. The prover publishes `R` and `(C₀, C₁) = (o·G, o·K + pk)`, and
//! proves knowledge of `u` and `t = −o·u` with
//!
//! ```text
//! O = u·C₀ + t·G            R = u·(C₁ + (h/r)·G) + t·K.
//! ```
//!
//! These are the last two equations of Figure 5, with the generator as `L`. They imply its first
//! two. If `u` were zero, the first would give `t = 0` and the second `R = O`, which the verifier
//! refuses along with `r = 0`. So `o = −t/u` exists, `C₀ = o·G`, and the one key that the commitment
//! holds, `pk = C₁ − o·K`, has the valid signature `(r, r/u)`. None of this assumes anything about
//! `K`.
//!
//! Fischlin's transform cannot take these two equations. For the key `−(h/r)·G` they are false but
//! have many responses to one commitment, among which a forger could search. So it takes Figure 5's
//! first two, `C₀ = o·G` and `C₁ + (h/r)·G = o·K + z·R`, which fix `o` and `z = 1/u` and yield them
//! without rewinding. The short proof goes before it, to show that `z` is not zero.
//!
//! # One out of many
//!
//! The claim is `image = w·base + P[ℓ]` for a secret position `ℓ` with bits `b₀ … bₙ₋₁`. The list
//! `P` is filled up to `2ⁿ` slots with its last entry, so a padding slot can only sign as that
//! member. `Com` is a Pedersen vector commitment on generators hashed to the curve.
//!
//! 1. The prover draws masks `a` and `ρ`, and sends `B = Com(b ‖ a·(1 − 2b))`, `A = Com(a ‖ −a²)`
//!    and `Gₖ = ρₖ·base − Qₖ` for `k < n`.
//! 2. Given the challenge `x`, it sends `f = b·x + a`, the blinding of `x·B + A`, and
//!    `z = w·xⁿ − Σ ρₖ·xᵏ`.
//! 3. The verifier checks `x·B + A = Com(f ‖ f·(x − f))` and
//!    `xⁿ·image − Σ pᵢ(x)·P[i] − Σ xᵏ·Gₖ = z·base`.
//!
//! Here `pᵢ(x)` multiplies `fⱼ` for the set bits of `i` and `x − fⱼ` for the others. Only `pₗ` has
//! degree `n`, so `Σ pᵢ(x)·P[i] = xⁿ·P[ℓ] + Σ xᵏ·Qₖ`, which defines `Qₖ`. A further equation
//! `image′ = w·base′` has its own `Gₖ = ρₖ·base′` and is checked with the same `z`. The proof carries
//! `x` in place of `A` and each `G₀`, which the checks determine.
//!
//! **Soundness.** Two answers open `A` and `B`, and as `Com` is binding, every answer has
//! `f = b·x + a`. Then `f·(x − f)` is linear in `x` at three points, so its leading coefficient
//! `b·(1 − b)` is zero and each `b` is a bit. From `n + 1` answers, the combination that cancels all
//! lower powers of `x` gives `w`. It is the same combination of the same `z` in every equation.
//!
//! **Zero knowledge** is perfect. `B`, `f`, the blinding, `z` and the first equation's `G₁ … Gₙ₋₁`
//! are uniform and independent, and fix `A` and `G₀`. With two equations it is computational:
//! each pair of `Gₖ` is an ElGamal encryption of `−Qₖ`. A ring of one still uses one bit, as
//! otherwise `z` would be `w`.
//!
//! # The two ring signatures
//!
//! **P-256** (Figure 12) adds to the committed-key proof the claim `C₁ = o·K + pk[ℓ]` and `C₀ = o·G`.
//! `C₀` fixes `o`, so both proofs speak of one key, and a forger yields an ECDSA forgery under a
//! member's key or a relation among the generators. `R` is a uniform point whoever signs, and the
//! rest hides the key under the decisional Diffie-Hellman assumption, so not from a quantum computer.
//!
//! **Ed25519** hashes the key into its challenge, so no equation is linear in a hidden key. Instead
//! every member gets its own `cᵢ = SHA-512(R ‖ Aᵢ ‖ bytes)`, and the claim is `R = s·G − cₗ·Aₗ`.
//! Extraction gives `(R, s)`, a signature by member `ℓ`. Every point is checked to be in the
//! prime-order subgroup. With a uniform `R`, nothing in the signature depends on `ℓ`.
//!
//! **Nonces.** Both publish `R`. Someone who has every private key still needs the logarithm of `R`
//! to compute the ordinary signature, and the proofs give nothing to test it against. But if `R` is
//! derived from the key and the bytes alone, they can sign again with each key and compare.
//!
//! # Openers
//!
//! With `K = x·G`, the holder of `x` reads the key as `C₁ − x·C₀`. The soundness arguments above hold
//! for any `K`, and `Com` does not use it, so an opener cannot forge or frame.
//!
//! Membership must be proved on both halves. Given only `C₁ = o′·K + pk[ℓ]`, a member could take
//! `R = k·G + j·K`. That is a valid nonce under `pk + (j/u)·K`, which the commitment would hold, and
//! `o′ = o + j/u` would pass: the opener would find a key outside the ring.
//!
//! An opener must decrypt only the commitment of a signature that verifies. Otherwise anyone could
//! have a blinded copy of another signature's commitment opened.
//!
//! # Timing
//!
//! The position, the key, `s`, `o` and all masks are secret: `a` with the public `f` gives the bits
//! of `ℓ`. So the `Qₖ` cannot use variable-time sums, and splitting their scalars into random shares
//! would not help against an observer who sees both sums. Computed as written, they are `n` sums of
//! `N = 2ⁿ` terms. But along one bit
//!
//! ```text
//! (x − f)·P₀ + f·P₁ = x·P_b + a·(P₁ − P₀),
//! ```
//!
//! and along all of them `Σ pᵢ(x)·P[i] = Σ x^(n − |S|) · a^S · D_S`, over the subsets `S` of the bits.
//! `a^S` is the product of the masks in `S`, and `D_S` takes differences along `S` and selects by `b`
//! along the other bits. One pass for each bit gives every `D_S`, for `n·N/2` complete subtractions
//! and masked selections in a fixed order. Each `D_S` enters exactly one `Qₖ`, so all the sums
//! together have `N` terms, and constant-time windows with shared doublings are affordable.
//!
//! The formulas are complete because the ring may be hostile: related keys could make a `D_S` vanish
//! for some positions only. The signer finds its key by comparing it with every member under a mask,
//! and checks its own signature by constant-time arithmetic. Variable-time code sees only the ring
//! and values that the verifier can compute.
