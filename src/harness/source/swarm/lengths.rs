//! How long random lists are, and which of them repeat one item.

use super::{Bounds, Swarm};
use crate::harness::source::MOST_DRAWS;
use crate::harness::source::style::Dice;

/// Beyond this many items, lists that could multiply stay short.
const LARGE: usize = 2_000;

/// Marks a list whose items all repeat the first. It holds the number of draws made when the list
/// began, and when its current item did.
#[derive(Clone, Copy)]
pub(in crate::harness::source) struct Echo {
    list: u32,
    item: u32,
}

impl Echo {
    /// Whether a site that last drew at `drawn_at` is to repeat that value. It does so only once in
    /// each item, so that a loop that retries does end.
    #[inline]
    pub(super) fn repeats(self, drawn_at: u32) -> bool {
        self.list < drawn_at && drawn_at <= self.item
    }
}

impl Swarm {
    /// The length of a new list, given how many items and draws the input has so far, and how many
    /// spans enclose the list.
    pub(in crate::harness::source) fn length(
        &mut self,
        bounds: Bounds,
        items: usize,
        drawn: usize,
        enclosed: usize,
    ) -> u64 {
        let room = if items > LARGE { self.room(bounds, drawn, enclosed) } else { u64::MAX };
        let most = bounds.width.min(room);
        let usual = most.min(self.longest);
        let mut dice = Dice::roll(&mut self.rng);
        let kind = dice.below(16);
        let limit = Bounds { width: if enclosed == 0 { most } else { usual }, ..bounds };
        let aligned = (kind < 4).then(|| self.aligned(limit.high(), &mut dice));
        let aligned = aligned.filter(|&length| limit.contains(length));
        self.is_aligned = aligned.is_some();
        aligned.unwrap_or_else(|| match kind {
            4 => bounds.low,
            5 | 6 => bounds.low + usual,
            7 => bounds.low + usual.saturating_sub(1),
            _ => bounds.low + self.up_to(usual),
        })
    }

    /// The most optional items for a list in an input that is already large. Each site gets three
    /// more long lists, unless it is deeply nested.
    fn room(&mut self, bounds: Bounds, drawn: usize, enclosed: usize) -> u64 {
        self.turn_to(bounds.site).lists += 1;
        if self.habit.lists > 3 || enclosed > 2 {
            return 2;
        }
        (MOST_DRAWS.saturating_sub(drawn) / 16) as u64
    }

    /// A length at or next to a multiple of a block size, where vectorized code tends to go wrong.
    fn aligned(&mut self, most: u64, dice: &mut Dice) -> u64 {
        let room = most.min(MOST_DRAWS as u64) + 1;
        let block =
            dice.pick(&[8, 8, 16, 32, 32, 64, 64, 64, 128, 256, 1024]).min(1 << room.ilog2());
        let most_blocks = (room / block).min(dice.pick(&[1, 1, 4, u64::MAX]));
        block * (1 + self.up_to(most_blocks - 1)) + u64::from(dice.below(3)) - 1
    }

    /// Decides whether the new list repeats one item. Returns the outer list's state, for
    /// [`close_list`](Self::close_list) to restore.
    pub(in crate::harness::source) fn open_list(&mut self) -> Option<Echo> {
        let odds = if std::mem::take(&mut self.is_aligned) { 8 } else { 1 };
        let is_uniform = Dice::roll(&mut self.rng).below(16) < odds;
        self.open_lists += 1;
        std::mem::replace(&mut self.echo, is_uniform.then_some(Echo { list: self.draws, item: 0 }))
    }

    #[inline]
    pub(in crate::harness::source) fn start_item(&mut self) {
        if let Some(echo) = &mut self.echo {
            echo.item = self.draws;
        }
    }

    pub(in crate::harness::source) fn close_list(&mut self, outer: Option<Echo>) {
        self.open_lists -= 1;
        self.echo = outer;
    }
}
