//! The test's side of `crosscheck fuzz`. Only the protocol is compiled outside that command's builds.

#[cfg(crosscheck_fuzz)]
mod callbacks;
#[cfg(crosscheck_fuzz)]
mod counters;
#[cfg(crosscheck_fuzz)]
mod coverage;
#[cfg(crosscheck_fuzz)]
mod folder;
#[cfg(crosscheck_fuzz)]
mod job;
#[cfg(crosscheck_fuzz)]
mod probes;
#[cfg(any(crosscheck_fuzz, all(feature = "cli", target_os = "linux")))]
#[cfg_attr(
    not(all(crosscheck_fuzz, feature = "cli")),
    allow(dead_code, reason = "each side reads half")
)]
pub(crate) mod protocol;

#[cfg(crosscheck_fuzz)]
pub(in crate::library) use job::does_job;
