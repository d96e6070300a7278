//! From a seed to a case.

use crate::harness::settings::Deadline;
use crate::harness::source::Seed;
use crate::harness::tape::Size;
use crate::harness::{Choices, Fault, NoCase, Record, Subject};

/// How often a generator may reject one random case before it counts as broken.
const MOST_REJECTIONS: u64 = 10_000;

/// The first case from `seed` that the generator and the oracle accept, with its size and the
/// seed that makes it directly. `None` if the deadline comes first.
pub(in crate::harness) fn random_case<C>(
    subject: &Subject<'_, C>,
    seed: Seed,
    deadline: &Deadline,
) -> Result<Option<(C, Size, Seed)>, Fault> {
    let mut seeds = fastrand::Rng::with_seed(seed.value);
    for refused in 0..MOST_REJECTIONS {
        let seed = Seed { value: seeds.u64(..), ..seed };
        match subject.generator.make(Choices::random(seed)) {
            Ok((case, record)) if subject.oracle.admits(&case, refused) => {
                return Ok(Some((case, record.size, seed)));
            }
            Err(NoCase::Fault(fault)) => return Err(fault),
            _ if deadline.has_passed() => return Ok(None),
            _ => {}
        }
    }
    Err(Fault::new(format!("the generator rejected {MOST_REJECTIONS} inputs in a row")))
}

/// Makes a random case again, this time for its tape.
pub(in crate::harness) fn recorded<C>(subject: &Subject<'_, C>, seed: Seed) -> Option<Record> {
    let made = subject.generator.make(Choices::random(seed).keeping_tape());
    made.ok().map(|(_, record)| record)
}
