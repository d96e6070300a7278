//! Floats as two draws: how many decimals, and the float's place among all floats.

use std::ops::RangeInclusive;

use crate::harness::Choices;
use crate::harness::source::{Swarm, float_at, ordinal_of};

/// The first draw is this plus the number of decimals. Lower values mark the older form.
const WHOLE: i128 = 17;
/// The first draw for a float that is not rounded.
const EXACT: i128 = WHOLE + 17;

impl Choices<'_> {
    /// A finite number in `range`. It shrinks towards few decimals, and towards zero.
    ///
    /// Random runs favour the bounds, numbers of ordinary size, and every magnitude in between.
    ///
    /// # Panics
    ///
    /// If `range` is empty, or either end is not finite.
    #[track_caller]
    pub fn float(&mut self, range: RangeInclusive<f64>) -> f64 {
        let (low, high) = range.into_inner();
        assert!(
            low.is_finite() && high.is_finite() && low <= high,
            "cannot choose from {low}..={high}"
        );
        if self.bytes_left().is_some() || self.next_saved_value().is_some_and(|it| it < WHOLE) {
            self.force(|choices| vec![EXACT, ordinal_of(choices.share_of_range(low, high))]);
        }
        // Drawn first, so that shrinking prefers a short number to a small one.
        let form = self.labelled(|choices| choices.draw(WHOLE, EXACT, Swarm::often_highest));
        let value = float_at(self.draw(ordinal_of(low), ordinal_of(high), Swarm::float));
        let value =
            if form == EXACT { value } else { round(value, (form - WHOLE) as i32, low, high) };
        self.restate(&[EXACT, ordinal_of(value)]);
        value
    }

    /// The older form, which a fuzzer's bytes and files from the first release are in: how many
    /// decimals, and how far along the range.
    fn share_of_range(&mut self, low: f64, high: f64) -> f64 {
        const STEPS: i64 = 1 << 60;
        let origin = 0f64.clamp(low, high);
        let decimals = self.int(0..=16);
        let steps = |end: f64| if end == origin { 0 } else { STEPS };
        let share = self.int(-steps(low)..=steps(high)) as f64 / STEPS as f64;
        let value = origin + share.abs() * (if share < 0.0 { low } else { high } - origin);
        round(value, decimals, low, high)
    }
}

/// In a range narrower than one, decimals count from its first digit.
fn round(value: f64, decimals: i32, low: f64, high: f64) -> f64 {
    let origin = 0f64.clamp(low, high);
    let magnitude = (high - origin).max(origin - low).log10().floor().clamp(-330.0, 0.0) as i32;
    let rounded = format!("{value:.0$}", (decimals - magnitude) as usize);
    // Adding zero turns -0.0 into 0.0.
    (rounded.parse().unwrap_or(value) + 0.0).clamp(low, high)
}
