//! `crosscheck stress`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use clap::ArgGroup;

use super::campaign::{Flags, command_line, duration, with_progress};
use super::game::{self, GameRef};
use super::{Error, Status};
use crate::harness::campaign::Given;
use crate::harness::store::read_input;
use crate::harness::{Fault, Report, Settings};
use crate::program::{self, Judging, OwnProblem, Protocol, Tokens};
use crate::text::with_plain_lines;

const DEFAULT_TIME: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(
    group(ArgGroup::new("task").args(["problem", "reference"]).required(true)),
    group(ArgGroup::new("inputs").args(["generator", "from"]).multiple(true)),
    after_help = "A PROGRAM is an executable, or a source file in C, C++, Rust, Python, Java, Go \
                  or JavaScript. It runs with your rights: this is no sandbox."
)]
pub(super) struct Stress {
    /// Your solution
    #[arg(value_name = "PROGRAM")]
    solution: PathBuf,

    /// The built-in problem that it solves
    #[arg(long, value_parser = game::parser(), help_heading = "Problem")]
    problem: Option<GameRef>,
    /// For any other problem, a solution that is slow but right
    #[arg(long, value_name = "PROGRAM", requires = "inputs", help_heading = "Problem")]
    reference: Option<PathBuf>,
    /// Prints one input, given a seed as its argument
    #[arg(
        long = "gen",
        value_name = "PROGRAM",
        conflicts_with = "problem",
        help_heading = "Problem"
    )]
    generator: Option<PathBuf>,
    /// An argument for the generator, after the seed. Repeat it for more
    #[arg(
        long,
        value_name = "WORD",
        requires = "generator",
        allow_hyphen_values = true,
        help_heading = "Problem"
    )]
    gen_arg: Vec<OsString>,
    /// Accepts valid input, so that the text itself can be reduced
    #[arg(long, value_name = "PROGRAM", conflicts_with = "problem", help_heading = "Problem")]
    validator: Option<PathBuf>,
    /// Start from this failing input
    #[arg(long, value_name = "FILE", help_heading = "Problem")]
    from: Option<PathBuf>,

    /// Judges the output, where many answers are right
    #[arg(long, value_name = "PROGRAM", help_heading = "Judging")]
    checker: Option<PathBuf>,
    /// How the checker and the validator are called
    #[arg(long, value_enum, default_value_t, help_heading = "Judging")]
    protocol: Protocol,
    /// The absolute or relative error allowed in numbers, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = tolerance, conflicts_with = "checker", help_heading = "Judging")]
    tolerance: Option<f64>,
    /// Take YES for yes
    #[arg(long, conflicts_with = "checker", help_heading = "Judging")]
    ignore_case: bool,
    /// For one run of the solution
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "2s", help_heading = "Judging")]
    time_limit: Duration,
    /// For one run of the solution. M and G are powers of two
    #[arg(long, value_name = "SIZE", value_parser = memory, default_value = "256M", help_heading = "Judging")]
    memory_limit: u64,
    /// For one run of the reference [default: the time limit]
    #[arg(long, value_name = "TIME", value_parser = duration, conflicts_with = "problem", help_heading = "Judging")]
    reference_time_limit: Option<Duration>,

    /// Save and replay counterexamples in DIR [default: counterexamples/ and the solution's name]
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or("expected a number that is not negative, such as 1e-6")
}

/// Judges mean powers of two by M and MB, and megabytes by a bare number.
fn memory(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_ascii_lowercase();
    let binary = match lower.trim_end_matches("ib").trim_end_matches('b') {
        prefixed if prefixed.ends_with(['k', 'm', 'g', 't']) => format!("{prefixed}ib"),
        bare if bare == lower => format!("{bare}mib"),
        _ => lower,
    };
    let bytes = binary.parse::<ByteSize>().ok().map(|size| size.as_u64());
    bytes
        .filter(|bytes| (1 << 20..=1 << 40).contains(bytes))
        .ok_or("expected a size from 1M to 1024G, such as 256M".into())
}

impl Stress {
    pub fn run(self) -> Result<Status, Error> {
        if self.from.is_some() && self.reference.is_some() && self.validator.is_none() {
            let why =
                "--from needs --validator: nothing else can tell whether a reduced text is valid";
            return Err(Error::Message(why.to_owned()));
        }
        let stem = self.solution.file_stem().unwrap_or_default();
        let folder = self.save.clone().unwrap_or_else(|| Path::new("counterexamples").join(stem));
        let settings = self.flags.settings(Some(DEFAULT_TIME))?.save_in(folder);
        let name = self.problem.map_or(stem.to_string_lossy(), |game| game.name().into());

        let outcome = with_progress(&name, &settings, |settings| self.campaign(&name, settings));
        let mut report = outcome.unwrap_or_else(|fault| {
            let interrupted = settings.interrupt.is_raised();
            let fault = if interrupted { Fault::new("no case was run") } else { fault };
            Report { fault: Some(fault), interrupted, ..Report::empty(&name, settings.seed) }
        });
        if let Some(counterexample) = &report.counterexample {
            // A saved input is replayed first. Any other has to be found again.
            let seed = ["--seed".into(), report.seed.to_string().into()];
            let needs_seed = counterexample.saved.is_none() && self.flags.seed.is_none();
            let words = std::env::args_os().skip(1).chain(seed.into_iter().filter(|_| needs_seed));
            report.reproduce = Some(command_line(words));
        }
        self.flags.print(&report)
    }

    fn campaign(&self, name: &str, settings: &Settings) -> Result<Report, Fault> {
        let read = |path: &Path| {
            let text = read_input(path).and_then(|bytes| with_plain_lines(&bytes));
            text.map_err(|error| Fault::new(format!("{}: {error}", path.display())))
        };
        let text = self.from.as_deref().map(read).transpose()?;
        let given =
            self.from.as_deref().zip(text.as_deref()).map(|(path, text)| Given { path, text });
        let judging = Judging {
            solution: &self.solution,
            checker: self.checker.as_deref(),
            protocol: self.protocol,
            tokens: Tokens { tolerance: self.tolerance, ignore_case: self.ignore_case },
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
        };
        let stress = program::Stress::new(judging, settings.interrupt.clone())?;
        let Some(reference) = &self.reference else {
            let game = self.problem.expect("clap asks for a problem or a reference");
            return stress
                .with_answers(|judge, effort| game.stress(judge, effort, settings, given));
        };
        let problem = OwnProblem {
            name,
            reference,
            reference_time_limit: self.reference_time_limit.unwrap_or(self.time_limit),
            generator: self.generator.as_deref(),
            generator_arguments: &self.gen_arg,
            validator: self.validator.as_deref(),
        };
        stress.with_reference(&problem, settings, given)
    }
}
