//! Time, in whole nanoseconds, so that 0.1 s after 0.2 s is the same instant as 0.3 s.

pub(super) type Tick = u64;

const PER_SECOND: f64 = 1e9;

/// The latest time and the longest delay: 126 years. The sum of two still fits a TOML integer.
pub(super) const MAX_SECONDS: f64 = 4e9;
pub(super) const LAST: Tick = (MAX_SECONDS * PER_SECOND) as Tick;
pub(super) const NEVER: Tick = Tick::MAX;

pub(super) fn ticks(seconds: f64) -> Tick {
    (seconds * PER_SECOND + 0.5) as Tick
}

pub(super) fn seconds(ticks: Tick) -> f64 {
    ticks as f64 / PER_SECOND
}

/// What is left of `size` after decaying for `age`.
#[inline]
pub(super) fn decayed(size: f64, decay: f64, age: Tick) -> f64 {
    size * (-decay * seconds(age)).exp()
}
