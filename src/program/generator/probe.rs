//! Decides what kind of generator the user has.
//!
//! A *probe* runs it twice with the same draws and different seed arguments. That can show that the
//! seed or the clock matters, but never that it does not. So probes only choose between steering
//! and seeds. "Exhaustive" and "smallest" need `is_closed`, which analyses the source.

use super::Kind;
use super::seeded::{Seeded, with_seed};
use super::shims::Shimmed;
use super::steered::{Steered, SteeredWithSeed};
use crate::harness::Fault;
use crate::program::{Language, Program, Runner};

/// The arguments with which a generator is probed, to see whether they matter.
const PROBES: [u32; 4] = [2, 2_520, 61, 999];
/// A probe is stopped after this many draws.
const PROBED_DRAWS: usize = 20_000;

/// What besides its draws was seen to change a generator's output.
enum Influence {
    Nothing,
    Seed,
    /// Something that we do not control, such as the clock, so steering is of no use.
    OtherChance,
    /// It drew nothing at all.
    NoDraws,
}

/// The kind, and a warning if steering is impossible or incomplete. `compiled` is the generator
/// built with a shim, or why it could not be.
pub(super) fn kind_of<'a>(
    runner: Runner<'a>,
    compiled: Result<Program, String>,
) -> Result<(Box<dyn Kind + 'a>, Option<String>), Fault> {
    let (name, language) = (runner.program.name.clone(), runner.program.language);
    let unsteered = |seeded: Seeded<'a>, why: &str| {
        let warning = format!("{name} cannot be steered, and is run with seeds instead: {why}");
        Ok((Box::new(seeded) as _, Some(warning)))
    };
    let shimmed = match (language, compiled) {
        (Language::Python, _) => Shimmed::python(&runner)?,
        (Language::OldPython, _) => return unsteered(Seeded(runner), "that needs Python 3.9"),
        (_, Ok(program)) => {
            let arguments = program.arguments_with_seed(1);
            Shimmed::compiled(&runner, program, arguments)
        }
        (Language::C | Language::Cpp, Err(why)) => return unsteered(Seeded(runner), &why),
        _ => return Ok((Box::new(Seeded(runner)), None)),
    };
    let steered = Steered::new(runner, shimmed);
    if language == Language::Python && steered.is_closed()? {
        return Ok((Box::new(steered), None));
    }
    let why = match probe(&steered) {
        Ok(Influence::Nothing) => return Ok((Box::new(SteeredWithSeed(steered)), None)),
        Ok(Influence::Seed) => {
            let warning = format!(
                "with the same random numbers, {name} behaves differently for different seeds, so \
                 shrinking may stop early"
            );
            return Ok((Box::new(SteeredWithSeed(steered)), Some(warning)));
        }
        Ok(Influence::OtherChance) => {
            "with the same random numbers it prints different text. Does it use the clock?"
        }
        Ok(Influence::NoDraws) => "it takes no random numbers from a library that is known",
        Err(fault) if language == Language::Python => return Err(fault),
        // If the fault is its own, that will show without the shim too.
        Err(_) => "it failed with Crosscheck's code in it",
    };
    unsteered(steered.seeded, why)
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
            // Is it the seed argument or chance? One repeat with the first argument could match by
            // luck, so there are several.
            for _ in 0..3 {
                if again(1)? != first {
                    return Ok(Influence::OtherChance);
                }
            }
            seed_matters = true;
        }
    }
    Ok(match (draws, seed_matters) {
        (false, _) => Influence::NoDraws,
        (true, true) => Influence::Seed,
        (true, false) => Influence::Nothing,
    })
}
