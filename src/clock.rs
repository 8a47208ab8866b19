//! Time as it passes. WebAssembly has no clock of its own, so there the page lends one.

#[cfg(not(target_family = "wasm"))]
pub use std::time::Instant;

#[cfg(target_family = "wasm")]
pub use lent::Instant;

#[cfg(target_family = "wasm")]
#[allow(unsafe_code, reason = "it imports a function")]
mod lent {
    use std::time::Duration;

    #[link(wasm_import_module = "page")]
    unsafe extern "C" {
        safe fn milliseconds() -> f64;
    }

    #[derive(Clone, Copy, Debug)]
    pub struct Instant(f64);

    impl Instant {
        pub fn now() -> Self {
            Self(milliseconds())
        }

        pub fn elapsed(self) -> Duration {
            Duration::try_from_secs_f64((milliseconds() - self.0) / 1e3).unwrap_or_default()
        }
    }
}
