//! Random edits of a tape. Most of them are the shrinker's own, in both directions.

#[cfg(any(crosscheck_fuzz, test))]
mod bit_set;
#[cfg(any(crosscheck_fuzz, test))]
mod hints;
mod spelling;

use std::ops::Range;

use fastrand::Rng;
#[cfg(any(crosscheck_fuzz, test))]
pub(crate) use hints::{Comparison, Hint, hints};
use spelling::Spelling;

use crate::harness::source::{Literals, MOST_DRAWS, Spliced, Swarm};
use crate::harness::tape::edit;
use crate::harness::{Choice, List, Record};

/// How many random edits are tried in search of one that applies to the record.
const ATTEMPTS: usize = 8;

pub(crate) fn mutate(
    parent: &Record,
    donor: Option<&Record>,
    literals: &'static Literals,
    rng: &mut Rng,
) -> Option<Spliced> {
    let mut mutator =
        Mutator { parent, tape: &parent.choices, donor: donor.unwrap_or(parent), literals, rng };
    // The edits of lists and nodes come last, and those that copy are in the middle.
    let has_parts = !parent.lists.is_empty() || !parent.nodes.is_empty();
    let edits = match (donor, has_parts) {
        (None, true) => 0..23,
        (None, false) => 0..8,
        (Some(_), true) => 6..12,
        (Some(_), false) => 6..8,
    };
    (0..ATTEMPTS).find_map(|_| match mutator.rng.u8(edits.clone()) {
        0..6 => mutator.change_value(),
        6 => mutator.copy_value(),
        7 => mutator.copy_draws(),
        8 | 9 => mutator.copy_items(),
        10 | 11 => mutator.copy_node(),
        12..15 => mutator.insert_new_item(),
        15 => mutator.redraw_span(),
        16 | 17 => mutator.delete_items(),
        18 => mutator.move_item(),
        19 => mutator.wrap_node(),
        20 => mutator.insert_literal(),
        21 => mutator.resize_list(),
        _ => mutator.rearrange_items(),
    })
}

struct Mutator<'a> {
    parent: &'a Record,
    tape: &'a [Choice],
    /// Where parts are copied from: another entry, or the parent itself.
    donor: &'a Record,
    literals: &'static Literals,
    rng: &'a mut Rng,
}

