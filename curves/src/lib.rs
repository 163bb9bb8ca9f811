//! Fields, prime-order groups and multi-scalar multiplication.
