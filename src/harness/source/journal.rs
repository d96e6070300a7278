//! The *journal*: a stream of events that says what a generator does, as it does it.
//!
//! A property may panic, hang or abort between two draws. Its record is then unfinished, or stuck
//! in another thread or process, and is rebuilt from these events.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Choices, Exit, NoCase};
use crate::harness::{Choice, List, Record};

#[derive(Debug, Clone)]
pub(crate) enum Event {
    Draw(Choice),
    /// The input has grown by this many items.
    Items(usize),
    Open(Span),
    /// The next item of the open list starts.
    Item,
    Close,
    /// The layer being listed has ruled something out.
    Bound,
    /// These choices make no case, although the generator runs on.
    Exit(NoCase),
    Remark(Remark),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Span {
    /// A list, whose length is the draw just before it.
    List,
    Node,
    Foreign,
}

/// An event that is only for a property's report, and does not affect the tape.
#[derive(Debug, Clone)]
pub(crate) enum Remark {
    Value(Place, String),
    /// The values up to the matching [`End`](Self::End) are the items of a list.
    List(Place),
    /// The values up to the matching [`End`](Self::End) are the parts of one item or node.
    Group(Place),
    End,
    Note(String),
    /// A state machine starts the operation with this name.
    Step(String),
    /// The state machine has taken its last step.
    Done,
    /// The invariant with this name does not hold.
    Broken(String),
    /// A comparison calls its reference.
    Reference,
    Expected(String),
    /// The solver's answer, where that was wrong.
    Actual(String),
    Agreed,
}

/// A file and a line.
pub(crate) type Place = (Cow<'static, str>, u32);

pub(crate) type Sink = Arc<dyn Fn(Event) + Send + Sync>;

pub(super) struct Journal {
    sink: Sink,
    is_quiet: bool,
}

impl Journal {
    /// Out of line, so that a draw without a journal stays small.
    #[cold]
    #[inline(never)]
    fn enter(&self, event: impl FnOnce() -> Event) {
        (self.sink)(event());
    }
}

/// Adds an event. A loop may make remarks for ever, so beyond a point only its latest are kept.
pub(crate) fn collect(events: &mut Vec<Event>, event: Event) {
    const MOST_EVENTS: usize = 1_000_000;
    const LATEST: usize = 8;
    events.push(event);
    let first = events.len().saturating_sub(LATEST + 1);
    if first > MOST_EVENTS && events[first..].iter().all(|it| matches!(it, Event::Remark(_))) {
        events.remove(first);
    }
}

impl Choices<'_> {
    pub(crate) fn keep_journal(&mut self, sink: Sink) {
        (self.journal, self.keeps_tape) = (Some(Journal { sink, is_quiet: false }), true);
    }

    #[inline]
    pub(super) fn enter(&self, event: impl FnOnce() -> Event) {
        if let Some(journal) = &self.journal {
            journal.enter(event);
        }
    }

    #[inline]
    pub(crate) fn remark(&self, remark: impl FnOnce() -> Remark) {
        self.enter(|| Event::Remark(remark()));
    }

    /// Whether each draw gets a remark for the report. Inside `shown` it does not, since the whole
    /// value gets one.
    #[inline]
    pub(crate) fn shows_draws(&self) -> bool {
        self.journal.as_ref().is_some_and(|journal| !journal.is_quiet)
    }

    pub(crate) fn quietly<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.journal.as_mut().map(|it| std::mem::replace(&mut it.is_quiet, true));
        let built = build(self);
        if let Some((journal, before)) = self.journal.as_mut().zip(before) {
            journal.is_quiet = before;
        }
        built
    }

    /// Rebuilds the record and the exit from `events`, as if the generator had run on these
    /// choices.
    pub(crate) fn catch_up(&mut self, events: &[Event]) {
        self.record = record_of(events);
        let mut drawn = 0;
        for event in events {
            match event {
                Event::Draw(_) => drawn += 1,
                Event::Bound => self.hit_bound = true,
                Event::Exit(reason) => self.exit = Exit::Deferred(reason.clone(), drawn),
                _ => {}
            }
        }
    }
}

/// Rebuilds a record. Spans that are still open end with the tape, and list items that were never
/// reached are empty.
pub(crate) fn record_of(events: &[Event]) -> Record {
    let mut record = Record::default();
    let mut open: Vec<(Span, usize)> = Vec::new();
    for event in events {
        let here = record.choices.len();
        match *event {
            Event::Draw(choice) => {
                record.choices.push(choice);
                record.size.outer_draws += usize::from(open.is_empty());
            }
            Event::Items(items) => record.size.items += items,
            Event::Open(span) => open.push((span, open_span(&mut record, span))),
            Event::Item => {
                if let Some(&(Span::List, index)) = open.last() {
                    let items = &mut record.lists[index].columns[0];
                    items.last_mut().into_iter().for_each(|before| before.end = here);
                    items.push(here..here);
                }
            }
            Event::Close => open.pop().into_iter().for_each(|it| close_span(&mut record, it)),
            Event::Bound | Event::Exit(_) | Event::Remark(_) => {}
        }
    }
    open.into_iter().for_each(|span| close_span(&mut record, span));
    Record { drawn: record.choices.len(), ..record }
}

/// Returns its index among the spans of its kind.
fn open_span(record: &mut Record, span: Span) -> usize {
    let here = record.choices.len();
    let spans = match span {
        Span::Node => &mut record.nodes,
        Span::Foreign => &mut record.foreign,
        Span::List => {
            let len = record.choices[here - 1].value as usize;
            record.lists.push(List { count: Some(here - 1), len, columns: vec![Vec::new()] });
            return record.lists.len() - 1;
        }
    };
    spans.push(here..here);
    spans.len() - 1
}

fn close_span(record: &mut Record, (span, index): (Span, usize)) {
    let here = record.choices.len();
    match span {
        Span::Node => record.nodes[index].end = here,
        Span::Foreign => record.foreign[index].end = here,
        Span::List => {
            let List { len, columns, .. } = &mut record.lists[index];
            columns[0].last_mut().into_iter().for_each(|last| last.end = here);
            columns[0].resize(*len, here..here);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::harness::source::Seed;

    fn tree(choices: &mut Choices<'_>) {
        choices.node(|choices| choices.vec(0..=3, |it| it.bool().then(|| tree(it))));
    }

    #[test]
    fn the_events_rebuild_the_record() {
        for value in 0..200 {
            let events = Arc::new(Mutex::new(Vec::new()));
            let (log, mut choices) =
                (Arc::clone(&events), Choices::random(Seed { value, ordinal: 0 }));
            choices.keep_journal(Arc::new(move |event| log.lock().unwrap().push(event)));
            let _ = (choices.int::<i128>(..), tree(&mut choices), choices.sample(&(0..9)));
            let _ = (choices.set(3..9, |it| it.char(..)), choices.any_f64());
            assert_eq!(&record_of(&events.lock().unwrap()), choices.record());
        }
    }
}
