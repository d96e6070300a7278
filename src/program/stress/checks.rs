//! What happens after the user's tests: the first that failed is shrunk, or if none did, the search
//! for a counterexample runs.

use std::path::Path;

use super::Stress;
use super::subject::Programs;
use super::suite::{FailedTest, Suite};
use crate::harness::campaign::{self, Given};
use crate::harness::{Control, Effort, Fault, Generator, Report, Settings};
use crate::program::generator::{Maker, Rejections, UserGenerator};
use crate::program::judge::{Jury, OwnJudge};

pub(super) struct Checks<'a, 'h> {
    pub stress: &'a Stress<'a>,
    pub jury: &'a Jury<'h>,
    pub effort: Effort,
    pub settings: &'a Settings,
    pub maker: Option<Maker<'h>>,
    pub rejections: Option<Rejections>,
}

impl<'h> Checks<'_, 'h> {
    pub fn after(&mut self, suite: &Suite<'_>) -> Report {
        let Stress { name, built_in, given, .. } = *self.stress;
        let mut report = suite.report(name, self.settings.seed);
        let has_more = built_in.is_some() || given.is_some() || self.maker.is_some();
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

    /// Checks the reference on the user's tests, since a wrong one would get a right solution
    /// blamed.
    fn vet_reference(&self, suite: &Suite<'_>) -> Result<(), Fault> {
        let comparison = &self.jury.solution.comparison;
        self.jury.reference.as_ref().map_or(Ok(()), |reference| suite.vet(reference, comparison))
    }

    fn shrink(&self, suite: &Suite<'_>, failed: &FailedTest, report: &mut Report) {
        let Jury { reference, validator, .. } = self.jury;
        let needs_reference = failed.is_wrong_answer()
            && reference.is_none()
            && self.jury.solution.solver.interactor.is_none();
        if self.stress.built_in.is_none() && (validator.is_none() || needs_reference) {
            let needs = if needs_reference { "--reference and --validator" } else { "--validator" };
            return report.remarks.push(format!("With {needs}, it would shrink."));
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
        let generator = self.maker.take().map(UserGenerator::new).transpose()?;
        let mut report = self.campaign(generator.as_ref(), self.stress.given);
        self.rejections = generator.as_ref().and_then(UserGenerator::rejections);
        if let Some(generator) = generator.filter(|_| report.fault.is_none()) {
            report.warnings.extend(generator.warnings(&report));
            let has_agreed = report.counterexample.is_none();
            report.remarks.extend(self.rejections.map(|Rejections { rejected, repaired }| {
                let (rejected, repaired) = (100.0 * rejected, 100.0 * repaired);
                let shares = format!(
                    "rejected {rejected:.0}% of its own inputs, and {repaired:.0}% were repaired"
                );
                if has_agreed {
                    format!("the validator {shares}")
                } else {
                    format!("The validator {shares}.")
                }
            }));
            let is_stuck = self.jury.validator.is_none() && generator.control() == Control::Seed;
            if is_stuck && report.counterexample.is_some() {
                let hint = "with --validator, the text itself could be reduced further";
                report.warnings.push(hint.into());
            }
        }
        if self.jury.reference.is_none() && report.counterexample.is_none() {
            let judge = self.jury.solution.own_judge();
            report.agreement = if judge.is_some() { "accepted" } else { "no crash" };
            report.warnings.extend(match judge {
                Some(OwnJudge::Interactor) => None,
                Some(OwnJudge::Checker) => {
                    Some("there is no reference, so only the checker judged the outputs".into())
                }
                None => {
                    Some("there is no reference, so only crashes and limits were looked for".into())
                }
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
