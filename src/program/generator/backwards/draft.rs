//! The size and the biases that are chosen for one input before the validator runs.
//!
//! Nothing says which reads are sizes. So most sites draw small numbers and some do not, and if a
//! size was among the others, the run is cut and repaired.

use fastrand::Rng;

use crate::harness::source::MOST_DRAWS;
use crate::harness::source::style::{Anchor, Move, Stylist, pick};
use crate::program::generator::protocol::{DECKS, Deck, deck};

/// An input at the bounds costs as much as hundreds of others. The first is this case, and they
/// grow rarer until there is one in `RAREST_HUGE`.
const FIRST_HUGE: u64 = 128;
const RAREST_HUGE: u64 = 1_024;

pub(super) struct Draft {
    pub decks: Vec<Deck>,
    /// How far a small number is from the simplest, at most.
    pub radius: i8,
    pub most_draws: usize,
}

impl Draft {
    /// For the case with this number.
    pub fn first(ordinal: u64, rng: &mut Rng) -> Self {
        let is_due = ordinal.is_power_of_two() || ordinal.is_multiple_of(RAREST_HUGE);
        // Not always: a case that is too long for the reference is made again with the same
        // ordinal, and must be able to come out small.
        if ordinal >= FIRST_HUGE && is_due && rng.u8(..4) > 0 {
            Self::huge(rng)
        } else {
            Self::small(rng)
        }
    }

    pub fn small(rng: &mut Rng) -> Self {
        let radius = pick(rng, &[2, 3, 3, 4, 4, 5, 6, 6, 8, 8, 10, 12, 16, 20, 30, 100]);
        let (stylist, small_in_eight) = (Stylist::new(rng), pick(rng, &[8, 8, 6, 4, 2, 2]));
        let decks = (0..DECKS).map(|site| {
            // Sizes tend to come first.
            let is_small = rng.u8(..8) < small_in_eight || (site < 2 && rng.bool());
            let near = |offset| Move { anchor: Anchor::Simplest, offset };
            if is_small { (-radius..=radius).map(near).collect() } else { deck(stylist, rng) }
        });
        Self { decks: decks.collect(), radius, most_draws: 200 + 20 * radius as usize }
    }

    /// Some of the first reads are at their upper bounds.
    fn huge(rng: &mut Rng) -> Self {
        let (mut draft, sites) = (Self::small(rng), rng.u8(1..8));
        let only = |anchor| vec![Move { anchor, offset: 0 }];
        draft.decks.truncate(3);
        for site in (0..3).filter(|site| sites >> site & 1 == 1) {
            draft.decks[site] = only(Anchor::High);
        }
        draft.decks.resize(4 * DECKS, only(Anchor::Uniform));
        Self { most_draws: MOST_DRAWS, ..draft }
    }

    pub fn is_huge(&self) -> bool {
        self.most_draws == MOST_DRAWS
    }
}
