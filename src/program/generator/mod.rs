//! Where a contestant's inputs come from: one type for each kind of generator.
//!
//! A generator is *steered* if Crosscheck chooses each random number that it draws, which lets the
//! search aim at edge cases and the shrinker edit the draws. Otherwise it is *seeded*: only its
//! seed argument varies. A testlib validator can also be run *backwards*, to print what it would
//! read.

mod backwards;
mod probe;
mod protocol;
mod rewrite;
mod seeded;
mod shims;
mod steered;
mod text;

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use backwards::Backwards;
pub(crate) use backwards::Rejections;
use rustc_hash::FxBuildHasher;
pub(super) use shims::{FOR_GENERATORS, FOR_VALIDATORS};
pub(super) use text::TextEditor;

use super::judge::Validator;
use super::{Input, Program, Runner, Validity};
use crate::harness::source::{Drawn, Plan};
use crate::harness::{Choices, Control, Fault, Generator, NoCase, Report};

/// A way to get text out of the user's generator.
trait Kind: Sync {
    fn control(&self) -> Control;

    fn print(&self, plan: Plan<'_>) -> Result<Drawn, NoCase>;

    /// A warning about anything that may keep its failures from shrinking.
    fn warning(&self) -> Option<String> {
        None
    }

    fn rejections(&self) -> Option<Rejections> {
        None
    }
}

/// What the user has that can make inputs.
pub(super) enum Maker<'a> {
    /// A generator, and its second build with a shim linked in or why there is none.
    Generator(Box<Runner<'a>>, Result<Program, String>),
    /// A validator, and its second build that runs backwards.
    Validator(Arc<Validator<'a>>, Program),
}

pub(super) struct UserGenerator<'a> {
    name: String,
    kind: Box<dyn Kind + 'a>,
    /// From `probe`: why it cannot be steered, or may shrink badly.
    warning: Option<String>,
    validity: Validity,
    first_text: OnceLock<u64>,
    has_varied: AtomicBool,
}

impl<'a> UserGenerator<'a> {
    pub fn new(maker: Maker<'a>) -> Result<Self, Fault> {
        let (name, validity, (kind, warning)) = match maker {
            Maker::Generator(runner, compiled) => {
                (runner.program.name.clone(), Validity::Due, probe::kind_of(*runner, compiled)?)
            }
            Maker::Validator(validator, compiled) => {
                let name = compiled.name.clone();
                let kind: Box<dyn Kind> = Box::new(Backwards::new(validator, compiled));
                (name, Validity::Confirmed, (kind, None))
            }
        };
        let (first_text, has_varied) = Default::default();
        Ok(Self { name, kind, warning, validity, first_text, has_varied })
    }

    pub fn rejections(&self) -> Option<Rejections> {
        self.kind.rejections()
    }

    pub fn warnings(&self, report: &Report) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.warning.clone());
        if report.counterexample.is_some() {
            warnings.extend(self.kind.warning());
        } else if !self.has_varied.load(Ordering::Relaxed)
            && self.validity == Validity::Due
            && (report.cases > 1 || report.exhaustive)
        {
            warnings.push(format!(
                "the generator {} always printed the same input. Does it use the seed that it is \
                 given as an argument?",
                self.name
            ));
        }
        warnings
    }
}

impl Generator<Input> for UserGenerator<'_> {
    fn generate(&self, choices: &mut Choices<'_>) -> Result<Input, NoCase> {
        let text = choices.delegate(|plan| self.kind.print(plan))?;
        let hash = FxBuildHasher.hash_one(&text);
        self.has_varied.fetch_or(*self.first_text.get_or_init(|| hash) != hash, Ordering::Relaxed);
        Ok(Input { text, validity: self.validity })
    }

    fn control(&self) -> Control {
        self.kind.control()
    }
}

/// Stands in for the generator where there is none, and only given files are checked.
pub(super) struct Absent;

impl Generator<Input> for Absent {
    fn generate(&self, _: &mut Choices<'_>) -> Result<Input, NoCase> {
        Err(NoCase::Rejected)
    }

    fn control(&self) -> Control {
        Control::Seed
    }
}
