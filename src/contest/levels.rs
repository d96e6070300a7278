//! The instruction sets on which the vector code is checked.

use std::sync::LazyLock;

use fearless_simd::Level;

/// Every one that this processor has, the widest first, and plain Rust.
pub(crate) static LEVELS: LazyLock<Vec<Level>> = LazyLock::new(|| {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let narrower = [
        best.as_avx512().and(best.as_avx2()).map(Level::Avx2),
        best.as_avx2().and(best.as_sse4_2()).map(Level::Sse4_2),
        best.as_sse4_2().and(best.as_sse2()).map(Level::Sse2),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let narrower = [None];
    [best].into_iter().chain(narrower.into_iter().flatten()).chain([Level::fallback()]).collect()
});
