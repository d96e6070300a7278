//! Decides what kind of generator the user has.
//!
//! A few probes can show that the seed or the clock matters, but never that it does not. So they
//! only choose between steering and seeds. Whether anything may be claimed rests on the source.

use super::Kind;
use super::seeded::{Seeded, with_seed};
use super::steered::{Steered, SteeredWithSeed};
use crate::harness::Fault;
use crate::program::{Language, Runner};

/// The arguments with which a generator is probed, to see whether they matter.
const PROBES: [u32; 4] = [2, 2_520, 61, 999];
/// A probe is cut after this many draws.
const PROBED_DRAWS: usize = 20_000;

/// What besides its draws was seen to change a generator's output.
enum Influence {
    Nothing,
    Seed,
    /// So much that steering is of no use.
    OtherChance,
}

/// The kind, and a warning if it is less than the user may expect.
pub(super) fn kind_of<'a>(
    runner: Runner<'a>,
    name: &str,
) -> Result<(Box<dyn Kind + 'a>, Option<String>), Fault> {
    let seeded = |seeded: Seeded<'a>, warning| Ok((Box::new(seeded) as _, warning));
    let steered = match runner.program.language {
        Language::OldPython => {
            return seeded(
                Seeded(runner),
                Some(format!("steering needs Python 3.9, so {name} is run with seeds instead")),
            );
        }
        Language::Python => Steered::python(runner)?,
        _ => return seeded(Seeded(runner), None),
    };
    if steered.is_closed()? {
        return Ok((Box::new(steered), None));
    }
    let warning = match probe(&steered)? {
        Influence::Nothing => None,
        Influence::Seed => Some(format!(
            "with the same choices from `random`, {name} behaves differently for different seeds, \
             so shrinking may stop early"
        )),
        Influence::OtherChance => {
            return seeded(
                steered.seeded,
                Some(format!(
                    "with the same choices from `random`, {name} prints different text (numpy? the \
                 clock?), so it cannot be steered, and is run with seeds instead"
                )),
            );
        }
    };
    Ok((Box::new(SteeredWithSeed(steered)), warning))
}

fn probe(generator: &Steered<'_>) -> Result<Influence, Fault> {
    let (mut seed_matters, mut draws) = (false, false);
    let terms = |argument| generator.terms(argument, PROBED_DRAWS, PROBED_DRAWS);
    for (argument, seed) in PROBES.into_iter().zip(0..) {
        let first = generator.ask(&terms(1).natural(seed))?;
        draws |= first.1.count > 0;
        let again = |argument| generator.ask(&terms(argument).replay(&first.1.choices, true));
        // The draws are compared too, since the argument may only have widened their bounds.
        if again(argument).map_err(|fault| with_seed(argument, fault))? != first {
            // The clock may not tick, nor a coin differ, within one repeat.
            for _ in 0..3 {
                if again(1)? != first {
                    return Ok(Influence::OtherChance);
                }
            }
            seed_matters = true;
        }
    }
    Ok(match (seed_matters, draws) {
        (false, _) => Influence::Nothing,
        (true, true) => Influence::Seed,
        (true, false) => Influence::OtherChance,
    })
}
