//! Choosing a tier at run time.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

#[cfg(target_arch = "aarch64")]
use super::neon::Neon;
use super::portable::Portable;
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512};

const VARIABLE: &str = "DAWNSTONE_SIMD";
const NAMES: [&str; 4] = ["portable", "avx2", "avx512", "neon"];

/// A set of vector instructions that this processor has: `portable`, `avx2`, `avx512` or `neon`.
///
/// Every tier gives the same results.
///
/// ```
/// use dawnstone::simd::Tier;
///
/// let portable: Tier = "portable".parse()?;
/// assert!(Tier::available().any(|tier| tier == portable));
/// println!("running on {}", Tier::active());
/// # Ok::<(), dawnstone::simd::TierError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tier(pub(crate) Token);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

/// Why a tier cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TierError {
    /// No tier has this name.
    #[error("unknown SIMD tier {0:?}: expected portable, avx2, avx512 or neon")]
    Unknown(String),
    /// The processor lacks this tier's instructions.
    #[error("this processor does not have the SIMD tier {0}")]
    Unsupported(String),
}

impl Tier {
    /// The tiers that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = Tier> {
        let tokens = [
            Some(Token::Portable(Portable)),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Token::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Token::Avx512),
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(Token::Neon),
        ];
        tokens.into_iter().flatten().map(Tier)
    }

    /// The tier that `DAWNSTONE_SIMD` names, or the fastest if that variable is unset or empty.
    pub fn from_env() -> Result<Tier, TierError> {
        match std::env::var_os(VARIABLE) {
            Some(name) if !name.is_empty() => name.to_string_lossy().parse(),
            _ => Ok(Self::fastest()),
        }
    }

    /// The tier that the library runs on: that of [`from_env`](Self::from_env), read once.
    ///
    /// If the variable is wrong this is the fastest tier; call `from_env` to report the mistake.
    #[inline]
    pub fn active() -> Tier {
        static ACTIVE: LazyLock<Tier> = LazyLock::new(|| Tier::from_env().unwrap_or(Tier::fastest()));
        *ACTIVE
    }

    /// The lanes of its widest register.
    pub(crate) fn lanes(self) -> usize {
        use super::{Backend, Lanes, dispatch};
        dispatch!(self, |simd| simd.splat(0).words().len())
    }

    fn fastest() -> Tier {
        Self::available().last().unwrap_or(Tier(Token::Portable(Portable)))
    }

    fn name(self) -> &'static str {
        match self.0 {
            Token::Portable(_) => NAMES[0],
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(_) => NAMES[1],
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(_) => NAMES[2],
            #[cfg(target_arch = "aarch64")]
            Token::Neon(_) => NAMES[3],
        }
    }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Tier {
    type Err = TierError;

    fn from_str(text: &str) -> Result<Tier, TierError> {
        let name = text.trim().to_ascii_lowercase().replace('-', "");
        if !NAMES.contains(&name.as_str()) {
            return Err(TierError::Unknown(text.into()));
        }
        Self::available().find(|tier| tier.name() == name).ok_or(TierError::Unsupported(name))
    }
}