impl Mutator<'_> {
    fn change_value(&mut self) -> Option<Spliced> {
        let place = self.rng.choice(0..self.tape.len())?;
        let choice = self.tape[place];
        let is_length = self.parent.lists.iter().take(8).any(|list| list.count == Some(place));
        let value = match self.rng.u8(..8) {
            // A long mutant costs as much as many short ones.
            1.. if is_length => choice.value + self.step(),
            _ if choice.last_rank() < 16 => self.any_value(choice),
            0 | 1 => self.any_value(choice),
            // libFuzzer does not record comparisons of 8 or 16 bits, so chance has to do.
            2 | 4 | 5 if choice.last_rank() >> 16 == 0 => self.any_value(choice),
            2 | 3 => choice.value + self.step(),
            4 => choice.value ^ 1 << self.rng.u32(..=choice.last_rank().ilog2()),
            _ => Swarm::biased_value(choice, self.literals, self.rng),
        };
        with_value(self.parent, place, value)
    }

    /// Makes a value equal to another, or nearly so.
    fn copy_value(&mut self) -> Option<Spliced> {
        let (place, other) =
            (self.rng.choice(0..self.tape.len())?, self.rng.choice(&self.donor.choices)?);
        let step = if self.rng.u8(..4) == 0 { self.step() } else { 0 };
        with_value(self.parent, place, other.value + step)
    }

    fn insert_new_item(&mut self) -> Option<Spliced> {
        let list = self.rng.choice(&self.parent.lists)?;
        let before = if self.rng.bool() { list.len } else { self.rng.usize(..=list.len) };
        // Its first draw says that an item starts here. The generator makes up the others.
        let first = list.columns[0].first().filter(|item| !item.is_empty());
        let first = first.map(|item| self.tape[item.start]);
        let first = first.map(|choice| Choice { value: self.any_value(choice), ..choice });
        let tape = edit::insert_items(self.tape, list, before, first.as_slice(), 1)?;
        Some(Spliced { choices: tape, seam: list.start_of(before)? + first.as_slice().len() })
    }

    /// Draws an item or a node afresh.
    fn redraw_span(&mut self) -> Option<Spliced> {
        let spans = match self.rng.bool() {
            true => &self.rng.choice(&self.parent.lists)?.columns[0],
            false => &self.parent.nodes,
        };
        let span = self.rng.choice(spans)?;
        let first = *self.tape[span.clone()].first()?;
        let first = Choice { value: self.any_value(first), ..first };
        Some(Spliced {
            choices: edit::replace(self.tape, span.clone(), &[first]),
            seam: span.start + 1,
        })
    }

    fn copy_items(&mut self) -> Option<Spliced> {
        let (list, from) =
            (self.rng.choice(&self.parent.lists)?, self.rng.choice(&self.donor.lists)?);
        let items = self.run_of(from)?;
        let copied = &self.donor.choices[from.start_of(items.start)?..from.start_of(items.end)?];
        let is_alike = self.tape[list.count?].site == self.donor.choices[from.count?].site;
        let before = self.rng.usize(..=list.len);
        is_alike
            .then(|| edit::insert_items(self.tape, list, before, copied, items.len()))?
            .map(Spliced::whole)
    }

    fn delete_items(&mut self) -> Option<Spliced> {
        let list = self.rng.choice(&self.parent.lists)?;
        let items =
            self.run_of(list).filter(|it| it.len() <= edit::spare_items(self.tape, list))?;
        Some(Spliced::whole(edit::delete_items(self.tape, list, items)))
    }

    fn move_item(&mut self) -> Option<Spliced> {
        let items = &self.rng.choice(&self.parent.lists)?.columns[0];
        let (item, past) = (self.rng.choice(items)?, self.rng.choice(items)?);
        (item != past)
            .then(|| Spliced::whole(edit::move_past(self.tape, item.clone(), past.clone())))
    }

    /// Puts neighbouring items in the order of their first draws or its reverse, or exchanges two.
    fn rearrange_items(&mut self) -> Option<Spliced> {
        let list = self.rng.choice(&self.parent.lists).filter(|list| list.len > 1)?;
        let mut items = Vec::from_iter(list.columns[0].iter().map(|item| &self.tape[item.clone()]));
        let ends = [(); 2].map(|()| self.rng.usize(..items.len()));
        let (first, last) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        match self.rng.u8(..4) {
            0 => items[first..=last].sort_by_key(|item| item.first().map(|draw| draw.value)),
            1 => items[first..=last].reverse(),
            _ => items.swap(first, last),
        }
        with_items(self.parent, list, list.len, &items.concat())
    }

    fn resize_list(&mut self) -> Option<Spliced> {
        let list = self.rng.choice(&self.parent.lists)?;
        let len = self.rng.usize(..=list.len + list.len.min(256));
        resized(self.parent, list, len, self.rng)
    }

    fn insert_literal(&mut self) -> Option<Spliced> {
        let word = self.literals.text(self.rng)?;
        let text = Spelling::of(self.parent, self.rng.choice(&self.parent.lists)?)?;
        let len = text.bytes.len();
        let start = [0, len, self.rng.usize(..=len)][self.rng.usize(..3)];
        let end = [start, start, len.min(start + word.len()), len][self.rng.usize(..4)];
        text.replaced(start..end, word)
    }

    /// With a node from inside the one that it replaces, this is the shrinker's hoisting.
    fn copy_node(&mut self) -> Option<Spliced> {
        let (node, from) =
            (self.rng.choice(&self.parent.nodes)?, self.rng.choice(&self.donor.nodes)?);
        let copied = &self.donor.choices[from.clone()];
        let is_alike = copied.first()?.site == self.tape.get(node.start)?.site;
        is_alike.then(|| Spliced::whole(edit::replace(self.tape, node.clone(), copied)))
    }

    /// Makes a node the first child of a new one.
    fn wrap_node(&mut self) -> Option<Spliced> {
        let node = self.rng.choice(&self.parent.nodes)?;
        let first = *self.tape[node.clone()].first()?;
        let parent = Choice { value: self.any_value(first), ..first };
        let tape = edit::replace(self.tape, node.start..node.start, &[parent]);
        Some(Spliced { choices: tape, seam: node.start + 1 })
    }

    /// Goes on from one draw as the donor does from a draw at the same site. Within one tape, that
    /// drops or repeats turns of a loop that the generator wrote itself.
    fn copy_draws(&mut self) -> Option<Spliced> {
        let place = self.rng.choice(0..self.tape.len())?;
        let (site, donated) = (self.tape[place].site, &self.donor.choices);
        let start = self.rng.choice(0..donated.len())?;
        let from = (start..donated.len()).chain(0..start).find(|&at| donated[at].site == site)?;
        Some(Spliced {
            choices: edit::replace(self.tape, place..self.tape.len(), &donated[from..]),
            seam: place,
        })
    }

    fn any_value(&mut self, choice: Choice) -> i128 {
        choice.low + i128::from(self.rng.u64(..=choice.last_rank() as u64))
    }

    fn step(&mut self) -> i128 {
        let reach = 1 << self.rng.u8(..5);
        i128::from(self.rng.i8(1..=reach) * if self.rng.bool() { 1 } else { -1 })
    }

    /// Some neighbouring items, and most often one.
    fn run_of(&mut self, list: &List) -> Option<Range<usize>> {
        let most = list.len.min(1 << self.rng.u8(..12).saturating_sub(4));
        let len = self.rng.choice(0..most)? + 1;
        let start = self.rng.usize(..=list.len - len);
        Some(start..start + len)
    }
}

