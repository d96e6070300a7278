//! `crosscheck fuzz` and `fuzz_target!` beside a plain `derive(Arbitrary)` target and bolero, each from
//! an empty corpus and on one core.
//!
//! It needs cargo-fuzz, and leaves bolero out if there is no cargo-bolero. With an argument, it hunts
//! only the bugs whose rows contain that.

#[allow(dead_code)]
#[path = "../tests/planted/bugs/mod.rs"]
mod bugs;

use std::array;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const COLUMNS: &str =
    "`crosscheck fuzz` | `fuzz_target!` | Plain | bolero |\n| --- | --: | --: | --: | --: |";
const SEEDS: u64 = 5;
const SECONDS: u32 = 10;
const DEEP: [&str; 14] = [
    "protocol",
    "cache",
    "constants",
    "negative",
    "widths",
    "keywords",
    "pattern",
    "relation",
    "checksum",
    "header",
    "threshold",
    "difference",
    "fallback",
    "history",
];

fn main() {
    let fuzzers = Fuzzers::build();
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let cannon = bugs::cannon::BUGS.iter().map(|bug| ("cannon", bug.0));
    let chess = bugs::chess::BUGS.iter().map(|bug| ("chess", bug.0));
    let hunts = DEEP.into_iter().map(|bug| ("deep", bug)).chain(cannon).chain(chess);

    println!("| Bug | {COLUMNS}");
    for (target, bug) in hunts.filter(|(target, bug)| format!("{target}: {bug}").contains(&wanted))
    {
        let times = fuzzers.runs(target, bug, SECONDS, |run| run.found_after);
        println!(
            "| {target}: {bug} | {} |",
            times.map(|it| it.map(cell).unwrap_or_default()).join(" | ")
        );
    }

    println!("\n| Runs a second | {COLUMNS}");
    for input in
        ["pair", "list"].into_iter().filter(|it| format!("trivial: {it}").contains(&wanted))
    {
        let rates = fuzzers.runs("deep", input, 3, |run| run.rate).map(|it| it.map(median));
        let plain = rates[2].expect("it always runs");
        let cells = rates.map(|it| it.map(|rate| format!("{rate:.0} ({:.2})", rate / plain)));
        println!("| {input} | {} |", cells.map(Option::unwrap_or_default).join(" | "));
    }
}

