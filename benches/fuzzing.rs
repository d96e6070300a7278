//! `fuzz_target!` beside a plain `derive(Arbitrary)` target, each from an empty corpus.
//!
//! It needs cargo-fuzz. With an argument, it hunts only the bugs whose rows contain that.

#[allow(dead_code)]
#[path = "../tests/planted/bugs/mod.rs"]
mod bugs;

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

const SEEDS: u64 = 5;
const SECONDS: u32 = 10;
const DEEP: [&str; 9] = [
    "protocol",
    "cache",
    "constants",
    "negative",
    "widths",
    "keywords",
    "pattern",
    "relation",
    "checksum",
];

fn main() {
    let targets = Targets::build();
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let cannon = bugs::cannon::BUGS.iter().map(|bug| ("cannon", "plain_games", bug.0));
    let chess = bugs::chess::BUGS.iter().map(|bug| ("chess", "plain_games", bug.0));
    let hunts = DEEP.into_iter().map(|bug| ("deep", "plain_deep", bug)).chain(cannon).chain(chess);

    println!(
        "| Bug | `fuzz_target!` | Slowest | Plain | Slowest |\n| --- | --: | --: | --: | --: |"
    );
    for (ours, plain, bug) in
        hunts.filter(|(ours, _, bug)| format!("{ours}: {bug}").contains(&wanted))
    {
        let both =
            |seed| [ours, plain].map(|target| targets.run(target, bug, seed, SECONDS).found_after);
        let (our_times, plain_times) = (1..=SEEDS).map(both).map(Into::into).unzip();
        println!("| {ours}: {bug} | {} | {} |", cells(our_times), cells(plain_times));
    }

    println!(
        "\n| A trivial check | `fuzz_target!`, runs a second | Plain | Ratio |\n| --- | --: | --: | --: |"
    );
    for input in
        ["pair", "list"].into_iter().filter(|it| format!("trivial: {it}").contains(&wanted))
    {
        let both =
            |seed| ["deep", "plain_deep"].map(|target| targets.run(target, input, seed, 3).rate);
        let rates: (Vec<_>, Vec<_>) = (1..=SEEDS).map(both).map(Into::into).unzip();
        let (ours, plain) = (median(rates.0), median(rates.1));
        println!("| {input} | {ours:.0} | {plain:.0} | {:.2} |", ours / plain);
    }
}

/// How many runs found the bug with the median time, and the slowest time.
fn cells(times: Vec<f64>) -> String {
    let show = |time: f64| if time.is_finite() { format!("{time:.2} s") } else { "missed".into() };
    let found = times.iter().filter(|time| time.is_finite()).count();
    let slowest = times.iter().copied().fold(0.0, f64::max);
    format!("{found} of {SEEDS}, {} | {}", show(median(times)), show(slowest))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The folder that they are built in.
struct Targets(PathBuf);

struct Run {
    /// Seconds from the start of the process, or infinity.
    found_after: f64,
    /// Runs a second, if it found nothing.
    rate: f64,
}

impl Targets {
    fn build() -> Self {
        let build = ["fuzz", "build", "--sanitizer=none", "--fuzz-dir=benches/libfuzzer"];
        assert!(
            Command::new("cargo")
                .args(build)
                .arg("--target-dir=fuzz/target")
                .status()
                .unwrap()
                .success()
        );
        let host = Command::new("rustc").args(["--print", "host-tuple"]).output().unwrap().stdout;
        Self(["fuzz/target", String::from_utf8(host).unwrap().trim(), "release"].iter().collect())
    }

    fn run(&self, target: &str, bug: &str, seed: u64, seconds: u32) -> Run {
        let scratch = tempfile::tempdir().unwrap();
        let mut command = Command::new(self.0.join(target).canonicalize().unwrap());
        command.current_dir(&scratch).env("BUG", bug).stderr(Stdio::piped());
        command.args([format!("-seed={seed}"), format!("-max_total_time={seconds}")]);
        let started = Instant::now();
        let mut child = command.args(["-verbosity=0", "-print_final_stats=1"]).spawn().unwrap();
        let mut run = Run { found_after: f64::INFINITY, rate: f64::NAN };
        for line in BufReader::new(child.stderr.take().unwrap()).split(b'\n') {
            let line = String::from_utf8_lossy(&line.unwrap()).into_owned();
            if line.starts_with("Crosscheck found a failure") || line.contains("panicked at") {
                run.found_after = started.elapsed().as_secs_f64();
                child.kill().unwrap();
                break;
            } else if let Some(runs) = line.strip_prefix("stat::number_of_executed_units:") {
                run.rate = runs.trim().parse::<f64>().unwrap() / started.elapsed().as_secs_f64();
            }
        }
        assert!(
            child.wait().unwrap().success() || run.found_after.is_finite(),
            "{target} broke on {bug}"
        );
        run
    }
}
