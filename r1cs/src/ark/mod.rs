//! The bridge to arkworks' constraint systems, in both directions.

mod export;
mod import;
#[cfg(test)]
mod tests;

pub use export::Exported;
