//! What a guided search is told about each case.

use super::corpus::Feature;
use crate::harness::Recipe;
use crate::harness::mutation::Comparison;

/// Watches the code under test.
pub(crate) trait Sensor {
    /// A case begins, and may never return. Its comparisons are to be logged if it `logs`.
    fn begin(&mut self, recipe: &Recipe, logs: bool);

    /// Adds what the case has done to `features`.
    fn end(&mut self, scan: Scan, features: &mut Vec<Feature>);

    /// The cases since the last call, if any of them has run code that was not scanned. From now on,
    /// that code is known.
    fn missed_cases(&mut self) -> Vec<Recipe>;

    /// The comparisons of the last case that was logged.
    fn comparisons(&mut self) -> Vec<Comparison>;
}

/// How much of the code a sensor looks at after a case.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scan {
    Whole,
    /// What earlier cases have run. That is far quicker.
    Known,
}
