//! Log-derivative lookups, range checks and their planner.
