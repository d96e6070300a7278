//! Times whole processes side by side. Taking turns spreads a machine's moods evenly over them,
//! which a harness that finishes one benchmark before the next cannot do.

use std::process::{Command, Stdio};
use std::time::Instant;

pub const CROSSCHECK: &str = env!("CARGO_BIN_EXE_crosscheck");

pub fn command(program: &str, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace()).stdout(Stdio::null());
    command
}

pub fn seconds(command: &mut Command) -> f64 {
    let started = Instant::now();
    let status = command.status().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(status.success(), "{command:?}: {status}");
    started.elapsed().as_secs_f64()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median of each measurement, over rounds in which each is taken once.
pub fn in_turns<const N: usize>(
    rounds: usize,
    mut measure: [&mut dyn FnMut() -> f64; N],
) -> [f64; N] {
    let rounds: Vec<[f64; N]> = (0..rounds).map(|_| measure.each_mut().map(|it| it())).collect();
    std::array::from_fn(|index| median(rounds.iter().map(|round| round[index]).collect()))
}
