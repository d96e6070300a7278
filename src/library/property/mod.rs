//! One closure that draws and checks.

mod machine;
mod run;
mod statements;
mod subject;
mod transcript;

use std::any::type_name;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

pub use machine::Machine;
pub(super) use run::Run;
pub(super) use subject::Runs;

use super::libtest::current_test;
use super::testing::{self, Folders, package_under_test};
use crate::harness::{Choices, Report, Settings};

type Body<'a> = Box<dyn FnMut(&mut Choices<'_>) + 'a>;

thread_local! {
    /// How many properties of each name this test has made.
    static NAMED: RefCell<BTreeMap<String, usize>> = const { RefCell::new(BTreeMap::new()) };
}

/// A property: a closure that draws values, and panics if something does not hold of them.
///
/// ```
/// crosscheck::property(|choices| {
///     let text = choices.string(0..=20, ..);
///     assert_eq!(text.chars().rev().count(), text.chars().count());
/// })
/// .test();
/// ```
///
/// It runs on the caller's thread, so it may borrow, change and hold anything. What it draws must
/// depend only on its earlier draws. It is named after its test.
pub fn property<'a, F: FnMut(&mut Choices<'_>) + 'a>(body: F) -> Property<'a> {
    let home = type_name::<F>().replace("::{{closure}}", "");
    let mut name = home.clone();
    if let Some(test) = current_test().filter(|test| !home.ends_with(&format!("::{test}"))) {
        let (package, function) = (home.split("::").next(), home.rsplit("::").next());
        name = format!("{}::{test} in {}", package.unwrap_or(""), function.unwrap_or(""));
    }
    let count = |names: &mut BTreeMap<_, _>| {
        *names.entry(name.clone()).and_modify(|it| *it += 1).or_insert(1)
    };
    if let number @ 2.. = NAMED.with_borrow_mut(count) {
        name = format!("{name} {number}");
    }
    Property { name, home, body: RefCell::new(Box::new(body)) }
}

/// What [`property`] returns.
#[must_use = "a property does nothing until it is tested or run"]
pub struct Property<'a> {
    name: String,
    /// The function in which the closure is written. Outside a test, that is the name.
    home: String,
    body: RefCell<Body<'a>>,
}

impl Property<'_> {
    /// Gives it a name of its own, for reports and for its folder of counterexamples.
    pub fn named(self, name: impl Into<String>) -> Self {
        let name = name.into();
        Self { home: name.clone(), name, ..self }
    }

    /// Checks it from a `#[test]`, as [`Problem::test`](crate::Problem::test) does a problem.
    ///
    /// # Panics
    ///
    /// With the report, if it does not hold.
    #[track_caller]
    pub fn test(&self) {
        self.test_with(&Settings::default());
    }

    /// As [`test`](Self::test), from other settings.
    ///
    /// # Panics
    ///
    /// With the report, if it does not hold.
    #[track_caller]
    pub fn test_with(&self, settings: &Settings) {
        testing::test(&self.folders(&package_under_test()), settings, |it| self.run(it));
    }

    /// Runs a campaign: saved counterexamples, then new cases, then shrinking if one fails.
    pub fn run(&self, settings: &Settings) -> Report {
        subject::run(self, settings)
    }

    pub(super) fn folders(&self, package: &Path) -> Folders {
        let own = Folders::new(package, &self.name);
        // A fuzzer saves under `home`, so that folder is replayed too. The exception is a later
        // property written in the test itself, where `home` is the folder of the test's first one.
        let is_in_test = self.name.starts_with(&format!("{} ", self.home));
        if is_in_test { own } else { own.and(Folders::new(package, &self.home)) }
    }
}

impl fmt::Debug for Property<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Property").field("name", &self.name).finish_non_exhaustive()
    }
}
