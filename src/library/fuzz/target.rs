//! The macro that makes a libFuzzer target, and what it calls.

use std::cell::RefCell;
use std::fmt::Debug;
use std::path::{Path, PathBuf};

use super::first_failure;
use crate::harness::fuzz::{Mutant, MutateBytes, Mutator, Request, entry, is_draft};
use crate::harness::{
    Counterexample, Erasable, Failure, Fault, NoCase, Purpose, Report, Settings, Subject, Tally,
};
use crate::library::property::{Run, Runs};
use crate::library::testing::{Folders, shortened};
use crate::library::{Problem, Property};

/// After this many requests in a row without a mutant, something is amiss.
const MOST_MISSES: u64 = 20_000;

/// Makes a [`Problem`](crate::Problem) or a [`Property`](crate::Property) the whole of a
/// `cargo fuzz` target, in a crate that depends on `libfuzzer-sys`:
///
/// ```text
/// #![no_main]
/// crosscheck::fuzz_target!(my_crate::problem());
/// ```
///
/// The problem is built once. libFuzzer's inputs are mutated by editing the generator's choices,
/// so each is one that the generator made. A failure is shrunk, printed, and saved where
/// [`Problem::test`](crate::Problem::test) replays it.
///
/// By default it is saved in the package that contains the fuzz crate. To name another, give its
/// path from the fuzz crate: `fuzz_target!(problem(), package = "../core")`.
#[macro_export]
macro_rules! fuzz_target {
    ($problem:expr $(,)?) => {
        $crate::fuzz_target!($problem, package = "..");
    };
    ($problem:expr, package = $package:expr $(,)?) => {
        ::std::thread_local! {
            static CROSSCHECK_TARGET: $crate::FuzzTarget = ($problem).into_fuzz_target(
                &::std::path::Path::new(::std::env!("CARGO_MANIFEST_DIR")).join($package),
                ::libfuzzer_sys::fuzzer_mutate,
            );
        }

        /// libfuzzer-sys shows an input by its `Debug` form.
        struct CrosscheckEntry<'a>(&'a [u8]);

        impl<'a> ::libfuzzer_sys::arbitrary::Arbitrary<'a> for CrosscheckEntry<'a> {
            fn arbitrary(
                bytes: &mut ::libfuzzer_sys::arbitrary::Unstructured<'a>,
            ) -> ::libfuzzer_sys::arbitrary::Result<Self> {
                bytes.bytes(bytes.len()).map(Self)
            }
        }

        impl ::std::fmt::Debug for CrosscheckEntry<'_> {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.write_str(&CROSSCHECK_TARGET.with(|target| target.show(self.0)))
            }
        }

        ::libfuzzer_sys::fuzz_target!(
            init: CROSSCHECK_TARGET.with(|_| ()),
            |entry: CrosscheckEntry<'_>| -> ::libfuzzer_sys::Corpus {
                match CROSSCHECK_TARGET.with(|target| target.check(entry.0)) {
                    true => ::libfuzzer_sys::Corpus::Keep,
                    false => ::libfuzzer_sys::Corpus::Reject,
                }
            }
        );

        ::libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            CROSSCHECK_TARGET.with(|target| target.mutate(data, size, most, seed))
        });

        ::libfuzzer_sys::fuzz_crossover!(|entry: &[u8], donor: &[u8], out: &mut [u8], seed: u32| {
            CROSSCHECK_TARGET.with(|target| target.cross(entry, donor, out, seed))
        });
    };
}

/// What [`fuzz_target!`] calls. It is no part of the public interface.
pub struct FuzzTarget {
    fuzzed: RefCell<Box<dyn Fuzzed>>,
    mutate_bytes: MutateBytes,
}

impl<I: Debug + Send + 'static, O: Debug + 'static> Problem<I, O> {
    /// For [`fuzz_target!`]. Failures are saved under `package`.
    #[doc(hidden)]
    pub fn into_fuzz_target(self, package: &Path, mutate_bytes: MutateBytes) -> FuzzTarget {
        FuzzTarget::new(Folders::new(&tidied(package), &self.name), self, mutate_bytes)
    }
}

impl Property<'static> {
    /// For [`fuzz_target!`]. Failures are saved under `package`.
    #[doc(hidden)]
    pub fn into_fuzz_target(self, package: &Path, mutate_bytes: MutateBytes) -> FuzzTarget {
        FuzzTarget::new(self.folders(&tidied(package)), self, mutate_bytes)
    }
}

fn tidied(package: &Path) -> PathBuf {
    shortened(package.canonicalize().as_deref().unwrap_or(package))
}

impl FuzzTarget {
    fn new(folders: Folders, check: impl Check + 'static, mutate_bytes: MutateBytes) -> Self {
        let fuzzed = Fuzzing { check, folders, mutator: Mutator::new() };
        Self { fuzzed: RefCell::new(Box::new(fuzzed)), mutate_bytes }
    }

    /// Panics with the report if `entry` fails. Otherwise says whether the corpus may keep it.
    pub fn check(&self, entry: &[u8]) -> bool {
        self.fuzzed.borrow_mut().check(entry)
    }

    /// The input that `entry` stands for.
    pub fn show(&self, entry: &[u8]) -> String {
        self.fuzzed.borrow().show(entry)
    }

    /// Mutates the first `len` of `bytes`, and returns the new length, or zero to be asked again.
    pub fn mutate(&self, bytes: &mut [u8], len: usize, most_bytes: usize, seed: u32) -> usize {
        let (entry, mutate_bytes) = (&bytes[..len], self.mutate_bytes);
        let mut fuzzed = self.fuzzed.borrow_mut();
        copy(fuzzed.mutate(Request { entry, donor: None, most_bytes, seed, mutate_bytes }), bytes)
    }

