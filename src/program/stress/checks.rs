//! What follows the tests: shrinking the one that failed, or else a search.

use std::path::Path;

use super::Stress;
use super::subject::Programs;
use super::suite::{FailedTest, Suite};
use crate::harness::campaign::{self, Given};
use crate::harness::{Control, Effort, Fault, Generator, Report, Settings};
use crate::program::Runner;
use crate::program::generator::UserGenerator;
use crate::program::judge::{Comparison, Jury};

pub(super) struct Checks<'a, 'h> {
    pub stress: &'a Stress<'a>,
    pub jury: &'a Jury<'h>,
    pub effort: Effort,
    pub settings: &'a Settings,
    pub generator: Option<Runner<'h>>,
}

impl<'h> Checks<'_, 'h> {
    pub fn after(&mut self, suite: &Suite<'_>) -> Report {
        let Stress { name, built_in, given, .. } = *self.stress;
        let mut report = suite.report(name, self.settings.seed);
        let has_more = built_in.is_some() || given.is_some() || self.generator.is_some();
        if let Some(failed) = &suite.failed {
            self.shrink(suite, failed, &mut report);
        } else if has_more && suite.fault.is_none() && !self.settings.interrupt.is_raised() {
            match self.vet_reference(suite).and_then(|()| self.search()) {
                Ok(searched) => report = suite.followed_by(searched, report),
                Err(fault) => report.fault = Some(fault),
            }
        }
        report
    }

    /// A wrong reference would have a right solution blamed.
    fn vet_reference(&self, suite: &Suite<'_>) -> Result<(), Fault> {
        let comparison = &self.jury.solution.comparison;
        self.jury.reference.as_ref().map_or(Ok(()), |reference| suite.vet(reference, comparison))
    }

    fn shrink(&self, suite: &Suite<'_>, failed: &FailedTest, report: &mut Report) {
        let Jury { reference, validator, .. } = self.jury;
        let needs_reference = failed.is_wrong_answer() && reference.is_none();
        if self.stress.built_in.is_none() && (validator.is_none() || needs_reference) {
            return report
                .remarks
                .push("With --reference and --validator, it would shrink.".into());
        }
        if let Some(answer) = &failed.answer {
            let _ = self.jury.test.set((failed.input.clone(), answer.clone()));
        }
        let given = Given { path: Path::new(&failed.name), text: &failed.input };
        let shrunk = self.vet_reference(suite).and_then(|()| {
            let shrunk = self.campaign(None, Some(given));
            shrunk.fault.clone().map_or(Ok(shrunk), Err)
        });
        match shrunk {
            Ok(Report { counterexample: shrunk @ Some(_), mut warnings, .. }) => {
                report.counterexample = shrunk;
                report.warnings.append(&mut warnings);
            }
            Ok(_) => report.warnings.push(format!(
                "{} did not fail when it was to be shrunk. Is its answer right?",
                failed.name
            )),
            Err(fault) => report.warnings.push(format!("it was not shrunk: {}", fault.message)),
        }
    }

    fn search(&mut self) -> Result<Report, Fault> {
        if let Some(built_in) = self.stress.built_in {
            return Ok(built_in(
                &self.jury.solution,
                self.effort,
                self.settings,
                self.stress.given,
            ));
        }
        let generator = self.generator.take().map(UserGenerator::new).transpose()?;
        let mut report = self.campaign(generator.as_ref(), self.stress.given);
        if let Some(generator) = generator.filter(|_| report.fault.is_none()) {
            report.warnings.extend(generator.warnings(&report));
            let is_stuck = self.jury.validator.is_none() && generator.control() == Control::Seed;
            if is_stuck && report.counterexample.is_some() {
                let hint = "with --validator, the text itself could be reduced further";
                report.warnings.push(hint.into());
            }
        }
        if self.jury.reference.is_none() && report.counterexample.is_none() {
            let is_checked = matches!(self.jury.solution.comparison, Comparison::Checker(_));
            report.agreement = if is_checked { "accepted" } else { "no crash" };
            report.warnings.push(match is_checked {
                true => "there is no reference, so only the checker judged the outputs".into(),
                false => "there is no reference, so only crashes and limits were looked for".into(),
            });
        }
        Ok(report)
    }

    /// Without a generator, it checks only the given file.
    fn campaign(&self, generator: Option<&UserGenerator<'h>>, given: Option<Given<'_>>) -> Report {
        let only_given = self.settings.clone().cases(0);
        let settings = if generator.is_some() { self.settings } else { &only_given };
        match self.stress.built_in {
            Some(built_in) => built_in(&self.jury.solution, self.effort, settings, given),
            None => {
                let (name, effort) = (self.stress.name, self.effort);
                let programs = Programs { name, generator, jury: self.jury, effort };
                campaign::run(programs.subject(), settings, given)
            }
        }
    }
}