/// The parent's tape with `value` at `place`, if that is new and in bounds. The value may change
/// what is drawn after it, so the seam goes at the end of its innermost list, item or node.
pub(crate) fn with_value(parent: &Record, place: usize, value: i128) -> Option<Spliced> {
    let choice = parent.choices[place];
    if value == choice.value || !(choice.low..=choice.high).contains(&value) {
        return None;
    }
    let ends = parent.lists.iter().filter_map(|list| match list.count == Some(place) {
        true => list.start_of(list.len),
        false => {
            let items = &list.columns[0];
            let item = items.get(items.partition_point(|item| item.end <= place))?;
            item.contains(&place).then_some(item.end)
        }
    });
    let nodes = parent.nodes.iter().filter(|node| node.contains(&place));
    let seam = ends.chain(nodes.map(|node| node.end)).min().unwrap_or(parent.choices.len());
    Some(Spliced { choices: edit::set(&parent.choices, [(place, value)]), seam })
}

/// The parent's tape with `len` items in `list`. New ones repeat the old ones, or one of them.
fn resized(parent: &Record, list: &List, len: usize, rng: &mut Rng) -> Option<Spliced> {
    let items = &list.columns[0];
    let Some(repeated) = rng.choice(0..items.len()) else {
        return with_value(
            parent,
            list.count?,
            (len as i128).min(parent.choices[list.count?].high),
        );
    };
    let filler = if rng.bool() { &items[..] } else { &items[repeated..=repeated] };
    let spans = items.iter().chain(filler.iter().cycle()).take(len);
    let draws = spans.flat_map(|span| &parent.choices[span.clone()]).copied();
    with_items(parent, list, len, &Vec::from_iter(draws.take(MOST_DRAWS / 4)))
}

/// The parent's tape with `draws` as the `len` items of `list`. Its bound is not heeded, since that
/// of an open range gives way, and any other cuts the list short.
fn with_items(parent: &Record, list: &List, len: usize, draws: &[Choice]) -> Option<Spliced> {
    let mut tape =
        edit::replace(&parent.choices, list.start_of(0)?..list.start_of(list.len)?, draws);
    tape[list.count?].value = len as i128;
    Some(Spliced { choices: tape, seam: list.start_of(0)? + draws.len() })
}