    /// As [`mutate`](Self::mutate), with parts from `donor`.
    pub fn cross(&self, entry: &[u8], donor: &[u8], out: &mut [u8], seed: u32) -> usize {
        let (donor, most_bytes, mutate_bytes) = (Some(donor), out.len(), self.mutate_bytes);
        let mut fuzzed = self.fuzzed.borrow_mut();
        copy(fuzzed.mutate(Request { entry, donor, most_bytes, seed, mutate_bytes }), out)
    }
}

fn copy(mutant: &[u8], out: &mut [u8]) -> usize {
    out[..mutant.len()].copy_from_slice(mutant);
    mutant.len()
}

/// A thread-local must name its type, so the problem's types are erased.
trait Fuzzed {
    fn check(&mut self, entry: &[u8]) -> bool;
    fn show(&self, entry: &[u8]) -> String;
    fn mutate(&mut self, request: Request<'_>) -> &[u8];
}

/// A problem or a property.
trait Check {
    type Case: Erasable;

    /// Unless it `is_for_report`, the subject need not be able to show its cases.
    fn with_subject<T>(
        &self,
        is_for_report: bool,
        work: impl FnOnce(Subject<'_, Self::Case>) -> T,
    ) -> T;
}

impl<I: Debug + Erasable, O: Debug> Check for Problem<I, O> {
    type Case = I;

    fn with_subject<T>(&self, _: bool, work: impl FnOnce(Subject<'_, I>) -> T) -> T {
        work(self.subject())
    }
}

impl Check for Property<'_> {
    type Case = Run;

    fn with_subject<T>(&self, is_for_report: bool, work: impl FnOnce(Subject<'_, Run>) -> T) -> T {
        work(if is_for_report { Runs::unwatched(self) } else { Runs::bare(self) }.subject())
    }
}

struct Fuzzing<K: Check> {
    check: K,
    folders: Folders,
    mutator: Mutator<K::Case>,
}

impl<K: Check> Fuzzing<K> {
    #[inline]
    fn check_case(&self, case: &K::Case, entry: &[u8]) {
        let purpose = Purpose::Fuzz(entry);
        match self.check.with_subject(false, |it| it.evaluate(case, purpose, &mut Tally::default()))
        {
            Ok(None) => {}
            Ok(Some(failure)) => self.fail(entry, case, failure),
            Err(fault) => self.give_up(fault),
        }
    }

    /// Shrinks and reports. It first checks the entry again, since fuzzing may have skipped the
    /// reference, without which the wrong solver could be blamed.
    #[cold]
    fn fail(&self, entry: &[u8], case: &K::Case, failure: Failure) -> ! {
        eprintln!("\nCrosscheck found a failure, and is shrinking it.");
        let report = self.check.with_subject(true, |subject| {
            let (made, tally) = (entry::read(&subject, entry), &mut Tally::default());
            let shrink = |it: &Settings| first_failure(subject, made, it.folder.clone(), tally);
            self.folders.with(Settings::default(), shrink).unwrap_or_else(|| {
                let found = Counterexample::new(subject.view, case, failure);
                let counterexample = Some(Counterexample { deterministic: Some(false), ..found });
                Report { counterexample, ..Report::new(&subject, 0) }
            })
        });
        panic!("\n{report}")
    }

    #[cold]
    fn give_up(&self, fault: Fault) -> ! {
        let report = self.check.with_subject(true, |subject| Report::new(&subject, 0));
        panic!("\n{}", Report { fault: Some(fault), ..report })
    }
}

impl<K: Check> Fuzzed for Fuzzing<K> {
    fn check(&mut self, entry: &[u8]) -> bool {
        if let Some(Mutant { case, is_worth_keeping }) = self.mutator.take(entry) {
            self.check_case(&case, entry);
            return is_worth_keeping;
        }
        if let Some(case) = self.check.with_subject(false, |it| self.mutator.run_draft(&it, entry))
        {
            case.iter().for_each(|case| self.check_case(case, entry));
            return false;
        }
        match self.check.with_subject(false, |subject| entry::read(&subject, entry)) {
            Ok(cases) => cases.iter().for_each(|(case, _)| self.check_case(case, entry)),
            Err(NoCase::Fault(fault)) => self.give_up(fault),
            Err(_) => return false,
        }
        !is_draft(entry)
    }

    fn show(&self, entry: &[u8]) -> String {
        self.check.with_subject(true, |subject| match entry::read(&subject, entry) {
            Ok(cases) => {
                let texts: Vec<_> = cases.iter().map(|(case, _)| subject.view.text(case)).collect();
                let texts: Vec<_> = texts.iter().map(|text| text.trim_ascii_end()).collect();
                String::from_utf8_lossy(&texts.join(&b'\n')).into_owned()
            }
            Err(NoCase::Fault(fault)) => format!("no input: {fault}"),
            Err(_) => "no input: the generator rejects these choices".to_owned(),
        })
    }

    fn mutate(&mut self, request: Request<'_>) -> &[u8] {
        if self.mutator.misses == MOST_MISSES {
            eprintln!(
                "warning: the generator makes no input whose choices fit in {} bytes. Does it reject \
                 them all, or is -max_len too low?",
                request.most_bytes
            );
        }
        let mutator = &mut self.mutator;
        self.check.with_subject(false, |it| mutator.mutate(&it, request)).unwrap_or_default()
    }
}
