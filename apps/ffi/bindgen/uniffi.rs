//! Writes the Kotlin or the Swift for a built library.

fn main() {
    uniffi::uniffi_bindgen_main();
}
