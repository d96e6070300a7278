//! From a seed to a case.

use crate::harness::settings::Deadline;
use crate::harness::source::Seed;
use crate::harness::{Case, Choices, Fault, NoCase, Recipe, Record, Subject};

/// How often a generator may reject one random case before it counts as broken.
const MOST_REJECTIONS: u64 = 10_000;

/// The first case from `seed` that the generator and the oracle accept. Its record may have no
/// tape. `None` if the deadline comes first.
pub(in crate::harness) fn random_case(
    subject: &Subject<'_>,
    seed: Seed,
    deadline: &Deadline,
) -> Result<Option<(Case, Record)>, Fault> {
    let mut seeds = fastrand::Rng::with_seed(seed.value);
    for refused in 0..MOST_REJECTIONS {
        let seed = Seed { value: seeds.u64(..), ..seed };
        match subject.generator.make(Choices::random(seed)) {
            Ok((mut case, record)) if subject.oracle.admits(&case, refused) => {
                case.recipe = Some(Recipe::Random(seed));
                return Ok(Some((case, record)));
            }
            Err(NoCase::Fault(fault)) => return Err(fault),
            _ if deadline.has_passed() => return Ok(None),
            _ => {}
        }
    }
    Err(Fault::new(format!("the generator rejected {MOST_REJECTIONS} inputs in a row")))
}

/// Makes a case again if its record has no tape.
pub(in crate::harness) fn with_tape(
    subject: &Subject<'_>,
    recipe: Option<&Recipe>,
    record: Option<Record>,
) -> Option<Record> {
    match recipe {
        Some(recipe) if record.as_ref()?.tape().is_none() => subject.make(recipe).ok()?.1,
        _ => record,
    }
}
