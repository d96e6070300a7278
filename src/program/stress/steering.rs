//! Says so if a failure needs what the generator's own odds do not give.
//!
//! A generator may leave a promise of the statement to chance, such as that sixty random bits never
//! come twice. Steering breaks such a promise, and only the user can tell that it was one.

use std::time::{Duration, Instant};

use super::StressSubject;
use crate::harness::report::count_of;
use crate::harness::source::Drawn;
use crate::harness::{Control, Purpose, Report, Settings};
use crate::program::{Input, Source};

/// How many inputs at the generator's own odds are tried, and for how long at most.
const MOST_TRIES: usize = 200;
const MOST_TIME: Duration = Duration::from_secs(2);
/// Chance soon gives every input whose draws have no more bits than this.
const FEW_BITS: f64 = 16.0;

pub(super) fn caveat(
    report: &Report,
    subject: &StressSubject<'_>,
    settings: &Settings,
) -> Option<String> {
    let (jury, generator) = (&subject.jury, subject.generator()?);
    let is_users = report.failed_test().is_some() || report.is_from_given_file;
    // A failure that comes and goes is not a matter of its input.
    let is_steady = report.counterexample.as_ref()?.deterministic != Some(false);
    if !is_steady || is_users || report.interrupted || jury.has_failed_unsteered() {
        return None;
    }
    let (started, mut passed, mut most_bits) = (Instant::now(), 0, 0.0_f64);
    for Drawn { count, choices, text } in generator.at_own_odds(settings.seed).take(MOST_TRIES) {
        let bits = choices.iter().map(|it| ((it.high - it.low) as f64 + 1.0).log2());
        // A steered generator may have its seed as a first draw.
        let bits: f64 = bits.skip(usize::from(generator.control() != Control::Full)).sum();
        most_bits = most_bits.max(if count > choices.len() { f64::INFINITY } else { bits });
        let input = Input { text: text?, source: Source::Generator { is_steered: false } };
        match jury.judge(&input, Purpose::Search) {
            Ok((Some(_), _)) => return None,
            Ok((None, is_compared)) => passed += u64::from(is_compared),
            Err(_) => break,
        }
        if started.elapsed() > MOST_TIME {
            break;
        }
    }
    (most_bits > FEW_BITS).then(|| {
        let advice = match jury.validator {
            Some(_) => "The validator accepts it.",
            None => "Check that the statement allows it, or give --validator.",
        };
        format!(
            "This may need what only steering gives, such as equal or extreme values: at the \
             generator's\nown odds, none of {} failed. {advice}",
            count_of(passed, "input")
        )
    })
}
