//! The two lines of a fuzz target that the manual shows, with this test in libFuzzer's place. The
//! macro defines the symbols of a whole program, so this is a test program of its own.

use std::cell::Cell;

thread_local!(static LARGEST: Cell<u8> = const { Cell::new(0) });

fn digits() -> crosscheck::Property<'static> {
    crosscheck::property(|choices| LARGEST.set(LARGEST.get().max(choices.int(0..=9))))
}

crosscheck::fuzz_target!(digits());

/// libFuzzer's own mutator, which the target may call.
#[unsafe(no_mangle)]
extern "C" fn LLVMFuzzerMutate(_: *mut u8, len: usize, _: usize) -> usize {
    len
}

#[test]
fn libfuzzer_can_run_an_entry() {
    let entry = b"\xccck1\x07";
    // SAFETY: the pointer and the length are those of one slice.
    let verdict = unsafe { libfuzzer_sys::test_input_wrap(entry.as_ptr(), entry.len()) };
    assert_eq!((verdict, LARGEST.get()), (0, 7));
}
