//! Judges Rust functions on one input.

use std::cell::{Cell, RefCell};
use std::fmt::Debug;

use super::panics::{self, Panic};
use super::{Law, Problem, Solver};
use crate::harness::{
    Choice, Choices, Failure, Fault, Pace, Purpose, Subject, Tally, Unmade, Verdict,
};

/// How many of a broken law's calls to the solver are shown.
const CALLS_SHOWN: usize = 6;

impl<I: Debug + Send, O: Debug> Subject for Problem<I, O> {
    type Case = I;

    fn name(&self) -> &str {
        &self.name
    }

    fn pace(&self) -> Pace {
        Pace { cases_per_run: 1, runs_per_chunk: 64, proof_cases: 150_000 }
    }

    fn generate(&self, choices: &mut Choices<'_>) -> Result<I, Unmade> {
        panics::catch(|| (self.generate)(choices)).map_err(|panic| match panic.unmade {
            Some(unmade) => *unmade,
            None => Unmade::Fault(Fault::new(format!("the generator {}", panic.describe()))),
        })
    }

    fn check(
        &self,
        cases: &[I],
        purpose: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        if self.solvers.is_empty() {
            return Err(Fault::new("there is no solver to check"));
        }
        let focus = match purpose {
            Purpose::Search => None,
            Purpose::Shrink(focus) | Purpose::Repeat(focus) => Some(focus),
        };
        cases.iter().find_map(|input| self.judge(input, focus, tally).transpose()).transpose()
    }

    fn write(&self, cases: &[I]) -> Vec<u8> {
        cases.iter().flat_map(|input| self.show_input(input).into_bytes()).collect()
    }

    fn parse(&self, text: &[u8]) -> Option<Result<Vec<I>, String>> {
        self.format.as_ref().map(|format| (format.parse)(text))
    }

    fn draw(&self, cases: &[I]) -> Option<String> {
        // The drawing may rest on the very code that is broken.
        let draw = &self.presentation.as_ref()?.draw;
        panics::catch(|| cases.iter().map(draw).collect()).ok()
    }

    fn unit(&self) -> Option<&'static str> {
        self.presentation.as_ref().map(|presentation| presentation.unit)
    }

    fn measure(&self, case: &I) -> usize {
        self.presentation.as_ref().map_or(0, |presentation| (presentation.measure)(case))
    }

    fn spell(&self, case: &I) -> Option<Vec<Choice>> {
        let values = (self.presentation.as_ref()?.spell)(case);
        Some(values.into_iter().map(Choice::literal).collect())
    }
}

impl<I: Debug + Send, O: Debug> Problem<I, O> {
    /// With a `focus`, does only what could show that failure.
    fn judge(
        &self,
        input: &I,
        focus: Option<&Failure>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        let blame = |helper: &str, panic: Panic| {
            Fault::new(format!("the {helper} {}", panic.describe())).on(self.show_input(input))
        };
        let suspects =
            self.solvers.iter().filter(|solver| focus.is_none_or(|it| it.culprit == solver.name));
        let focus_verdict = focus.map(|focus| focus.verdict);

        let mut expected = None;
        if focus_verdict != Some(Verdict::BrokenLaw) {
            expected = panics::catch(|| (self.reference)(input))
                .map_err(|panic| blame("reference", panic))?;
            tally.skipped += u64::from(expected.is_none());
            let mut stand_in = None;
            if expected.is_none() {
                // Where the reference cannot go, the first solver is the second opinion.
                let first = &self.solvers[0];
                expected = panics::catch(|| (first.solve)(input)).ok();
                stand_in = Some(&first.name);
            }
            for solver in suspects.clone() {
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
        for law in self.laws.iter().filter(is_wanted) {
            if let Some(failure) =
                suspects.clone().find_map(|solver| self.broken(law, solver, input))
            {
                return Ok(Some(failure));
            }
        }

        if let (None, Some(answer)) = (focus, &expected) {
            for label in &self.labels {
                let applies = panics::catch(|| (label.applies)(input, answer));
                let applies =
                    applies.map_err(|panic| blame(&format!("label `{}`", label.name), panic))?;
                *tally.labels.entry(label.name).or_default() += u64::from(applies);
            }
        }
        Ok(None)
    }

    fn broken(&self, law: &Law<I, O>, solver: &Solver<I, O>, input: &I) -> Option<Failure> {
        if matches!(panics::catch(|| (law.holds)(input, &*solver.solve)), Ok(true)) {
            return None;
        }
        // Once more, with a log: the calls say more than "false" does.
        let (calls, is_in_solver) = (RefCell::new(Vec::new()), Cell::new(false));
        let leads = RefCell::new(Vec::new());
        let logged = |input: &I| {
            leads.borrow_mut().extend(self.spell(input));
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
                leads: leads.take(),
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
            leads: leads.take(),
            detail: Some(lines.collect::<Vec<_>>().join("\n")),
            ..Failure::new(Verdict::BrokenLaw, &solver.name)
        })
    }

    fn show_input(&self, input: &I) -> String {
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
