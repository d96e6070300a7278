//! A contestant's program on a built-in problem, kept within the contest's limits.

use super::Contest;
use crate::harness::report::count_of;
use crate::harness::{
    Batch, Choice, Choices, Effort, Failure, Fault, Format, Generator, NoCase, Oracle, Purpose,
    Shared, Subject, Tally, Unit, View,
};

const CASES_PER_FILE: usize = 100;
/// The cases of a longer file get no picture.
const MOST_PICTURED: usize = 3;

/// Judges the program on an input and its right output.
pub(super) type Judge<'a> = &'a (dyn Oracle<(Vec<u8>, Vec<u8>)> + Sync);

/// The contest as the harness sees it when a case is a whole file.
pub(super) struct Files<'a, I: 'static, O: 'static> {
    pub contest: &'static Contest<I, O>,
    pub judge: Judge<'a>,
    pub effort: Effort,
}

impl<I, O> Files<'_, I, O> {
    pub fn subject(&self) -> Subject<'_, Vec<I>> {
        Subject {
            name: self.contest.name,
            generator: self,
            oracle: self,
            view: self,
            format: Some(self),
            editor: None,
            batch: Some(self),
            shared: Some(self),
            effort: self.effort,
        }
    }
}

impl<I, O> Shared<Vec<I>> for Files<'_, I, O> {
    fn with_subject(&self, work: &mut dyn FnMut(Subject<'_, Vec<I>>)) {
        work(self.subject());
    }
}

impl<I, O> Generator<Vec<I>> for Files<'_, I, O> {
    fn generate(&self, choices: &mut Choices<'_>) -> Result<Vec<I>, NoCase> {
        Ok(vec![self.contest.draw(choices, self.contest.contest_sizes)])
    }

    fn tape_of(&self, cases: &Vec<I>) -> Option<Vec<Choice>> {
        Some(cases.iter().flat_map(self.contest.choices_of).map(Choice::literal).collect())
    }
}

impl<I, O> Batch<Vec<I>> for Files<'_, I, O> {
    fn capacity(&self) -> usize {
        CASES_PER_FILE
    }

    fn join(&self, files: Vec<Vec<I>>) -> Vec<I> {
        files.into_iter().flatten().collect()
    }

    fn sizes(&self, cases: &Vec<I>) -> Vec<usize> {
        cases.iter().map(self.contest.size).collect()
    }
}

impl<I, O> Oracle<Vec<I>> for Files<'_, I, O> {
    fn check(
        &self,
        cases: &Vec<I>,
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
        let expected = self.contest.write_answers(&answers).into_bytes();
        self.judge.check(&(self.text(cases), expected), purpose, tally)
    }
}

impl<I, O> View<Vec<I>> for Files<'_, I, O> {
    fn text(&self, cases: &Vec<I>) -> Vec<u8> {
        self.contest.write(cases).into_bytes()
    }

    fn picture(&self, cases: &Vec<I>) -> Option<String> {
        let picture = |case| (self.contest.explain)(case, &(self.contest.solve)(case));
        let numbered = |(case, number)| format!("case {number}\n{}", picture(case));
        match &cases[..] {
            [case] => Some(picture(case)),
            _ if cases.len() > MOST_PICTURED => None,
            _ => Some(cases.iter().zip(1..).map(numbered).collect()),
        }
    }

    fn unit(&self) -> Option<Unit> {
        Some(Unit::Item(self.contest.unit))
    }

    fn size(&self, cases: &Vec<I>) -> usize {
        self.sizes(cases).into_iter().sum()
    }
}

impl<I, O> Format<Vec<I>> for Files<'_, I, O> {
    fn parse(&self, text: &[u8]) -> Result<Vec<Vec<I>>, String> {
        let cases = self.contest.read(text).map_err(|error| error.to_string())?;
        let (sizes, unit) = (self.contest.contest_sizes, self.contest.unit);
        match cases.iter().map(self.contest.size).zip(1..).find(|(size, _)| !sizes.contains(size)) {
            Some((size, case)) => Err(format!(
                "case {case} has {}, and the contest allows {} to {}",
                count_of(size as u64, unit),
                sizes.start(),
                sizes.end()
            )),
            None if cases.is_empty() => Err("there are no cases".to_owned()),
            None => Ok(cases.into_iter().map(|case| vec![case]).collect()),
        }
    }
}
