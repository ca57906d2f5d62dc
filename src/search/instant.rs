//! The clock of a search. In a browser the standard library has none, so the host supplies it.

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) use std::time::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) use hosted::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod hosted {
    use std::time::Duration;

    // SAFETY: the function takes nothing, and any number is a valid answer.
    #[link(wasm_import_module = "dawnstone")]
    unsafe extern "C" {
        /// The milliseconds since some fixed time, as `performance.now()` gives them.
        safe fn now() -> f64;
    }

    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Instant {
        milliseconds: f64,
    }

    impl Instant {
        pub fn now() -> Instant {
            Instant { milliseconds: now() }
        }

        pub fn elapsed(&self) -> Duration {
            Duration::from_nanos(((now() - self.milliseconds) * 1e6) as u64)
        }
    }
}
