//! The only `unsafe` code: the functions that instrumented code calls, and the way to what they record.
//!
//! The callbacks are a runtime of their own, so that a program that does not use Crosscheck still
//! links, and so that they are never instrumented themselves. The linker's `--wrap` sends calls to them
//! even where libFuzzer is linked too.
#![allow(unsafe_code)]

use core::sync::atomic::Ordering::Relaxed;

use super::probes::Probes;

#[cfg(crosscheck_runtime)]
mod runtime {
    use core::ffi::c_int;
    use core::slice;

    use super::super::probes::OFF;
    use super::{Probes, Relaxed};

    // SAFETY: it holds only atomic integers, for which zero is valid. Nothing else has its name.
    #[unsafe(no_mangle)]
    static CROSSCHECK_PROBES: Probes = unsafe { core::mem::zeroed() };

    /// Exports each function under a name, with its caller's address as a fourth argument.
    macro_rules! with_address {
        ($($name:literal => $function:path,)*) => {$(const _: () = {
            // SAFETY: the name is ours by `--wrap`. The code only sets the register of the fourth
            // argument, which the callers leave unused, and jumps to a C function that takes it.
            #[unsafe(export_name = concat!("__wrap_", $name))]
            #[unsafe(naked)]
            extern "C" fn export() {
                #[cfg(target_arch = "x86_64")]
                core::arch::naked_asm!("mov rcx, [rsp]", "jmp {}", sym $function);
                #[cfg(target_arch = "aarch64")]
                core::arch::naked_asm!("mov x3, x30", "b {}", sym $function);
            }
        };)*};
    }

    with_address! {
        "__sanitizer_cov_8bit_counters_init" => counters,
        "__sanitizer_cov_pcs_init" => table,
        "__sanitizer_cov_trace_cmp1" => compared::<1>,
        "__sanitizer_cov_trace_cmp2" => compared::<2>,
        "__sanitizer_cov_trace_cmp4" => compared::<4>,
        "__sanitizer_cov_trace_cmp8" => compared::<8>,
        "__sanitizer_cov_trace_const_cmp1" => compared::<1>,
        "__sanitizer_cov_trace_const_cmp2" => compared::<2>,
        "__sanitizer_cov_trace_const_cmp4" => compared::<4>,
        "__sanitizer_cov_trace_const_cmp8" => compared::<8>,
        "__sanitizer_cov_trace_switch" => switched,
        "bcmp" => compared_bytes,
        "memcmp" => compared_bytes,
    }

    extern "C" fn counters(start: usize, end: usize) {
        CROSSCHECK_PROBES.counters[0].store(start, Relaxed);
        CROSSCHECK_PROBES.counters[1].store(end, Relaxed);
    }

    extern "C" fn table(start: usize) {
        CROSSCHECK_PROBES.table.store(start, Relaxed);
    }

    extern "C" fn compared<const BYTES: u32>(one: u64, other: u64, _: usize, address: usize) {
        if CROSSCHECK_PROBES.mode.load(Relaxed) != OFF {
            CROSSCHECK_PROBES.compared(address, one, other, BYTES);
        }
    }

    unsafe extern "C" fn switched(value: u64, cases: *const u64, _: usize, address: usize) {
        if CROSSCHECK_PROBES.mode.load(Relaxed) == super::super::probes::LOGGING {
            // SAFETY: LLVM passes a constant: the number of cases, their bits, and then the cases.
            let (bits, cases) =
                unsafe { (*cases.add(1), slice::from_raw_parts(cases.add(2), *cases as usize)) };
            for (index, &case) in cases.iter().enumerate() {
                CROSSCHECK_PROBES.log(address + index / 8, value, case, (bits as u32).div_ceil(8));
            }
        }
    }

