//! Judges Rust functions on one input.

use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::hash::BuildHasher;
use std::ptr;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;

use super::panics::{self, Panic};
use super::problem::{Law, Problem, Solver};
use crate::harness::{Failure, Fault, Generator, Oracle, Purpose, Tally, Verdict};

/// How many of a broken law's calls to the solver are shown.
const CALLS_SHOWN: usize = 6;

impl<I: Debug, O: Debug> Oracle<I> for Problem<I, O> {
    fn check(
        &self,
        input: &I,
        purpose: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        if self.solvers.is_empty() {
            return Err(Fault::new("there is no solver to check"));
        }
        self.judge(input, purpose, tally)
    }
}

impl<I: Debug, O: Debug> Problem<I, O> {
    /// Does only what serves `purpose`.
    fn judge(
        &self,
        input: &I,
        purpose: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        let (focus, mut is_due) = (purpose.focus(), self.rationing(input, purpose));
        let blame = |helper: &str, panic: Panic| {
            Fault::new(format!("the {helper} {}", panic.describe())).on(self.show_input(input))
        };
        let suspects =
            self.solvers.iter().filter(|solver| focus.is_none_or(|it| it.culprit == solver.name));
        let focus_verdict = focus.map(|focus| focus.verdict);

        let mut expected = None;
        if focus_verdict != Some(Verdict::BrokenLaw) {
            if is_due() {
                expected = panics::catch(|| (self.reference)(input))
                    .map_err(|panic| blame("reference", panic))?;
            }
            tally.skipped += u64::from(expected.is_none());
            let mut stand_in = None;
            if expected.is_none() {
                // Where the reference cannot go, the first solver is the second opinion.
                let first = &self.solvers[0];
                expected = panics::catch(|| (first.solve)(input)).ok();
                stand_in = Some(first);
            }
            let has_answered =
                |it| expected.is_some() && stand_in.is_some_and(|first| ptr::eq(first, it));
            for solver in suspects.clone().filter(|&solver| !has_answered(solver)) {
                let failure = match (panics::catch(|| (solver.solve)(input)), &expected) {
                    (Err(panic), _) => crash(solver, &panic),
                    (Ok(_), None) => continue,
                    (Ok(actual), Some(expected)) => {
                        let equal = panics::catch(|| (self.equal)(expected, &actual));
                        if equal.map_err(|panic| blame("comparison", panic))? {
                            continue;
                        }
                        Failure {
                            actual: Some(self.show_answer(&actual)),
                            detail: stand_in.map(|Solver { name, .. }| {
                                format!(
                                    "The reference cannot afford this input. The expected answer \
                                     is from {name}, so either may be wrong."
                                )
                            }),
                            ..Failure::new(Verdict::WrongAnswer, &solver.name)
                        }
                    }
                };
                let expected = expected.as_ref().map(|answer| self.show_answer(answer));
                let difference =
                    expected.as_ref().zip(failure.actual.as_ref()).and_then(hidden_difference);
                return Ok(Some(Failure { expected, difference, ..failure }));
            }
        }
        if focus_verdict == Some(Verdict::WrongAnswer) {
            return Ok(None);
        }

        let is_wanted = |law: &&Law<I, O>| {
            focus.is_none_or(|focus| focus.verdict != Verdict::BrokenLaw || focus.cause == law.name)
        };
        for law in self.laws.iter().filter(is_wanted).filter(|_| is_due()) {
            if let Some(failure) =
                suspects.clone().find_map(|solver| self.broken(law, solver, input))
            {
                return Ok(Some(failure));
            }
        }

        if let (Purpose::Search, Some(answer)) = (purpose, &expected) {
            for label in &self.labels {
                let applies = panics::catch(|| (label.applies)(input, answer));
                let applies =
                    applies.map_err(|panic| blame(&format!("label `{}`", label.name), panic))?;
                *tally.labels.entry(label.name).or_default() += u64::from(applies);
            }
        }
        Ok(None)
    }

    /// Says of the reference, and then of each law, whether it has its turn on this input.
    fn rationing(&self, input: &I, purpose: Purpose<'_>) -> impl FnMut() -> bool {
        let mut lottery = match (purpose, self.fuzzing_odds) {
            (Purpose::Fuzz(entry), Some(odds)) => {
                Some((Rng::with_seed(FxBuildHasher.hash_one(entry)), odds(input)))
            }
            _ => None,
        };
        move || lottery.as_mut().is_none_or(|(rng, odds)| rng.u64(..*odds) == 0)
    }

    fn broken(&self, law: &Law<I, O>, solver: &Solver<I, O>, input: &I) -> Option<Failure> {
        if matches!(panics::catch(|| (law.holds)(input, &*solver.solve)), Ok(true)) {
            return None;
        }
        // Once more, with a log: the calls say more than "false" does.
        let (calls, is_in_solver) = (RefCell::new(Vec::new()), Cell::new(false));
        let law_inputs = RefCell::new(Vec::new());
        let logged = |input: &I| {
            law_inputs.borrow_mut().extend(self.tape_of(input));
            is_in_solver.set(true);
            let answer = (solver.solve)(input);
            is_in_solver.set(false);
            calls.borrow_mut().push(format!("{}({input:?}) = {answer:?}", solver.name));
            answer
        };
        let panic = panics::catch(|| (law.holds)(input, &logged)).err();
        if let Some(panic) = panic.as_ref().filter(|_| is_in_solver.get()) {
            let detail =
                format!("{}\non an input that this law made: {}", panic.describe(), law.name);
            return Some(Failure {
                detail: Some(detail),
                law_inputs: law_inputs.take(),
                ..crash(solver, panic)
            });
        }
        let calls = calls.into_inner();
        let more =
            (calls.len() > CALLS_SHOWN).then(|| format!("and {} more", calls.len() - CALLS_SHOWN));
        let lines = std::iter::once(format!("This does not hold: {}", law.name))
            .chain(calls.into_iter().take(CALLS_SHOWN))
            .chain(more)
            .chain(panic.map(|panic| format!("The law {}", panic.describe())));
        Some(Failure {
            cause: law.name.clone(),
            law_inputs: law_inputs.take(),
            detail: Some(lines.collect::<Vec<_>>().join("\n")),
            ..Failure::new(Verdict::BrokenLaw, &solver.name)
        })
    }

    pub(super) fn show_input(&self, input: &I) -> String {
        self.format.as_ref().map_or_else(|| format!("{input:?}"), |format| (format.write)(input))
    }

    fn show_answer(&self, answer: &O) -> String {
        self.presentation.as_ref().map_or_else(|| format!("{answer:?}"), |it| (it.answer)(answer))
    }
}

/// The first token that differs, in answers too long to take in at a glance.
fn hidden_difference((expected, actual): (&String, &String)) -> Option<usize> {
    let pairs = expected.split_ascii_whitespace().zip(actual.split_ascii_whitespace());
    let alike = pairs.take_while(|(one, other)| one == other).count();
    (expected.len().max(actual.len()) > 72).then_some(alike)
}

fn crash<I, O>(solver: &Solver<I, O>, panic: &Panic) -> Failure {
    Failure {
        cause: panic.place.clone(),
        detail: Some(panic.describe()),
        ..Failure::new(Verdict::RunTimeError, &solver.name)
    }
}
