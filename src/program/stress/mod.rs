//! From the user's files to a report on their program: first their tests, then a search.

mod cast;
mod checks;
mod subject;
mod suite;
mod test_files;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use cast::Cast;
use checks::Checks;
use suite::Suite;
pub(crate) use suite::TestResult;

use super::judge::Reference;
use super::{Cost, Host, NamedFiles, Protocol, Rejections, Tokens};
use crate::harness::campaign::Given;
use crate::harness::{Effort, Fault, Oracle, Report, Settings};

/// A program as the user gave it.
#[derive(Clone, Copy)]
pub(crate) struct Named<'a> {
    /// A file, or else a command.
    pub program: &'a Path,
    pub arguments: &'a [OsString],
}

/// Runs a campaign on a built-in problem. The oracle that it is given judges the solution on a pair
/// of an input and its right output.
pub(crate) type BuiltIn<'a> = &'a dyn Fn(
    &(dyn Oracle<(Vec<u8>, Vec<u8>)> + Sync),
    Effort,
    &Settings,
    Option<Given<'_>>,
) -> Report;

/// The programs, files and limits of one `stress` command.
pub(crate) struct Stress<'a> {
    pub name: &'a str,
    pub solution: Named<'a>,
    pub built_in: Option<BuiltIn<'a>>,
    pub reference: Option<Named<'a>>,
    pub generator: Option<Named<'a>>,
    pub validator: Option<Named<'a>>,
    pub checker: Option<Named<'a>>,
    pub interactor: Option<Named<'a>>,
    pub tests: &'a [PathBuf],
    pub given: Option<Given<'a>>,
    pub protocol: Protocol,
    pub tokens: Tokens,
    pub files: NamedFiles,
    pub time_limit: Duration,
    pub reference_time_limit: Duration,
    pub memory_limit: u64,
    pub sanitize: bool,
}

pub(crate) struct Stressed {
    pub report: Report,
    pub tests: Vec<TestResult>,
    /// The most time and memory that a passing run of the solution used.
    pub cost: Option<Cost>,
    /// If a validator made the inputs.
    pub rejections: Option<Rejections>,
    /// Whether the counterexample comes from one of the tests.
    pub is_from_test: bool,
    /// The environment variables that were read to build the programs.
    pub variables: BTreeSet<&'static str>,
}

impl Stress<'_> {
    /// This changes the resource limits of the whole process, and kills any child that other code
    /// in the process starts meanwhile.
    pub fn run(&self, settings: &Settings) -> Stressed {
        let (report, variables) = (Report::empty(self.name, settings.seed), BTreeSet::new());
        let mut stressed = Stressed {
            report,
            tests: Vec::new(),
            cost: None,
            rejections: None,
            is_from_test: false,
            variables,
        };
        let outcome = Host::new(self.memory_limit, settings.interrupt.clone())
            .map_err(|error| Fault::new(format!("cannot prepare to run programs: {error}")))
            .and_then(|host| {
                let outcome = self.run_on(&host, settings, &mut stressed);
                stressed.report.warnings.extend(host.interrupted_run());
                outcome
            });
        let report = &mut stressed.report;
        report.interrupted = settings.interrupt.is_raised();
        if let Err(fault) = outcome {
            report.fault =
                Some(if report.interrupted { Fault::new("no case was run") } else { fault });
        }
        stressed
    }

    fn run_on<'h>(
        &'h self,
        host: &'h Host,
        settings: &Settings,
        into: &mut Stressed,
    ) -> Result<(), Fault> {
        let tests = test_files::find(self.tests)?;
        let variables = Mutex::default();
        let cast = Cast::build(self, host, &variables)?;
        into.variables = variables.lock().expect("no thread panics").clone();
        let settings = &Settings { origin: cast.origin(), ..settings.clone() };
        let effort = if cast.starts_slowly() { Effort::INTERPRETER } else { Effort::PROGRAM };
        let mut warnings = cast.warnings(self);

        let (jury, maker) = cast.into_jury_and_maker(self)?;
        let (solution, reference) = (&jury.solution, jury.reference.as_ref());
        let mut checks =
            Checks { stress: self, jury: &jury, effort, settings, maker, rejections: None };

        let started = Instant::now();
        let suite = Suite::run(&tests, solution, reference, settings);
        let mut report = checks.after(&suite);
        report.elapsed = started.elapsed();
        if report.counterexample.is_none() && report.fault.is_none() {
            report.fault = solution.vacuity();
            warnings.extend(solution.warning());
            warnings.extend(reference.and_then(Reference::warning));
            report.remarks.extend(solution.cost().map(|cost| {
                let (seconds, memory) = (cost.time.as_secs_f64(), cost.memory_text());
                format!("the most that a run used: {seconds:.3} s, {memory}")
            }));
        }
        report.warnings.append(&mut warnings);
        (into.report, into.cost, into.rejections) = (report, solution.cost(), checks.rejections);
        (into.is_from_test, into.tests) = (suite.failed.is_some(), suite.results);
        Ok(())
    }
}
