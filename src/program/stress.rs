//! From the user's files to a campaign on their program.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::build::Builder;
use super::generator::{self, TextEditor, UserGenerator};
use super::judge::{Comparison, Reference, Solution};
use super::{Helper, Host, Input, Program, Protocol, Tokens};
use crate::harness::campaign::{self, Given};
use crate::harness::{
    Control, Effort, Fault, Format, Generator, Interrupt, Oracle, Report, Settings, Shared,
    Subject, Unit, View,
};

/// The heap that a helper's runtime is given.
const HELPER_MEMORY: u64 = 2 << 30;

/// A solution, and how its runs are judged.
pub(crate) struct Judging<'a> {
    pub solution: &'a Path,
    pub checker: Option<&'a Path>,
    pub protocol: Protocol,
    pub tokens: Tokens,
    pub time_limit: Duration,
    pub memory_limit: u64,
}

/// The programs that define a problem of the user's.
pub(crate) struct OwnProblem<'a> {
    pub name: &'a str,
    pub reference: &'a Path,
    pub reference_time_limit: Duration,
    pub generator: Option<&'a Path>,
    pub generator_arguments: &'a [OsString],
    pub validator: Option<&'a Path>,
}

pub(crate) struct Stress<'a> {
    host: Host,
    judging: Judging<'a>,
}

impl<'a> Stress<'a> {
    /// This sets limits on the whole process, and later kills children that it does not know.
    pub fn new(judging: Judging<'a>, interrupt: Interrupt) -> Result<Self, Fault> {
        let host = Host::new(judging.memory_limit, interrupt)
            .map_err(|error| Fault::new(format!("cannot prepare to run programs: {error}")))?;
        Ok(Self { host, judging })
    }

    /// For a problem whose answers are known. `campaign` gets an oracle for an input and its
    /// right output.
    pub fn with_answers(
        &self,
        campaign: impl FnOnce(&(dyn Oracle<(Vec<u8>, Vec<u8>)> + Sync), Effort) -> Report,
    ) -> Result<Report, Fault> {
        let solution = self.solution()?;
        Ok(campaign(&solution, effort(solution.program.starts_slowly())))
    }

    pub fn with_reference(
        &self,
        problem: &OwnProblem<'_>,
        settings: &Settings,
        given: Option<Given<'_>>,
    ) -> Result<Report, Fault> {
        let solution = self.solution()?;
        let reference = self.helper(problem.reference, &[])?;
        let generator =
            problem.generator.map(|path| self.helper(path, problem.generator_arguments));
        let generator = generator.transpose()?;
        let validator = problem.validator.map(|path| self.helper(path, &[])).transpose()?;
        let helpers = [Some(&reference), generator.as_ref(), validator.as_ref()];
        let starts_slowly = solution.program.starts_slowly()
            || helpers.into_iter().flatten().any(Helper::starts_slowly);

        let has_validator = validator.is_some();
        let validator = validator.map(|validator| (validator, self.judging.protocol));
        let oracle = Reference::new(solution, reference, problem.reference_time_limit, validator);
        let generator = generator.map(UserGenerator::new).transpose()?;
        let programs = Programs {
            name: problem.name,
            generator: generator.as_ref().map_or(&generator::Absent, |it| it),
            oracle: &oracle,
            has_validator,
            effort: effort(starts_slowly),
        };
        let settings = if generator.is_some() { settings } else { &settings.clone().cases(0) };
        let mut report = campaign::run(programs.subject(), settings, given);

        let has_agreed = report.counterexample.is_none();
        if let Some(generator) = generator.filter(|_| report.fault.is_none()) {
            report.warnings.extend(generator.warnings(&report));
            report.warnings.extend(oracle.warning().filter(|_| has_agreed));
            if !has_agreed && !has_validator && generator.control() == Control::Seed {
                report
                    .warnings
                    .push("with --validator, the text itself could be reduced further".into());
            }
        }
        Ok(report)
    }

    fn solution(&self) -> Result<Solution<'_>, Fault> {
        let Judging { solution, checker, protocol, tokens, time_limit, memory_limit } =
            self.judging;
        let program = self.build(solution, memory_limit)?;
        let comparison = match checker {
            Some(checker) => Comparison::Checker(self.helper(checker, &[])?.into(), protocol),
            None => Comparison::Tokens(tokens),
        };
        Ok(Solution::new(&self.host, program, comparison, time_limit, memory_limit))
    }

    fn helper(&self, path: &Path, later_arguments: &[OsString]) -> Result<Helper<'_>, Fault> {
        let later_arguments = later_arguments.to_vec();
        Helper::new(&self.host, Program { later_arguments, ..self.build(path, HELPER_MEMORY)? })
    }

    fn build(&self, path: &Path, memory: u64) -> Result<Program, Fault> {
        Builder { host: &self.host, memory }
            .build(path)
            .map_err(|error| Fault::new(error.to_string()))
    }
}

fn effort(starts_slowly: bool) -> Effort {
    if starts_slowly { Effort::INTERPRETER } else { Effort::PROGRAM }
}

/// A problem of the user's, as the harness sees it.
struct Programs<'a> {
    name: &'a str,
    generator: &'a (dyn Generator<Input> + Sync),
    oracle: &'a (dyn Oracle<Input> + Sync),
    has_validator: bool,
    effort: Effort,
}

impl Programs<'_> {
    fn subject(&self) -> Subject<'_, Input> {
        Subject {
            name: self.name,
            generator: self.generator,
            oracle: self.oracle,
            view: &PlainText,
            format: Some(&PlainText),
            // Edited text is worth trying only if a validator can vouch for it.
            editor: self.has_validator.then_some(&TextEditor),
            batch: None,
            shared: Some(self),
            effort: self.effort,
        }
    }
}

impl Shared<Input> for Programs<'_> {
    fn with_subject(&self, work: &mut dyn FnMut(Subject<'_, Input>)) {
        work(self.subject());
    }
}

/// Inputs of which nothing is known but their bytes.
struct PlainText;

impl View<Input> for PlainText {
    fn text(&self, input: &Input) -> Vec<u8> {
        input.text.clone()
    }

    fn unit(&self) -> Option<Unit> {
        Some(Unit::Byte)
    }

    fn size(&self, input: &Input) -> usize {
        input.text.len()
    }
}

impl Format<Input> for PlainText {
    fn parse(&self, text: &[u8]) -> Result<Vec<Input>, String> {
        Ok(vec![Input { text: text.to_vec(), is_edited: false }])
    }
}
