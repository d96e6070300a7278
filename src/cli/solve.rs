//! `crosscheck solve`

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use super::Error;
use super::game::{self, GameRef};
use crate::contest::{Method, SolveError};

#[derive(clap::Args)]
pub(super) struct Solve {
    /// The problem that the file is for
    #[arg(value_parser = game::parser())]
    problem: GameRef,
    /// The file to read. Without it, or with `-`, standard input
    file: Option<PathBuf>,
    /// Use the naive solver, which gives up on hard boards
    #[arg(long)]
    reference: bool,
    /// Draw each move or capture after the answer
    #[arg(long)]
    explain: bool,
}

impl Solve {
    pub fn run(self) -> Result<(), Error> {
        let file = self.file.filter(|path| path.as_os_str() != "-");
        let name = file.as_ref().map_or("standard input".into(), |path| path.to_string_lossy());
        let in_file = |error: &dyn std::fmt::Display| Error::Message(format!("{name}: {error}"));
        let mut input: Box<dyn Read> = match &file {
            Some(path) => Box::new(File::open(path).map_err(|error| in_file(&error))?),
            None => Box::new(io::stdin().lock()),
        };
        let method = Method::default().reference(self.reference).explain(self.explain);
        match self.problem.solve(&mut input, &mut io::stdout().lock(), method) {
            Ok(()) => Ok(()),
            Err(SolveError::Write(error)) => Err(Error::Output(error)),
            Err(error) => Err(in_file(&error)),
        }
    }
}
