//! Marks the phases of proving and verifying, for profiles and progress bars.

/// A `tracing` span that lasts until the result is dropped or exited.
#[cfg(feature = "tracing")]
#[doc(hidden)]
#[macro_export]
macro_rules! phase {
    ($name:literal) => {
        $crate::tracing::info_span!($name).entered()
    };
}

/// Nothing, without the feature `tracing`.
#[cfg(not(feature = "tracing"))]
#[doc(hidden)]
#[macro_export]
macro_rules! phase {
    ($name:literal) => {
        $crate::Untraced
    };
}

#[cfg(not(feature = "tracing"))]
#[doc(hidden)]
pub struct Untraced;

#[cfg(not(feature = "tracing"))]
impl Untraced {
    pub fn exit(self) {}
}
