//! A generator that is run as `gen SEED`, and of which nothing more is known.

use super::Kind;
use crate::harness::source::{Drawn, Plan, Seed};
use crate::harness::{Control, Fault, NoCase};
use crate::program::Runner;

/// Seeds fit a 32-bit `int`, which is what most generators parse them into.
pub(super) const LARGEST_SEED: u32 = i32::MAX as u32;

pub(super) struct Seeded<'a>(pub Runner<'a>);

/// Arguments start small, as in a shell loop, since some generators take theirs as a size.
pub(super) fn argument(Seed { value, ordinal }: Seed) -> u32 {
    (value % ordinal.saturating_mul(64).saturating_add(16).min(LARGEST_SEED.into())) as u32 + 1
}

pub(super) fn with_seed(seed: u32, fault: Fault) -> Fault {
    Fault { message: format!("with the seed {seed}, {}", fault.message), ..fault }
}

impl Seeded<'_> {
    /// The seed counts as one draw, but is not recorded, so it does not shrink.
    pub fn run(&self, seed: u32) -> Result<Drawn, Fault> {
        let run = self.0.help(&self.0.program.arguments_with_seed(seed), b"")?;
        Ok(Drawn { count: 1, choices: Vec::new(), text: Some(self.0.program.generated(run)?) })
    }
}

impl Kind for Seeded<'_> {
    fn control(&self) -> Control {
        Control::Seed
    }

    fn print(&self, plan: Plan<'_>) -> Result<Drawn, NoCase> {
        let Plan::Random { seed, .. } = plan else { return Err(NoCase::Rejected) };
        let seed = argument(seed);
        self.run(seed).map_err(|fault| NoCase::Fault(with_seed(seed, fault)))
    }
}
