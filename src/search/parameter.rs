//! Tunable parameters: constants that the `tuning` feature turns into values that can be set at run time.

#[cfg(feature = "tuning")]
use std::ops::RangeInclusive;
#[cfg(feature = "tuning")]
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// Declares a game's parameters, each as `name: type = default, min..=max;`, to be read as `name()`. Every value in the range
/// must give a search that is sound and ends.
macro_rules! parameters {
    (game = $game:literal; $($(#[$doc:meta])* $name:ident: $type:ty = $default:literal, $min:literal..=$max:literal;)*) => {
        $(
            $(#[$doc])*
            #[inline(always)]
            pub(crate) fn $name() -> $type {
                const { assert!($min <= $default && $default <= $max) };
                #[cfg(feature = "tuning")]
                return PARAMETERS[Index::$name as usize].value() as $type;
                #[cfg(not(feature = "tuning"))]
                return $default;
            }
        )*

        #[cfg(feature = "tuning")]
        #[allow(non_camel_case_types)]
        enum Index {
            $($name,)*
        }

        #[cfg(feature = "tuning")]
        pub(crate) static PARAMETERS: [$crate::search::Parameter; [$($default),*].len()] =
            [$($crate::search::Parameter::new(concat!($game, ".", stringify!($name)), $default, $min..=$max),)*];
    };
}
pub(crate) use parameters;

/// A number that shapes a search. Its value is shared by every engine of the process.
#[cfg(feature = "tuning")]
#[derive(Debug)]
pub struct Parameter {
    name: &'static str,
    value: AtomicI32,
    range: RangeInclusive<i32>,
}

#[cfg(feature = "tuning")]
impl Parameter {
    pub(crate) const fn new(name: &'static str, default: i32, range: RangeInclusive<i32>) -> Self {
        Self { name, value: AtomicI32::new(default), range }
    }

    /// Its game and name, such as `gomoku.razor_base`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The value that searches use.
    #[inline(always)]
    pub fn value(&self) -> i32 {
        self.value.load(Relaxed)
    }

    /// The values that it may have.
    pub fn range(&self) -> RangeInclusive<i32> {
        self.range.clone()
    }

    /// `value` must be in its range.
    pub(crate) fn set(&self, value: i32) {
        self.value.store(value, Relaxed);
    }
}
