//! Why the lookup argument is sound, and what it costs.
//!
//! "The paper" is *Efficient Proofs of Possession for Legacy Signatures*; the argument is that of
//! Haböck, *Multivariate lookups based on logarithmic derivatives*.
//!
//! # Values
//!
//! The queries `x` all lie in the table `T` exactly when there are counts `c_t` with
//!
//! ```text
//! Σ_x 1 / (X − x)  =  Σ_t c_t / (X − t)
//! ```
//!
//! as rational functions. The fractions `1 / (X − a)` are linearly independent, so a query outside
//! the table leaves a pole that nothing on the right can match: its coefficient is the number of
//! such queries, which is not zero in a field larger than the circuit. The counts need no range
//! check.
//!
//! The prover commits to the queries and the counts in round zero. The verifier then draws `α`,
//! and round one checks the identity there:
//!
//! | Constraint | Row | How many |
//! |---|---|---|
//! | `inverse` | `inverse · (α − x) = 1` | one a query |
//! | `quotient` | `quotient · (α − t) = c_t` | one an entry |
//! | `sum` | `Σ inverse = Σ quotient` | one a table |
//!
//! A template adds up its own inverses in one more row, `partial sum`, for each table and instance.
//! The order of the rounds is what makes this a proof: a single count or query chosen after `α`
//! could balance the sum. The builder's types leave no way to do so.
//!
//! # Tuples
//!
//! A pair takes a second challenge and a product of denominators, `1 / ((α − x₀)(β − x₁))`. These
//! fractions too are independent for distinct pairs, being products of independent functions of
//! separate variables. The query divides twice:
//!
//! ```text
//! partial · (α − x₀) = 1        inverse · (β − x₁) = partial
//! ```
//!
//! The usual `1 / (α − x₀ − β·x₁)` takes two rows as well, but puts the full-width `β·x₁` in `B`.
//! Here `B` holds only the challenges and the tuple, which keeps Mirage's sum in G2 short. An
//! entry still takes one row, since its denominator is linear in `αβ`, `α`, `β` and 1.
//!
//! A longer tuple first folds all but its head into `tail(x) = x₁ + γ·x₂ + γ²·x₃ + …`, one `fold`
//! row for each column after the second, and is then treated as the pair `(x₀, tail(x))`.
//!
//! # Several tables
//!
//! The tables share the challenges, but each has its own counts and its own `sum`. An entry of one
//! table therefore never appears in the equation of another.
//!
//! # Soundness error
//!
//! Take a table of `N` entries and `k` columns, with `A` queries of which one is outside it. That
//! query's tail meets an entry's for at most `N·k` values of `γ`. Otherwise the two sides differ as
//! functions of `α` and `β`, and their difference has a numerator of degree below `2(A + N)`. An
//! entry's denominator vanishes, which would free its quotient, with probability at most `2N / p`.
//! In all the error is below `(2A + (k + 4)·N) / p`: under `2^-220` for a circuit of `2^24` rows
//! and tuples of up to 64 columns in a 255-bit field. The argument is not meant for small fields.
//!
//! # Range checks
//!
//! A value is cut into pieces, each proved by a lookup or as a bit. The lowest piece is not a
//! variable but the value less the other pieces, so `n` pieces take `n` rows. A value cut into
//! bits alone spends one linear row more, which keeps both factors of every row small.
//!
//! Wide pieces mean few rows for each value and a large table. [`plan_range_checks`] finds the best
//! trade for the whole circuit: it counts every template instance, takes the tables that other
//! gadgets opened as paid for, and prices rows and values by the back end's [`Costs`]. On Dorian
//! the inverse of one lookup costs as much as about a hundred bits, so the answer there is bits.
//!
//! [`plan_range_checks`]: crate::plan_range_checks
//! [`Costs`]: crate::Costs
