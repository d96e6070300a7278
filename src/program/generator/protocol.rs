//! What Crosscheck and a shim say to each other. A shim is the code that stands in for a
//! language's random numbers inside the user's generator.
//!
//! A *site* is a number for the place in the generator's code that makes a draw, and a *tape* is
//! the draws of one run.
//!
//! A shim is a server as in `process/servers.rs`. ARGUMENTS are the generator's, as one encoded
//! word. After MOST draws the run is *cut*: it stops, and gives no input. Each reply is shown
//! indented under its requests.
//!
//! ```text
//! describe [PLACE]...
//!     closed | open
//! random ARGUMENTS MOST KEPT SEED STEERED [DECK]...
//! replay ARGUMENTS MOST KEPT LENIENT [VALUE SITE]...
//!     done | cut | tangled | failed  COUNT [VALUE LOW HIGH SITE]...
//! resume ARGUMENTS MOST KEPT SEED STEERED [DECK]... [VALUE SITE]...
//!     done | cut | rejected:PASSED  COUNT [VALUE LOW HIGH SITE]...
//! ```
//!
//! - A generator is `closed` if the shim can see that only the draws decide what it prints.
//!   Each PLACE is that of an argument that holds the seed, counted from 1.
//! - A DECK is a list of *moves* `anchor:offset` with commas between them, each a rule for a value:
//!   `high:0` is the upper bound. In a `random` run, each new site takes the next deck, round and
//!   round. Each of the first STEERED draws picks a move from its site's deck. All others have the
//!   distribution that the generator asked for. So every bias is chosen here, and a shim only knows
//!   what each [`Anchor`] means.
//! - In a `replay`, each draw takes the next VALUE from its own SITE, moved into its bounds. If
//!   there is none it takes the value nearest 0. If LENIENT is 1, such draws stray ever further
//!   from that, so that a loop which retries until its values differ can end.
//! - `resume` is only asked of a validator that runs backwards. It replays, and where there is no
//!   value it goes on as a `random` run. PASSED counts the conditions that held before one failed.
//! - The reply has the COUNT of draws, and the draws themselves if there are at most KEPT.
//! - Two random engines with the same seed must give the same numbers. A run is `tangled` if they
//!   were asked for different things, such as different ranges: the real results would then be
//!   related in a way that a shim cannot imitate.

use std::ffi::OsString;

use fastrand::Rng;

use crate::harness::source::style::{Anchor, Move, Stylist, pick};
use crate::harness::{Choice, Site};
use crate::program::Program;
use crate::program::process::encoded;

/// A longer tape would take too much memory, and too long to shrink.
pub(super) const MOST_KEPT: usize = 500_000;
pub(super) const DECKS: usize = 8;

/// The moves that one site picks from at random.
pub(super) type Deck = Vec<Move>;

pub(super) fn describe(program: &Program) -> String {
    let (one, other) = (program.arguments_with_seed(1), program.arguments_with_seed(2));
    let places = (0..one.len()).filter(|&at| one[at] != other[at]);
    places.fold("describe".to_owned(), |line, at| format!("{line} {}", at + 1)) + "\n"
}

/// The ARGUMENTS, MOST and KEPT that every request for a run starts with.
#[derive(Clone)]
pub(super) struct Terms {
    pub arguments: Vec<OsString>,
    pub most: usize,
    pub kept: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Done,
    Cut,
    Tangled,
    Failed,
    Rejected { passed: u64 },
}

pub(super) struct Reply {
    pub status: Status,
    pub count: usize,
    pub choices: Vec<Choice>,
}

impl Terms {
    /// A run with no bias: every draw has the distribution that the generator asked for.
    pub fn natural(&self, seed: u64) -> String {
        self.line("random", [seed.to_string(), "0".to_owned()])
    }

    pub fn random(&self, seed: u64) -> String {
        let mut rng = Rng::with_seed(seed);
        if is_natural(&mut rng) {
            return self.natural(seed);
        }
        // Steering must end, or a loop that retries until its values differ might not.
        let steered = pick(&mut rng, &[300, 300, 300, 1_000, 1_000, 1_000, 5_000, 50_000]);
        let stylist = Stylist::new(&mut rng);
        let decks = (0..DECKS).map(|_| word(&deck(stylist, &mut rng)));
        self.line("random", [seed.to_string(), steered.to_string()].into_iter().chain(decks))
    }

    pub fn replay(&self, tape: &[Choice], is_lenient: bool) -> String {
        self.line("replay", std::iter::once(u8::from(is_lenient).to_string()).chain(values(tape)))
    }

    /// Replays `tape`, and takes every further draw from `decks`.
    pub fn resume(&self, seed: u64, decks: &[Deck], tape: &[Choice]) -> String {
        let start = [seed.to_string(), self.most.to_string()].into_iter();
        self.line("resume", start.chain(decks.iter().map(word)).chain(values(tape)))
    }

    fn line(&self, kind: &str, words: impl IntoIterator<Item = String>) -> String {
        let start = format!("{kind} {} {} {}", encoded(&self.arguments), self.most, self.kept);
        words.into_iter().fold(start, |line, word| line + " " + &word) + "\n"
    }
}

/// Whether the random run that starts with `rng` is left to the generator's own odds.
pub(super) fn is_natural(rng: &mut Rng) -> bool {
    rng.u8(..10) < 3
}

pub(super) fn deck(stylist: Stylist, rng: &mut Rng) -> Deck {
    let style = stylist.style(rng, false);
    (0..pick(rng, &[1, 2, 16, 16, 16])).map(|_| style.next_move(rng)).collect()
}

fn values(tape: &[Choice]) -> impl Iterator<Item = String> {
    tape.iter().map(|choice| format!("{} {}", choice.value, choice.site.0))
}

fn word(deck: &Deck) -> String {
    let moves = deck.iter().map(|Move { anchor, offset }| {
        let name = match anchor {
            Anchor::Uniform => "natural",
            Anchor::Simplest => "simplest",
            Anchor::Low => "low",
            Anchor::High => "high",
            Anchor::Middle => "middle",
            Anchor::Magnitude => "magnitude",
            Anchor::PowerOfTwo => "power",
            Anchor::Previous => "previous",
            Anchor::Recent => "recent",
            Anchor::Earlier => "earlier",
        };
        format!("{name}:{offset}")
    });
    moves.collect::<Vec<_>>().join(",")
}

impl Reply {
    pub fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_ascii_whitespace();
        let status = match words.next()? {
            "done" => Status::Done,
            "cut" => Status::Cut,
            "tangled" => Status::Tangled,
            "failed" => Status::Failed,
            other => Status::Rejected { passed: other.strip_prefix("rejected:")?.parse().ok()? },
        };
        let count = words.next()?.parse().ok()?;
        let (mut numbers, mut choices) = (words.map(|word| word.parse::<i128>().ok()), Vec::new());
        while let Some(value) = numbers.next() {
            let (low, high, site) = (numbers.next()??, numbers.next()??, numbers.next()??);
            choices.push(Choice {
                value: value?,
                low,
                high,
                site: Site(site.try_into().ok()?),
                origin: 0,
            });
        }
        Some(Self { status, count, choices })
    }
}
