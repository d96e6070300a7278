//! Inputs and their answers as a text for a snapshot.

use std::collections::HashSet;
use std::fmt::Debug;

use super::Problem;
use crate::harness::{Choices, Generator, NoCase};
use crate::library::panics::{self, Panic};
use crate::text::{debug_form, printable};

/// How many inputs are tried for each sample.
const ATTEMPTS: usize = 200;
/// A longer input is a sample only if there are too few others.
const READABLE: usize = 72;

impl<I: Debug + Send + 'static, O: Debug> Problem<I, O> {
    /// Each input with the reference's answer, to hand to `insta::assert_snapshot!`. A solver has a
    /// line only where it disagrees, so that a mistake shows as lines added.
    ///
    /// ```
    /// let problem = crosscheck::Problem::new("half", |it| it.int(-9..=9), |&n: &i32| n / 2)
    ///     .solver("shift", |n| n >> 1);
    /// assert_eq!(problem.table(&[4, -3]), "4   =>  2\n-3  =>  -1\n    but shift gives -2\n");
    /// ```
    ///
    /// Sets and maps are sorted, and a panic is shown without its file and line, so that the
    /// snapshot is stable.
    pub fn table<'a>(&self, inputs: impl IntoIterator<Item = &'a I>) -> String {
        let rows: Vec<_> = inputs.into_iter().map(|input| (self.cell(input), input)).collect();
        let widths =
            rows.iter().flat_map(|(cell, _)| cell.lines().last()).map(|it| it.chars().count());
        let width = widths.filter(|&width| width <= READABLE / 2).max().unwrap_or(0);
        let row = |(cell, input): &(String, &I)| {
            let (above, last) = cell.split_at(cell.rfind('\n').map_or(0, |at| at + 1));
            format!("{above}{last:width$}  =>  {}", self.answers(input))
        };
        printable(&rows.iter().map(row).collect::<String>())
    }

    /// Up to `count` short and distinct inputs for a [`table`](Self::table), shortest first. They
    /// depend on nothing but the generator, and stay the same in later releases.
    ///
    /// # Panics
    ///
    /// If the generator does.
    pub fn samples(&self, count: usize) -> Vec<I> {
        // Samples come from bytes, whose meaning is stable across releases. That of a seed is not.
        let mut state = 1_u64;
        let mut byte = || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            state.to_be_bytes()[0]
        };
        let (mut seen, mut samples) = (HashSet::new(), Vec::new());
        let attempts = ATTEMPTS.saturating_mul(count.min(10_000));
        for attempt in 0..attempts {
            let bytes: Vec<u8> = (0..attempt % 16 * (attempt % 5 + 1)).map(|_| byte()).collect();
            match Choices::from_bytes(&bytes)
                .run(|it| Ok(Generator::generate(self, it)?.into_input()))
            {
                _ if samples.len() == count => break,
                Ok(input) => {
                    let cell = self.cell(&input);
                    if (cell.len() <= READABLE || attempt > attempts / 2)
                        && seen.insert(cell.clone())
                    {
                        samples.push((cell.len(), cell, input));
                    }
                }
                Err(NoCase::Fault(fault)) => panic!("{fault}"),
                Err(_) => {}
            }
        }
        samples.sort_by(|one, other| (one.0, &one.1).cmp(&(other.0, &other.1)));
        samples.into_iter().map(|(.., input)| input).collect()
    }

    fn cell(&self, input: &I) -> String {
        match (&self.format, &self.presentation) {
            (Some(format), None) => (format.write)(input).trim_end().to_owned(),
            _ => debug_form::canonical(&format!("{input:?}")),
        }
    }

    /// The rest of an input's row, and the lines under it.
    fn answers(&self, input: &I) -> String {
        let show = |answer: &O| debug_form::canonical(&format!("{answer:?}"));
        let panics = |panic: Panic| format!("panics: {}", panic.message);
        let (mut text, expected) = match panics::catch(|| (self.reference)(input)) {
            Ok(Some(answer)) => (show(&answer), Some(answer)),
            Ok(None) => ("too much for the reference".to_owned(), None),
            Err(panic) => (format!("the reference {}", panics(panic)), None),
        };
        let mut lines: Vec<String> = Vec::new();
        for solver in &self.solvers {
            let behaviour = match (panics::catch(|| (solver.solve)(input)), &expected) {
                (Ok(answer), Some(expected)) if (self.equal)(expected, &answer) => continue,
                (Ok(answer), _) => format!("gives {}", show(&answer)),
                (Err(panic), _) => panics(panic),
            };
            lines.push(format!(
                "{}{} {behaviour}",
                if expected.is_some() { "but " } else { "" },
                solver.name
            ));
        }
        lines.extend(self.picture(input));
        for line in lines.iter().flat_map(|it| it.lines()) {
            text += &format!("\n    {line}");
        }
        text + "\n"
    }
}
