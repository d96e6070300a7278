//! `crosscheck generate`

use std::io::{self, BufWriter, Write};

use super::Error;
use super::game::{self, GameRef};

#[derive(clap::Args)]
pub(super) struct Generate {
    /// The problem to make input for
    #[arg(value_parser = game::parser())]
    problem: GameRef,
    /// How many cases to print
    #[arg(long, value_name = "N", default_value_t = 100)]
    cases: u64,
    /// The cells or pieces in every case [default: any that the contest allows]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// The same seed prints the same file
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Generate {
    pub fn run(self) -> Result<(), Error> {
        let [possible, allowed] = self.problem.size_ranges();
        if let Some(size) = self.size.filter(|size| !possible.contains(size)) {
            let (least, most, unit) = (possible.start(), possible.end(), self.problem.unit());
            return Err(Error::Message(format!(
                "--size {size}: a case has {least} to {most} {unit}s"
            )));
        }
        let sizes = self.size.map_or(allowed.clone(), |size| size..=size);
        let mut seeds = fastrand::Rng::with_seed(self.seed);
        let mut output = BufWriter::new(io::stdout().lock());
        writeln!(output, "{}", self.cases)?;
        for _ in 0..self.cases {
            self.problem.write_random_case(&sizes, seeds.u64(..), &mut output)?;
        }
        Ok(output.flush()?)
    }
}
