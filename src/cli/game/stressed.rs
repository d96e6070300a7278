//! A contestant's program on a built-in problem, kept within the contest's limits.

use crate::contest::Contest;
use crate::harness::report::count_of;
use crate::harness::{Choice, Choices, Failure, Fault, Pace, Purpose, Subject, Tally, Unmade};
use crate::program::{Expected, Solution};

const CASES_PER_FILE: usize = 100;
/// The cases of a longer file are not drawn.
const MOST_DRAWN: usize = 3;

pub(super) struct Stressed<'a, I: 'static, O: 'static> {
    contest: &'static Contest<I, O>,
    solution: Solution<'a>,
}

impl<'a, I, O> Stressed<'a, I, O> {
    pub fn new(contest: &'static Contest<I, O>, solution: Solution<'a>) -> Self {
        Self { contest, solution }
    }

    fn within_limits(&self, cases: Vec<I>) -> Result<Vec<I>, String> {
        let (sizes, unit) = (self.contest.contest_sizes, self.contest.unit);
        match cases.iter().map(self.contest.size).zip(1..).find(|(size, _)| !sizes.contains(size)) {
            Some((size, case)) => Err(format!(
                "case {case} has {}, and the contest allows {} to {}",
                count_of(size as u64, unit),
                sizes.start(),
                sizes.end()
            )),
            None if cases.is_empty() => Err("there are no cases".to_owned()),
            None => Ok(cases),
        }
    }
}

impl<I: Send, O> Subject for Stressed<'_, I, O> {
    type Case = I;

    fn name(&self) -> &str {
        self.contest.name
    }

    fn pace(&self) -> Pace {
        Pace { cases_per_run: CASES_PER_FILE, runs_per_chunk: 1, proof_cases: 100_000 }
    }

    fn generate(&self, choices: &mut Choices<'_>) -> Result<I, Unmade> {
        Ok((self.contest.generate)(choices, self.contest.contest_sizes))
    }

    fn check(
        &self,
        cases: &[I],
        purpose: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        let answers: Vec<O> = cases.iter().map(self.contest.solve).collect();
        if matches!(purpose, Purpose::Search) {
            for &(label, applies) in self.contest.labels {
                let count =
                    cases.iter().zip(&answers).filter(|(case, it)| applies(case, it)).count();
                *tally.labels.entry(label).or_default() += count as u64;
            }
        }
        let expect = || Ok(Expected::Output(self.contest.write_answers(&answers).into_bytes()));
        self.solution.check(&self.write(cases), purpose, tally, expect)
    }

    fn write(&self, cases: &[I]) -> Vec<u8> {
        self.contest.write(cases).into_bytes()
    }

    fn parse(&self, text: &[u8]) -> Option<Result<Vec<I>, String>> {
        let cases = self.contest.read(text).map_err(|error| error.to_string());
        Some(cases.and_then(|cases| self.within_limits(cases)))
    }

    fn draw(&self, cases: &[I]) -> Option<String> {
        let draw = |case| (self.contest.explain)(case, &(self.contest.solve)(case));
        match cases {
            [case] => Some(draw(case)),
            _ if cases.len() > MOST_DRAWN => None,
            _ => Some(
                cases
                    .iter()
                    .zip(1..)
                    .map(|(case, n)| format!("case {n}\n{}", draw(case)))
                    .collect(),
            ),
        }
    }

    fn unit(&self) -> Option<&'static str> {
        Some(self.contest.unit)
    }

    fn measure(&self, case: &I) -> usize {
        (self.contest.size)(case)
    }

    fn spell(&self, case: &I) -> Option<Vec<Choice>> {
        Some((self.contest.spell)(case).into_iter().map(Choice::literal).collect())
    }
}
