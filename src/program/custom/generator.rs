//! The user's generator: steered if it is Python that keeps to `random`, and otherwise seeded.

use std::time::{Duration, Instant};

use crate::harness::{Choice, Fault, Plan, Unmade};
use crate::program::process::Python;
use crate::program::python::{Drawn, Steered};
use crate::program::{Helper, Limits};

/// Seeds fit a 32-bit `int`, which is what most generators parse them into.
const LARGEST_SEED: u32 = i32::MAX as u32;
const SEED_SITE: u64 = 1 << 15;
/// The arguments with which a script is probed, to see whether they matter.
const PROBES: [u32; 12] = [2, 2_520, 3, 4, 5, 10, 60, 100, 999, 1_000, 10_001, 27_720];
const PROBING_TIME: Duration = Duration::from_millis(500);

pub(super) struct Generator<'a> {
    pub helper: Helper<'a>,
    mode: Mode<'a>,
    /// Why a Python script is not steered.
    pub warning: Option<String>,
}

enum Mode<'a> {
    Steered(Steered<'a>),
    /// The script does more with its argument than seed `random`, so that is a choice too.
    SteeredWithSeed(Steered<'a>),
    Seeded,
}

impl<'a> Generator<'a> {
    pub fn new(helper: Helper<'a>) -> Result<Self, Fault> {
        let (mut mode, mut warning) = (Mode::Seeded, None);
        let name = helper.program.source.display();
        if helper.program.python == Some(Python::Old) {
            warning =
                Some(format!("steering needs Python 3.9, so {name} is run with seeds instead"));
        } else if helper.program.python.is_some() {
            mode = probe(Steered::new(helper.host, helper.program.clone())?)?;
            warning = match mode {
                Mode::Steered(_) => None,
                Mode::SteeredWithSeed(_) => Some(format!(
                    "with the same choices from `random`, {name} behaves differently for \
                     different seeds, so shrinking may stop early"
                )),
                Mode::Seeded => Some(format!(
                    "with the same choices from `random`, {name} prints different text (numpy? \
                     the clock?), so it cannot be steered, and is run with seeds instead"
                )),
            };
        }
        Ok(Self { helper, mode, warning })
    }

    pub fn is_steerable(&self) -> bool {
        !matches!(self.mode, Mode::Seeded)
    }

    pub fn run(&self, plan: Plan<'_>) -> Result<Drawn, Unmade> {
        let (seed, rest) = split_seed(plan);
        let argument = seed.value as u32;
        let drawn = match (&self.mode, plan) {
            (Mode::Steered(script), _) => return script.run(&plan, 1).map_err(Unmade::Fault),
            (Mode::SteeredWithSeed(script), _) => script.run(&rest, argument),
            (Mode::Seeded, Plan::Random { .. }) => self.run_seeded(argument),
            (Mode::Seeded, Plan::Replay { .. }) => return Err(Unmade::Rejected),
        };
        let (choices, text) = drawn.map_err(|fault| Unmade::Fault(with_seed(argument, fault)))?;
        Ok(([vec![seed], choices].concat(), text))
    }

    fn run_seeded(&self, seed: u32) -> Result<Drawn, Fault> {
        let run = self.helper.run(&[seed.to_string().as_ref()], b"", Limits::HELPER)?;
        Ok((Vec::new(), Some(self.helper.program.generated(run)?)))
    }
}

fn with_seed(seed: u32, fault: Fault) -> Fault {
    Fault { message: format!("with the seed {seed}, {}", fault.message), ..fault }
}

/// The seed argument as the first choice, and the plan for the others.
fn split_seed(plan: Plan<'_>) -> (Choice, Plan<'_>) {
    let (value, rest) = match plan {
        // Seeds start small, as in a shell loop, since some generators take theirs as a size.
        Plan::Random { seed, ordinal } => (
            i128::from(
                seed % ordinal.saturating_mul(64).saturating_add(16).min(LARGEST_SEED.into()),
            ) + 1,
            plan,
        ),
        Plan::Replay { tape, lenient, most } => {
            let (seed, tape) =
                tape.split_first().map_or((1, tape), |(seed, rest)| (seed.value, rest));
            (seed, Plan::Replay { tape, lenient, most: most.saturating_sub(1) })
        }
    };
    let high = LARGEST_SEED.into();
    (Choice { value: value.clamp(1, high), low: 1, high, site: SEED_SITE }, rest)
}

/// Finds out what the script's output depends on, by replaying a few cases.
fn probe(script: Steered<'_>) -> Result<Mode<'_>, Fault> {
    let started = Instant::now();
    let (mut seed_matters, mut draws) = (false, false);
    for (argument, round) in PROBES.into_iter().zip(0..) {
        let first = script.run(&Plan::Random { seed: round, ordinal: round }, 1)?;
        draws |= !first.0.is_empty();
        let plan = Plan::Replay { tape: &first.0, lenient: true, most: 2 * first.0.len() + 1000 };
        // The draws are compared too, since the argument may only have widened their bounds.
        if script.run(&plan, argument).map_err(|fault| with_seed(argument, fault))? != first {
            // The clock may not tick, nor a coin differ, within one repeat.
            for _ in 0..3 {
                if script.run(&plan, 1)? != first {
                    return Ok(Mode::Seeded);
                }
            }
            seed_matters = true;
        }
        if round >= 1 && started.elapsed() > PROBING_TIME {
            break;
        }
    }
    Ok(match (seed_matters, draws) {
        (false, _) => Mode::Steered(script),
        (true, true) => Mode::SteeredWithSeed(script),
        (true, false) => Mode::Seeded,
    })
}
