//! From a seed to a case.

use super::Made;
use crate::harness::settings::Deadline;
use crate::harness::source::Seed;
use crate::harness::{Choices, Fault, NoCase, Recipe, Record, Subject};

/// How often a generator may reject one random case before it counts as broken.
const MOST_REJECTIONS: u64 = 10_000;

/// The first case from `seed` that the generator and the oracle accept. It has a record only if its
/// tape was kept. `None` if the deadline comes first.
#[inline]
pub(in crate::harness) fn random_case(
    subject: &Subject<'_>,
    seed: Seed,
    deadline: &Deadline,
) -> Result<Option<Made>, Fault> {
    let mut seeds = fastrand::Rng::with_seed(seed.value);
    for refused in 0..MOST_REJECTIONS {
        let seed = Seed { value: seeds.u64(..), ..seed };
        let mut choices = Choices::random(seed);
        match choices.run(|choices| subject.generator.generate(choices)) {
            Ok(mut case) if subject.oracle.admits(&case, refused) => {
                (case.recipe, case.size) = (Some(Recipe::Random(seed)), choices.record().size);
                let has_tape = choices.record().tape().is_some();
                return Ok(Some((case, has_tape.then(|| choices.into_record().into()))));
            }
            Err(NoCase::Fault(fault)) => return Err(fault),
            _ if deadline.has_passed() => return Ok(None),
            _ => {}
        }
    }
    Err(Fault::new(format!("the generator rejected {MOST_REJECTIONS} inputs in a row")))
}

/// Makes a case again if it has no record.
pub(in crate::harness) fn with_tape(
    subject: &Subject<'_>,
    recipe: Option<&Recipe>,
    record: Option<Box<Record>>,
) -> Option<Record> {
    record.map(|record| *record).or_else(|| subject.make(recipe?).ok()?.1)
}
