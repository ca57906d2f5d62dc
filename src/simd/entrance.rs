//! The ways into code that is compiled for one tier.
//!
//! Each use of these macros declares its own `#[target_feature]` functions, inside the kernel's function. So a
//! profile shows `pvs::avx2`, and not one name for every kernel. The compiler also puts each kernel in its own
//! module's codegen unit, which lets it build them in parallel, and rebuild only those that have changed.

/// A set of target features.
pub(crate) enum Features {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

/// `dispatch!(tier, |simd| body)` compiles `body` for every tier, and runs it on `tier`.
macro_rules! dispatch {
    ($tier:expr, |$simd:ident| $body:expr) => {
        match $tier.0 {
            $crate::simd::Token::Portable($simd) => $crate::simd::dispatch!(@inside $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Token::Avx2($simd) => $crate::simd::dispatch!(@inside $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Token::Avx512($simd) => $crate::simd::dispatch!(@inside $simd, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Token::Neon($simd) => $crate::simd::dispatch!(@inside $simd, $body),
        }
    };
    (@inside $simd:ident, $body:expr) => {
        $crate::simd::entrance!(inline(never), inline(never), $simd, #[inline(always)] || $body)
    };
}

/// `enter!(simd, body)` runs `body` with the tier's instructions, in a function of its own. Recursion, and tasks on
/// other threads, must come back in through here.
macro_rules! enter {
    ($simd:expr, $body:expr) => {
        $crate::simd::entrance!(
            inline(never),
            inline(never),
            $simd,
            #[inline(always)]
            move || $body
        )
    };
}

/// `inline_in!(simd, body)` is like [`enter!`], but dissolves into a caller that is already inside the tier.
macro_rules! inline_in {
    ($simd:expr, $body:expr) => {
        $crate::simd::entrance!(
            inline(always),
            inline,
            $simd,
            #[inline(always)]
            move || $body
        )
    };
}

/// Runs a kernel with a token's features. The first two arguments say how to inline a function that enables no
/// features, and one that does, which cannot be `inline(always)`.
macro_rules! entrance {
    ($portable_inlining:meta, $inlining:meta, $simd:expr, $kernel:expr) => {{
        // Clippy 1.94 crashes on comparing two arms of a `match` that both begin with the function below.
        #[allow(dead_code)]
        struct Distinct;

        #[$portable_inlining]
        fn portable<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }

        #[cfg(target_arch = "x86_64")]
        #[$inlining]
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn avx2<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }

        #[cfg(target_arch = "x86_64")]
        #[$inlining]
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512cd,avx512dq,avx512vl")]
        fn avx512<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }

        // All code for this architecture may use NEON, so this function differs only by its name in a profile.
        #[cfg(target_arch = "aarch64")]
        #[$portable_inlining]
        fn neon<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }

        // The conditions are constants, so only one branch is compiled for each `S`.
        #[inline(always)]
        fn with_features<S: $crate::simd::Backend, R>(_token: S, kernel: impl FnOnce() -> R) -> R {
            #[cfg(target_arch = "x86_64")]
            if const { matches!(S::FEATURES, $crate::simd::Features::Avx2) } {
                // SAFETY: the token exists only if the processor has these features.
                return unsafe { avx2(kernel) };
            } else if const { matches!(S::FEATURES, $crate::simd::Features::Avx512) } {
                // SAFETY: the token exists only if the processor has these features.
                return unsafe { avx512(kernel) };
            }
            #[cfg(target_arch = "aarch64")]
            if const { matches!(S::FEATURES, $crate::simd::Features::Neon) } {
                return neon(kernel);
            }
            portable(kernel)
        }
        // Only a direct call makes the closure `FnOnce`. Otherwise it is reached through a shim without the features.
        with_features($simd, $kernel)
    }};
}

pub(crate) use {dispatch, enter, entrance, inline_in};
