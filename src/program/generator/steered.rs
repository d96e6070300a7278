//! A generator whose random numbers are Crosscheck's choices.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Kind;
use super::protocol::{self, MOST_KEPT, Reply, Status, Terms};
use super::seeded::{self, LARGEST_SEED, Seeded, with_seed};
use super::shims::Shimmed;
use crate::harness::source::{Drawn, MOST_DRAWS, Plan, Seed};
use crate::harness::{Choice, Control, Fault, NoCase, Site};
use crate::program::process::{Ending, Run};
use crate::program::{Limits, Program, Runner};

/// Only its draws decide what it prints, so its seed argument is always 1.
pub(super) struct Steered<'a> {
    /// The same generator, for the runs that cannot be steered.
    pub seeded: Seeded<'a>,
    shimmed: Shimmed<'a>,
    was_tangled: AtomicBool,
}

/// A steered generator that may use its argument for more than seeding, such as for a size. So the
/// argument is a choice too, the first on the tape.
pub(super) struct SteeredWithSeed<'a>(pub Steered<'a>);

impl<'a> Steered<'a> {
    pub fn new(runner: Runner<'a>, shimmed: Shimmed<'a>) -> Self {
        Self { seeded: Seeded(runner), shimmed, was_tangled: false.into() }
    }

    pub fn terms(&self, seed: u32, most: usize, kept: usize) -> Terms {
        Terms { arguments: self.program().arguments_with_seed(seed), most, kept }
    }

    pub fn is_closed(&self) -> Result<bool, Fault> {
        let (run, reply) = self.exchange(&protocol::describe(self.program()))?;
        self.program().generated(run).map(|_| reply == "closed")
    }

    pub fn ask(&self, request: &str) -> Result<(Status, Drawn), Fault> {
        let (mut run, reply) = self.exchange(request)?;
        let reply = Reply::parse(&reply);
        if run.exit_code() == Some(0)
            && reply.as_ref().is_some_and(|it| it.status == Status::Failed)
        {
            run.ending = Ending::Exception;
        }
        let text = self.program().generated(run)?;
        let Some(Reply { status, count, choices }) = reply else {
            return Err(Fault::new(format!("the generator {} ended too early", self.name())));
        };
        Ok((status, Drawn { count, choices, text: (status == Status::Done).then_some(text) }))
    }

    fn exchange(&self, request: &str) -> Result<(Run, String), Fault> {
        self.shimmed.ask(&self.seeded.0, request, Limits::HELPER)
    }

    /// A generator is blamed for a failure only in a run with no bias. Steered or replayed draws
    /// can be ones that chance would never give it: a hundred equal
    /// values.
    fn run(&self, plan: Plan<'_>, argument: u32) -> Result<Drawn, Fault> {
        match plan {
            Plan::Random { seed, keeps_tape } => {
                let kept = if keeps_tape { MOST_KEPT } else { 0 };
                self.run_at_random(self.terms(argument, MOST_DRAWS, kept), seed)
            }
            Plan::Replay { tape, is_lenient, most } => {
                let most = most.min(MOST_KEPT);
                let request = self.terms(argument, most, most).replay(tape, is_lenient);
                Ok(self.ask(&request).map(|(_, drawn)| drawn).unwrap_or_default())
            }
        }
    }

    fn run_at_random(&self, terms: Terms, seed: Seed) -> Result<Drawn, Fault> {
        let (steered, natural) = (terms.random(seed.value), terms.natural(seed.value));
        let outcome = match self.ask(&steered) {
            Ok((Status::Cut, _)) | Err(_) if steered != natural => self.ask(&natural),
            outcome => outcome,
        };
        match outcome? {
            (Status::Cut, _) => {}
            (Status::Tangled, _) => {
                self.was_tangled.store(true, Ordering::Relaxed);
                return self.seeded.run(seeded::argument(seed));
            }
            (_, drawn) => return Ok(drawn),
        }
        let first = self.ask(&Terms { most: 8, kept: 8, ..terms }.natural(seed.value))?.1.choices;
        Err(Fault::new(format!(
            "the generator {} drew {MOST_DRAWS} random numbers for one input, which is the limit. \
             Can one of its loops fail to end? Its first draws were {:?}",
            self.name(),
            first.iter().map(|choice| choice.value).collect::<Vec<_>>(),
        )))
    }

    fn program(&self) -> &Program {
        &self.seeded.0.program
    }

    fn name(&self) -> &str {
        &self.program().name
    }
}

impl Kind for Steered<'_> {
    fn control(&self) -> Control {
        Control::Full
    }

    fn print(&self, plan: Plan<'_>) -> Result<Drawn, NoCase> {
        self.run(plan, 1).map_err(NoCase::Fault)
    }

    fn warning(&self) -> Option<String> {
        self.was_tangled.load(Ordering::Relaxed).then(|| {
            format!(
                "{} draws different things from two streams with one seed. Such cases were run \
                 without steering, and do not shrink",
                self.name()
            )
        })
    }
}

/// The seed argument for a case. Even cases count up from 1, as a shell loop would. Most odd ones
/// repeat an early seed, which is worth it since the other draws differ.
fn argument(seed: Seed) -> u32 {
    match seed.ordinal % 8 {
        1 | 5 => (seed.value % 64) as u32 + 1,
        3 => (seed.value % seed.ordinal.min(LARGEST_SEED.into())) as u32 + 1,
        7 => seeded::argument(seed),
        _ => (seed.ordinal / 2 % u64::from(LARGEST_SEED)) as u32 + 1,
    }
}

impl Kind for SteeredWithSeed<'_> {
    fn control(&self) -> Control {
        Control::Partial
    }

    fn print(&self, plan: Plan<'_>) -> Result<Drawn, NoCase> {
        let mut high = LARGEST_SEED.into();
        let (value, rest) = match plan {
            Plan::Random { seed, .. } => (argument(seed).into(), plan),
            Plan::Replay { tape, is_lenient, most } => {
                // A strict replay comes from listing every input, which would never get through all
                // the seeds. So there the seed is always 1.
                high = if is_lenient { high } else { 1 };
                let (seed, tape) =
                    tape.split_first().map_or((1, tape), |(it, rest)| (it.value, rest));
                (seed.clamp(1, high), Plan::Replay { tape, is_lenient, most })
            }
        };
        let argument = value as u32;
        let mut drawn =
            self.0.run(rest, argument).map_err(|it| NoCase::Fault(with_seed(argument, it)))?;
        drawn.choices.insert(0, Choice { value, low: 1, high, site: Site(1), origin: 0 });
        drawn.count += 1;
        Ok(drawn)
    }

    fn warning(&self) -> Option<String> {
        self.0.warning()
    }
}
