//! Two-round interactive R1CS.
