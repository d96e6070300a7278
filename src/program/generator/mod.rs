//! Where a contestant's inputs come from: one type for each kind of generator.

mod probe;
mod protocol;
mod seeded;
mod steered;
mod text;

use std::hash::BuildHasher;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxBuildHasher;
pub(super) use text::TextEditor;

use super::{Input, Runner};
use crate::harness::source::{Drawn, Plan};
use crate::harness::{Choices, Control, Fault, Generator, NoCase, Report};

/// A way to get text out of the user's generator.
trait Kind: Sync {
    fn control(&self) -> Control;

    fn print(&self, plan: Plan<'_>) -> Result<Drawn, NoCase>;

    /// What may keep its failures from shrinking.
    fn warning(&self) -> Option<String> {
        None
    }
}

pub(super) struct UserGenerator<'a> {
    name: String,
    kind: Box<dyn Kind + 'a>,
    /// What probing it found out.
    warning: Option<String>,
    first_text: OnceLock<u64>,
    has_varied: AtomicBool,
}

impl<'a> UserGenerator<'a> {
    pub fn new(runner: Runner<'a>) -> Result<Self, Fault> {
        let name = runner.program.name.clone();
        let (kind, warning) = probe::kind_of(runner, &name)?;
        Ok(Self { name, kind, warning, first_text: OnceLock::new(), has_varied: false.into() })
    }

    pub fn warnings(&self, report: &Report) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.warning.clone());
        if report.counterexample.is_some() {
            warnings.extend(self.kind.warning());
        } else if !self.has_varied.load(Ordering::Relaxed)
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
        Ok(Input { text, is_edited: false })
    }

    fn control(&self) -> Control {
        self.kind.control()
    }
}

/// For a campaign on given files alone.
pub(super) struct Absent;

impl Generator<Input> for Absent {
    fn generate(&self, _: &mut Choices<'_>) -> Result<Input, NoCase> {
        Err(NoCase::Rejected)
    }

    fn control(&self) -> Control {
        Control::Seed
    }
}
