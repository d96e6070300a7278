//! Judges Rust functions on one input.

use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::hash::BuildHasher;
use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;

use super::{Law, Problem, Solver};
use crate::harness::{Failure, Fault, Generator, Oracle, Purpose, Tally, Verdict, View};
use crate::library::answers;
use crate::library::panics::{self, Panic};

/// How many of a broken law's calls to the solver are shown.
const CALLS_SHOWN: usize = 6;

impl<I: Debug, O: Debug> Oracle<I> for Problem<I, O> {
    fn check(
        &self,
        input: &I,
        purpose: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        self.judge(input, purpose, tally, &|_| ())
    }
}

impl<I: Debug, O: Debug> Problem<I, O> {
    /// Runs only the checks that `purpose` needs. So that a hang or an abort can be blamed on the
    /// right code, it calls `turn` with a solver's index before that runs, and with `None` after.
    pub(super) fn judge(
        &self,
        input: &I,
        purpose: Purpose<'_>,
        tally: &mut Tally,
        turn: &dyn Fn(Option<usize>),
    ) -> Result<Option<Failure>, Fault> {
        if self.solvers.is_empty() {
            return Err(Fault::new("there is no solver to check"));
        }
        let is_traced = matches!(purpose, Purpose::Repeat(_));
        let (failure, backtrace) =
            panics::traced(is_traced, || self.find_failure(input, purpose, tally, turn));
        Ok(failure?.map(|failure| Failure { backtrace, ..failure }))
    }

    fn find_failure(
        &self,
        input: &I,
        purpose: Purpose<'_>,
        tally: &mut Tally,
        turn: &dyn Fn(Option<usize>),
    ) -> Result<Option<Failure>, Fault> {
        let (focus, mut is_due) = (purpose.focus(), self.rationing(input, purpose));
        let blame = |helper: &str, panic: Panic| {
            let fault = Fault::new(format!("the {helper} {}", panic.describe()));
            Fault { layout: self.layout(input), ..fault.on(self.show_input(input)) }
        };
        let suspects = self.solvers.iter().enumerate();
        let suspects = suspects.filter(|(_, it)| focus.is_none_or(|focus| focus.solver == it.name));
        let solve = |index: usize| {
            turn(Some(index));
            let answer = panics::catch(|| (self.solvers[index].solve)(input));
            turn(None);
            answer
        };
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
                // Without an answer from the reference, the others are compared with the first
                // solver.
                (expected, stand_in) = (solve(0).ok(), Some(&self.solvers[0].name));
            }
            let has_answered = |index| index == 0 && expected.is_some() && stand_in.is_some();
            for (index, solver) in suspects.clone().filter(|&(index, _)| !has_answered(index)) {
                let failure = match (solve(index), &expected) {
                    (Err(panic), _) => crash(solver, &panic),
                    (Ok(_), None) => continue,
                    (Ok(actual), Some(expected)) => {
                        let equal = panics::catch(|| (self.equal)(expected, &actual));
                        if equal.map_err(|panic| blame("comparison", panic))? {
                            continue;
                        }
                        Failure {
                            actual: Some(self.show_answer(&actual)),
                            rival: stand_in.cloned(),
                            detail: stand_in.map(|name| {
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
                return Ok(Some(answers::explained(Failure { expected, ..failure })));
            }
        }
        if focus_verdict == Some(Verdict::WrongAnswer) {
            return Ok(None);
        }

        let is_wanted = |law: &&Arc<Law<I, O>>| {
            focus.is_none_or(|focus| focus.verdict != Verdict::BrokenLaw || focus.cause == law.name)
        };
        for law in self.laws.iter().filter(is_wanted).filter(|_| is_due()) {
            for (index, solver) in suspects.clone() {
                let solve = |input: &I| {
                    turn(Some(index));
                    let answer = (solver.solve)(input);
                    turn(None);
                    answer
                };
                if let Some(failure) = self.broken(law, solver, &solve, input) {
                    return Ok(Some(failure));
                }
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

    /// A function to call before the reference and before each law, which says whether to run it.
    fn rationing(&self, input: &I, purpose: Purpose<'_>) -> impl FnMut() -> bool {
        let mut lottery = match (purpose, self.fuzzing_odds) {
            (Purpose::Fuzz(entry), Some(odds)) => {
                Some((Rng::with_seed(FxBuildHasher.hash_one(entry)), odds(input)))
            }
            _ => None,
        };
        move || lottery.as_mut().is_none_or(|(rng, odds)| rng.u64(..*odds) == 0)
    }

    fn broken(
        &self,
        law: &Law<I, O>,
        solver: &Solver<I, O>,
        solve: &dyn Fn(&I) -> O,
        input: &I,
    ) -> Option<Failure> {
        if matches!(panics::catch(|| (law.holds)(input, solve)), Ok(true)) {
            return None;
        }
        // Run the law again and log its calls to the solver, for the report.
        let (calls, is_in_solver) = (RefCell::new(Vec::new()), Cell::new(false));
        let law_inputs = RefCell::new(Vec::new());
        let logged = |input: &I| {
            law_inputs.borrow_mut().extend(self.tape_of(input));
            is_in_solver.set(true);
            let answer = solve(input);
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

    pub(in crate::library) fn show_input(&self, input: &I) -> String {
        self.format.as_ref().map_or_else(|| format!("{input:?}"), |format| (format.write)(input))
    }

    pub(super) fn show_answer(&self, answer: &O) -> String {
        self.presentation.as_ref().map_or_else(|| format!("{answer:?}"), |it| (it.answer)(answer))
    }
}

fn crash<I, O>(solver: &Solver<I, O>, panic: &Panic) -> Failure {
    Failure {
        cause: panic.place.clone(),
        detail: Some(panic.describe()),
        ..Failure::new(Verdict::RunTimeError, &solver.name)
    }
}
