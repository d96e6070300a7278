//! Every sequence of choices that a generator accepts, one layer at a time.

use super::{Choice, Choices, Record, Unmade};

/// A layer whose sequences keep getting longer comes from a loop such as `while choices.bool()`,
/// and has no end.
const MOST_LENGTHENINGS: usize = 48;

/// The inputs of exactly this size that take at most this many loose draws.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Layer {
    pub size: usize,
    pub loose: usize,
}

impl Layer {
    pub(super) const UNBOUNDED: Self = Self::of_size(usize::MAX);

    pub const fn of_size(size: usize) -> Self {
        Self { size, loose: usize::MAX }
    }
}

/// Walks the tree of choices like an odometer: the last choice that can still grow grows, and
/// the generator is run again to learn what follows it.
pub(crate) struct Listing {
    pub layer: Layer,
    /// The start of the next sequence, or `None` after the last one.
    prefix: Option<Vec<Choice>>,
    /// How many times the generator has run.
    pub steps: u64,
    /// Whether the generator has inputs beyond this layer.
    pub has_more: bool,
    longest: usize,
    /// How many times a sequence has been longer than all before it.
    lengthenings: usize,
}

impl Listing {
    pub fn new(layer: Layer) -> Self {
        Self {
            layer,
            prefix: Some(Vec::new()),
            steps: 0,
            has_more: false,
            longest: 0,
            lengthenings: 0,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.prefix.is_none()
    }

    /// Runs the generator once. Not every step makes an input of this layer.
    ///
    /// # Errors
    ///
    /// [`Unmade::Endless`] or [`Unmade::Fault`], after which the layer cannot be completed.
    pub fn step<T>(
        &mut self,
        generate: impl FnOnce(&mut Choices<'_>) -> Result<T, Unmade>,
    ) -> Result<Option<(T, Record)>, Unmade> {
        let Some(mut prefix) = self.prefix.take() else { return Ok(None) };
        let mut choices = Choices::listing(&prefix, self.layer);
        let made = choices.run(generate);
        self.has_more |= choices.hit_bound;
        self.steps += 1;
        let record = choices.into_record();

        if record.choices.len() > self.longest {
            (self.longest, self.lengthenings) = (record.choices.len(), self.lengthenings + 1);
        }
        let made = if self.lengthenings > MOST_LENGTHENINGS { Err(Unmade::Endless) } else { made };

        let growing = record.choices.iter().rposition(|choice| choice.rank() < choice.last_rank());
        self.prefix = growing.map(|last| {
            prefix.clear();
            prefix.extend_from_slice(&record.choices[..=last]);
            prefix[last].value = prefix[last].value_at(prefix[last].rank() + 1);
            prefix
        });
        match made {
            Ok(input) => Ok((record.size == self.layer.size).then_some((input, record))),
            Err(Unmade::Rejected | Unmade::OutOfBounds) => Ok(None),
            Err(trouble) => Err(trouble),
        }
    }

    /// The steps that the whole layer would take if the rest of the tree were like the part seen.
    pub fn estimated_steps(&self) -> f64 {
        let Some(prefix) = &self.prefix else { return self.steps as f64 };
        if self.steps == 0 { 0.0 } else { self.steps as f64 / share_before(prefix) }
    }

    /// As many of those as would come before `tape`.
    pub fn estimated_steps_before(&self, tape: &[Choice]) -> f64 {
        self.estimated_steps() * share_before(tape)
    }
}

/// The share of the tree that comes before `tape`, if all branches were alike.
fn share_before(tape: &[Choice]) -> f64 {
    tape.iter().rfold(0.0, |within, choice| {
        (choice.rank() as f64 + within) / (choice.last_rank() as f64 + 1.0)
    })
}
