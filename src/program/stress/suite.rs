//! Runs the solution on each of the user's tests, as a judge would.

use super::subject::PlainText;
use super::test_files::Test;
use crate::harness::report::count_of;
use crate::harness::{Counterexample, Failure, Fault, Progress, Report, Settings, Verdict};
use crate::program::judge::{Comparison, Expected, Outcome, Reference, Solution};
use crate::program::process::escaped;
use crate::program::{Cost, Input, Start, Validity};

pub(crate) struct TestResult {
    pub name: String,
    /// `None` if it ran to its end, but had no answer to be compared with.
    pub verdict: Option<Verdict>,
    pub cost: Option<Cost>,
}

pub(super) struct FailedTest {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    failure: Failure,
}

impl FailedTest {
    pub fn is_wrong_answer(&self) -> bool {
        self.failure.verdict == Verdict::WrongAnswer
    }
}

pub(super) struct Suite<'a> {
    tests: &'a [Test],
    pub results: Vec<TestResult>,
    /// The first test that the solution failed.
    pub failed: Option<FailedTest>,
    /// The fault of the first test that could not be judged.
    pub fault: Option<Fault>,
}

impl<'a> Suite<'a> {
    /// One at a time, so that no run slows another.
    pub fn run(
        tests: &'a [Test],
        solution: &Solution<'_>,
        reference: Option<&Reference<'_>>,
        settings: &Settings,
    ) -> Self {
        let mut suite = Self { tests, results: Vec::new(), failed: None, fault: None };
        for (test, done) in tests.iter().zip(0..) {
            (settings.watch)(Progress::Testing { done, total: tests.len() as u64 });
            let (verdict, cost) = match suite.judge(test, solution, reference) {
                Ok((verdict, cost)) => (verdict, Some(cost)),
                Err(_) if settings.interrupt.is_raised() => break,
                Err(fault) => {
                    suite.fault.get_or_insert(fault);
                    (Some(Verdict::CouldNotCheck), None)
                }
            };
            suite.results.push(TestResult { name: test.name(), verdict, cost });
        }
        suite
    }

    fn judge(
        &mut self,
        test: &Test,
        solution: &Solution<'_>,
        reference: Option<&Reference<'_>>,
    ) -> Result<(Option<Verdict>, Cost), Fault> {
        let (input, answer) = test.read()?;
        let on_test = |fault| on(test, &input, fault);
        let expected = match (&answer, reference) {
            (Some(answer), _) => Expected::of(answer.clone()),
            (None, Some(reference)) => reference.expect(&input, Start::Fresh).map_err(on_test)?,
            (None, None) if solution.own_judge().is_none() => Expected::Unknown,
            (None, None) => Expected::Nothing,
        };
        let (outcome, cost) = solution.test(&input, &expected).map_err(on_test)?;
        let verdict = match outcome {
            Outcome::Passed => Some(Verdict::Agreed),
            Outcome::Uncompared => None,
            Outcome::Failed(failure) => {
                let (name, verdict) = (test.name(), failure.verdict);
                self.failed.get_or_insert(FailedTest { name, input, answer, failure: *failure });
                Some(verdict)
            }
        };
        Ok((verdict, cost))
    }

    /// Checks the reference against the tests' answers, shortest input first. Tests on which it
    /// exceeds a limit are skipped.
    pub fn vet(&self, reference: &Reference<'_>, comparison: &Comparison<'_>) -> Result<(), Fault> {
        let mut tests: Vec<&Test> = self.tests.iter().collect();
        tests.sort_by_cached_key(|test| test.input.metadata().map_or(0, |it| it.len()));
        // Timeouts are slow. After two, the reference is assumed not to finish the longer tests
        // either.
        let mut timeouts = 0;
        for test in tests {
            let Ok((input, Some(answer))) = test.read() else { continue };
            let (name, on_test) = (&reference.solver.program().name, |it| on(test, &input, it));
            let expected = reference.expect(&input, Start::Warm).map_err(on_test)?;
            let Some(actual) = expected.text() else {
                timeouts += 1;
                if timeouts == 2 { break } else { continue }
            };
            // There is no output to compare, and the interactor has already accepted the reference.
            if reference.solver.interactor.is_some() && actual.is_empty() {
                continue;
            }
            let wrong =
                comparison.failure_in(name, &input, Some(&answer), actual).map_err(on_test)?;
            if let Some(wrong) = wrong {
                let token = |text: &[u8], index| {
                    let token = escaped(text).split_ascii_whitespace().nth(index).map(String::from);
                    token.map_or("nothing".to_owned(), |it| format!("`{it:.40}`"))
                };
                let difference = wrong.difference.map(|index| {
                    let (actual, answer) = (token(actual, index), token(&answer, index));
                    format!("It printed {actual} where the answer has {answer}.")
                });
                let detail = difference.or(wrong.detail).unwrap_or_default();
                return Err(on_test(Fault::new(format!(
                    "the reference {name} is wrong. {detail}"
                ))));
            }
        }
        Ok(())
    }

    /// The report on the tests alone.
    pub fn report(&self, name: &str, seed: u64) -> Report {
        let mut report = Report { case_noun: "test", ..Report::empty(name, seed) };
        report.cases = self.results.len() as u64;
        report.skipped = self.results.iter().filter(|it| it.verdict.is_none()).count() as u64;
        if report.skipped > 0 {
            let tests = count_of(report.skipped, "test");
            report.warnings.push(format!(
                "only crashes and limits were looked for in {tests} with no .ans or .out"
            ));
        }
        if let Some(FailedTest { name, input, failure, .. }) = &self.failed {
            let input = Input { text: input.clone(), validity: Validity::Due };
            report.counterexample = Some(Counterexample::new(&PlainText, &input, failure.clone()));
            report.remarks.push(format!("It comes from the test {name}."));
            report.warnings.extend(self.fault.as_ref().map(|fault| fault.message.clone()));
        } else if report.cases == report.skipped {
            let why = if report.cases == 0 { "no case was run" } else { "no test has an answer" };
            report.fault = Some(Fault::new(format!("nothing was compared: {why}")));
        } else {
            report.fault = self.fault.clone();
        }
        report
    }

    /// Adds the report on the tests, which have passed, to that of the search after them.
    pub fn followed_by(&self, mut searched: Report, tests: Report) -> Report {
        if tests.cases > 0 && searched.counterexample.is_none() {
            searched.remarks.push(format!("{} among them", count_of(tests.cases, "test")));
        }
        searched.cases += tests.cases;
        searched.skipped += tests.skipped;
        searched.warnings.extend(tests.warnings);
        searched
    }
}

fn on(test: &Test, input: &[u8], fault: Fault) -> Fault {
    Fault::new(format!("on the test {}, {}", test.name(), fault.message)).on(escaped(input))
}
