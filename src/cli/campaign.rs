//! What `verify` and `stress` share: their flags, the progress bar, and how a report is printed.

use std::ffi::OsString;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::builder::styling::AnsiColor;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::{Error, Status, json};
use crate::harness::report::printable;
use crate::harness::{Interrupt, Progress, Report, Settings, Verdict};

/// The bar's positions.
const WHOLE: u64 = 1_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub(super) struct Flags {
    /// Search for this long, such as 500ms, 30s or 2min [default: 10s for stress, 2s a problem
    /// for verify, and no limit with --cases or --exhaustive]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub time: Option<Duration>,
    /// Stop after this many cases
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub cases: Option<u64>,
    /// One seed and case count give the same run [default: a new seed each time]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many threads to use, at most 1024 [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Shrink for at most this long
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "30s")]
    shrink_time: Duration,
    /// Print one JSON object a line in place of the report
    #[arg(long)]
    pub json: bool,
}

/// A positive time. A bare number is seconds.
pub(super) fn duration(text: &str) -> Result<Duration, String> {
    let parsed = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string()),
        Err(_) => humantime::parse_duration(text).map_err(|error| error.to_string()),
    };
    parsed.and_then(
        |time| if time.is_zero() { Err("it must be more than zero".into()) } else { Ok(time) },
    )
}

impl Flags {
    /// `default_time` holds if neither a time nor a count was given.
    pub fn settings(&self, default_time: Option<Duration>) -> Result<Settings, Error> {
        let mut settings = Settings::default().shrink_time(self.shrink_time);
        // Small enough to type, and for any reader of JSON to hold exactly.
        settings.seed = self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
        settings.cases = self.cases;
        settings.time = self.time.or(default_time.filter(|_| self.cases.is_none()));
        settings.jobs = self.jobs.map_or(settings.jobs, usize::from);
        settings.interrupt = interrupt_on_signal()?;
        Ok(settings)
    }

    /// Prints a report, and returns the status that goes with it even if nobody is reading.
    pub fn print(&self, report: &Report) -> Result<Status, Error> {
        let (status, colour) = match report.verdict() {
            Verdict::Agreed => (Status::Agreed, AnsiColor::Green),
            Verdict::CouldNotCheck => (Status::CouldNotCheck, AnsiColor::Yellow),
            _ => (Status::Counterexample, AnsiColor::Red),
        };
        let text = Report { warnings: Vec::new(), ..report.clone() }.to_string();
        let (headline, rest) = text.split_once('\n').unwrap_or((&text, ""));
        let style = colour.on_default().bold();
        let prose = format!("{style}{headline}{style:#}\n{rest}");

        let mut written = Ok(());
        if self.json {
            written = writeln!(io::stdout(), "{}", json::line(report));
        }
        if status == Status::CouldNotCheck {
            let _ = write!(anstream::stderr(), "{prose}");
        } else if !self.json {
            written = write!(anstream::stdout(), "{prose}");
        }
        for warning in &report.warnings {
            let _ = writeln!(io::stderr(), "warning: {}", printable(warning));
        }
        match written {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(status),
        }
    }
}

fn interrupt_on_signal() -> Result<Interrupt, Error> {
    let interrupt = Interrupt::default();
    let raised = interrupt.clone();
    let mut first = None;
    let on_signal = move || {
        raised.raise();
        // A solver that never returns never sees the request. Two at once are one key press.
        if first.get_or_insert_with(Instant::now).elapsed() > Duration::from_secs(1) {
            std::process::exit(2);
        }
    };
    ctrlc::set_handler(on_signal)
        .map_err(|error| Error::Message(format!("cannot catch Ctrl-C: {error}")))?;
    Ok(interrupt)
}

/// Calls `run` with a bar on stderr, if that is a terminal.
pub(super) fn with_progress<T>(
    name: &str,
    settings: &Settings,
    run: impl FnOnce(&Settings) -> T,
) -> T {
    let has_end = settings.time.is_some() || settings.cases.is_some();
    let template =
        if has_end { "{prefix} [{bar:24}] {wide_msg}" } else { "{prefix} {spinner} {wide_msg}" };
    let style =
        ProgressStyle::with_template(template).expect("a valid template").progress_chars("=> ");
    let bar = ProgressBar::new(WHOLE).with_style(style).with_prefix(printable(name));
    if bar.is_hidden() {
        return run(settings);
    }
    bar.set_message("getting ready");
    bar.enable_steady_tick(Duration::from_millis(100));
    let (shown, time, limit) = (bar.clone(), settings.time, settings.cases);
    let started = std::sync::OnceLock::new();
    let watch = move |progress| match progress {
        Progress::Searching { cases } => {
            let elapsed = started.get_or_init(Instant::now).elapsed();
            let of_time = time.map_or(0.0, |time| elapsed.div_duration_f64(time));
            let of_cases = limit.map_or(0.0, |limit| cases as f64 / limit as f64);
            shown.set_position((of_time.max(of_cases) * WHOLE as f64) as u64);
            shown.set_message(format!("{} cases", HumanCount(cases)));
        }
        Progress::Shrinking { pass, candidates } => {
            shown.set_message(format!(
                "shrinking a failure, {pass}: {} tried",
                HumanCount(candidates)
            ));
        }
    };
    let result = run(&Settings { watch: Arc::new(watch), ..settings.clone() });
    bar.finish_and_clear();
    result
}

/// `crosscheck` and these words, quoted for a shell.
pub(super) fn command_line(words: impl IntoIterator<Item = OsString>) -> String {
    let quoted = words.into_iter().map(|word| {
        let word = word.to_string_lossy();
        shlex::try_quote(&word).map_or_else(|_| word.to_string(), |quoted| quoted.into_owned())
    });
    quoted.fold("crosscheck".to_owned(), |line, word| format!("{line} {word}"))
}