    unsafe extern "C" fn compared_bytes(
        one: *const u8,
        other: *const u8,
        len: usize,
        address: usize,
    ) -> c_int {
        unsafe extern "C" {
            fn __real_memcmp(one: *const u8, other: *const u8, len: usize) -> c_int;
        }
        // SAFETY: these are the arguments of a call to `memcmp` or `bcmp`, so each points to `len`
        // bytes. An answer of `memcmp` is also one of `bcmp`.
        unsafe {
            if CROSSCHECK_PROBES.mode.load(Relaxed) != OFF && len > 0 {
                let [one, other] = [one, other].map(|start| slice::from_raw_parts(start, len));
                CROSSCHECK_PROBES.compared_bytes(address, one, other);
            }
            __real_memcmp(one, other, len)
        }
    }
}

#[cfg(crosscheck_fuzz)]
pub use library::*;

#[cfg(crosscheck_fuzz)]
mod library {
    use std::ffi::{c_int, c_ulong, c_void};
    use std::fs::File;
    use std::os::fd::AsRawFd;
    use std::sync::atomic::{AtomicU8, AtomicU64};
    use std::{io, ptr, slice};

    use super::{Probes, Relaxed};

    // SAFETY: the runtime is built from the same `probes.rs`, as the command has checked, and `Probes`
    // is only atomics. The functions are declared as in Linux's C library.
    unsafe extern "C" {
        pub safe static CROSSCHECK_PROBES: Probes;
        fn mmap(
            at: *mut c_void,
            len: usize,
            access: c_int,
            flags: c_int,
            file: c_int,
            offset: i64,
        ) -> *mut c_void;
        fn prctl(option: c_int, ...) -> c_int;
    }

    /// How often each block of instrumented code has run.
    pub fn counters() -> &'static [AtomicU8] {
        let [start, end] = [0, 1].map(|at| CROSSCHECK_PROBES.counters[at].load(Relaxed));
        // SAFETY: LLVM gave these as the ends of a writable section, which lasts as long as the
        // process. Instrumented code writes it without atomics, so with threads a count may be lost.
        if start == 0 { &[] } else { unsafe { slice::from_raw_parts(start as _, end - start) } }
    }

    /// The whole words among the `counters`, and how many counters come before them.
    pub fn counter_words() -> (usize, &'static [AtomicU64]) {
        // SAFETY: any eight counters are a valid word, and only one thread reads them in either form.
        let (before, words, _) = unsafe { counters().align_to() };
        (before.len(), words)
    }

    /// The address of each counter's block, and flags.
    pub fn blocks() -> &'static [[usize; 2]] {
        let start = CROSSCHECK_PROBES.table.load(Relaxed);
        // SAFETY: LLVM gave this as the start of a constant table with two words for each counter.
        if start == 0 {
            &[]
        } else {
            unsafe { slice::from_raw_parts(start as _, counters().len()) }
        }
    }

    /// A file as memory, whose contents outlast any end of this process.
    pub fn shared(file: &File) -> io::Result<&'static [AtomicU64]> {
        const READ_AND_WRITE: c_int = 3;
        const SHARED: c_int = 1;
        let len = file.metadata()?.len() as usize;
        // SAFETY: a new mapping is aligned, overlaps nothing, and is never unmapped. The command made
        // the file, never shortens it, and changes only whole words, which are read as atomics.
        unsafe {
            let start = mmap(ptr::null_mut(), len, READ_AND_WRITE, SHARED, file.as_raw_fd(), 0);
            if start as isize == -1 {
                Err(io::Error::last_os_error())
            } else {
                Ok(slice::from_raw_parts(start.cast(), len / 8))
            }
        }
    }

    /// So that a case which hangs does not outlive a command that is killed.
    pub fn die_with_parent() {
        const SET_PARENT_DEATH_SIGNAL: c_int = 1;
        const KILL: c_ulong = 9;
        // SAFETY: this option takes one number, and touches no memory.
        unsafe { prctl(SET_PARENT_DEATH_SIGNAL, KILL) };
    }
}