fn guided(bug: &str, seed: u64, seconds: u32) -> Run {
    let package = Path::new("benches/libfuzzer");
    for folder in ["counterexamples", "crosscheck-corpus"] {
        let _ = std::fs::remove_dir_all(package.join(folder));
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_crosscheck"));
    command.args(
        format!("fuzz --test deep --json --jobs 1 --seed {seed} --time {seconds}").split(' '),
    );
    let output = command.current_dir(package).env("BUG", bug).output().unwrap();
    let line = output.stdout.split(|&byte| byte == b'\n').next().unwrap();
    let report: serde_json::Value = serde_json::from_slice(line).expect("it did not run");
    let number = |field: &str| report[field].as_f64().unwrap_or(f64::INFINITY);
    Run { found_after: number("found_after"), rate: number("cases") / number("seconds") }
}

/// How many runs found the bug, with the median time.
fn cell(times: Vec<f64>) -> String {
    let found = times.iter().filter(|time| time.is_finite()).count();
    match median(times) {
        time if time.is_finite() => format!("{found} of {SEEDS}, {time:.2} s"),
        _ => format!("{found} of {SEEDS}"),
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

struct Fuzzers {
    /// Where the targets of cargo-fuzz are built.
    folder: PathBuf,
    has_bolero: bool,
}

struct Run {
    /// Seconds from the start of the process, or infinity.
    found_after: f64,
    /// Runs a second, if it found nothing.
    rate: f64,
}

impl Fuzzers {
    fn build() -> Self {
        let mut build = Command::new("cargo");
        build.args(["fuzz", "build", "--sanitizer=none", "--fuzz-dir=benches/libfuzzer"]);
        assert!(build.arg("--target-dir=fuzz/target").status().unwrap().success());
        let host = Command::new("rustc").args(["--print", "host-tuple"]).output().unwrap().stdout;
        let folder = ["fuzz/target", str::from_utf8(&host).unwrap().trim(), "release"];
        let has_bolero = Command::new("cargo-bolero").arg("--version").output().is_ok();
        Self { folder: folder.iter().collect(), has_bolero }
    }

    /// For each column that applies, a figure for each seed. The fuzzers take turns.
    fn runs(
        &self,
        target: &str,
        bug: &str,
        seconds: u32,
        figure: fn(Run) -> f64,
    ) -> [Option<Vec<f64>>; 4] {
        let is_deep = target == "deep";
        let plain = if is_deep { "plain_deep" } else { "plain_games" };
        let all = |seed| {
            [
                is_deep.then(|| guided(bug, seed, seconds)),
                Some(self.cargo_fuzz(target, bug, seed, seconds)),
                Some(self.cargo_fuzz(plain, bug, seed, seconds)),
                (is_deep && self.has_bolero).then(|| bolero(bug, seed, seconds)),
            ]
            .map(|run| run.map(figure))
        };
        let runs = Vec::from_iter((1..=SEEDS).map(all));
        array::from_fn(|column| runs.iter().map(|run| run[column]).collect())
    }

    fn cargo_fuzz(&self, target: &str, bug: &str, seed: u64, seconds: u32) -> Run {
        let scratch = tempfile::tempdir().unwrap();
        let mut command = Command::new(self.folder.join(target).canonicalize().unwrap());
        libfuzzer(command.current_dir(&scratch).args(flags(seed, seconds)), bug, None)
    }
}

fn bolero(bug: &str, seed: u64, seconds: u32) -> Run {
    let (scratch, mut command) = (tempfile::tempdir().unwrap(), Command::new("cargo-bolero"));
    command.args(["test", "deep", "--sanitizer=NONE"]).current_dir("benches/bolero");
    for folder in ["--corpus-dir", "--crashes-dir"] {
        command.arg(folder).arg(scratch.path().join(folder));
    }
    command.args(flags(seed, seconds).map(|flag| format!("--engine-args={flag}")));
    // Cargo runs first.
    libfuzzer(&mut command, bug, Some("INFO: Running"))
}

fn flags(seed: u64, seconds: u32) -> [String; 4] {
    let (seed, time) = (format!("-seed={seed}"), format!("-max_total_time={seconds}"));
    [seed, time, "-verbosity=0".into(), "-print_final_stats=1".into()]
}

/// With a `first_line`, the clock starts there.
fn libfuzzer(command: &mut Command, bug: &str, first_line: Option<&str>) -> Run {
    const FOUND: [&str; 3] = ["Crosscheck found a failure", "panicked at", "Test Failure"];
    // A backtrace would be made before the failure is told.
    command.env_remove("RUST_BACKTRACE");
    let mut started = Instant::now();
    let mut child =
        command.env("BUG", bug).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut run = Run { found_after: f64::INFINITY, rate: f64::NAN };
    for line in BufReader::new(child.stderr.take().unwrap()).split(b'\n') {
        let line = String::from_utf8_lossy(&line.unwrap()).into_owned();
        if first_line.is_some_and(|first| line.starts_with(first)) {
            started = Instant::now();
        } else if FOUND.iter().any(|words| line.contains(words)) {
            run.found_after = started.elapsed().as_secs_f64();
            child.kill().unwrap();
            break;
        } else if let Some(runs) = line.strip_prefix("stat::number_of_executed_units:") {
            run.rate = runs.trim().parse::<f64>().unwrap() / started.elapsed().as_secs_f64();
        }
    }
    assert!(child.wait().unwrap().success() || run.found_after.is_finite(), "{command:?} broke");
    run
}
