//! Any problem, given as a reference program and a generator.

mod generator;
mod text;

use std::sync::Mutex;
use std::time::Duration;

use generator::Generator;

use super::process::Ending;
use super::python::Drawn;
use super::{Expected, Helper, Limits, Protocol, Solution};
use crate::harness::{
    Choice, Choices, Failure, Fault, List, Pace, Plan, Purpose, Record, Subject, Tally, Unmade,
};

/// How often the generator is asked again for an input that the reference can afford.
const TRIES_FOR_SMALLER: u64 = 30;

/// The programs that define the problem.
pub(crate) struct Helpers<'a> {
    pub reference: Helper<'a>,
    pub reference_time: Duration,
    pub generator: Option<Helper<'a>>,
    pub validator: Option<(Helper<'a>, Protocol)>,
}

pub(crate) struct Custom<'a> {
    name: String,
    solution: Solution<'a>,
    helpers: Helpers<'a>,
    generator: Option<Generator<'a>>,
    seen: Mutex<Seen>,
}

pub(crate) struct Input {
    text: Vec<u8>,
    /// Whether the shrinker wrote it, so that it may well be invalid.
    is_edited: bool,
}

/// What the inputs so far say about the generator and the reference.
#[derive(Default)]
struct Seen {
    first_text: Option<Vec<u8>>,
    has_varied: bool,
    /// In bytes, the largest input that the reference finished.
    afforded: usize,
    /// Once it has failed to finish one, the size that the search keeps below.
    ceiling: Option<usize>,
}

impl<'a> Custom<'a> {
    pub fn new(
        name: String,
        solution: Solution<'a>,
        mut helpers: Helpers<'a>,
    ) -> Result<Self, Fault> {
        let generator = helpers.generator.take().map(Generator::new).transpose()?;
        Ok(Self { name, solution, helpers, generator, seen: Mutex::default() })
    }

    fn seen(&self) -> std::sync::MutexGuard<'_, Seen> {
        self.seen.lock().expect("no thread panics")
    }

    /// The first input under the ceiling, or else the smallest of several.
    fn affordable(
        &self,
        generator: &Generator<'_>,
        seed: u64,
        ordinal: u64,
    ) -> Result<Drawn, Unmade> {
        let size = |drawn: &Drawn| drawn.1.as_ref().map_or(0, Vec::len);
        let mut seeds = fastrand::Rng::with_seed(seed);
        let mut smallest = generator.run(Plan::Random { seed, ordinal })?;
        for _ in 1..TRIES_FOR_SMALLER {
            if self.seen().ceiling.is_none_or(|ceiling| size(&smallest) <= ceiling) {
                break;
            }
            let other = generator.run(Plan::Random { seed: seeds.u64(..), ordinal })?;
            smallest = std::cmp::min_by_key(smallest, other, size);
        }
        Ok(smallest)
    }

    fn expect(&self, input: &Input) -> Result<Expected, Fault> {
        if let Some((validator, protocol)) = &self.helpers.validator {
            match protocol.validate(validator, &input.text)? {
                Some(_) if input.is_edited => return Ok(Expected::Invalid),
                Some(run) => {
                    let message = validator.program.broke("validator", &run).message;
                    return Err(Fault::new(format!(
                        "this input is not accepted as valid: {message}"
                    )));
                }
                None => {}
            }
        }
        let limits = Limits { time: self.helpers.reference_time, ..Limits::HELPER };
        let run = self.helpers.reference.run(&[], &input.text, limits)?;
        let (mut seen, size) = (self.seen(), input.text.len());
        match run.ending {
            Ending::TimeLimit | Ending::MemoryLimit => {
                // Each timeout is dear, so go halfway in magnitude to what is known to work.
                let lower = (size * seen.afforded.max(4)).isqrt().min(size * 2 / 3);
                seen.ceiling = Some(seen.ceiling.map_or(lower, |ceiling| ceiling.min(lower)));
                Ok(Expected::Unknown)
            }
            _ if run.exit_code() == Some(0) => {
                seen.afforded = seen.afforded.max(size);
                Ok(Expected::Output(run.stdout))
            }
            _ => Err(self.helpers.reference.program.broke("reference", &run)),
        }
    }
}

impl Subject for Custom<'_> {
    type Case = Input;

    fn name(&self) -> &str {
        &self.name
    }

    fn pace(&self) -> Pace {
        Pace { cases_per_run: 1, runs_per_chunk: 1, proof_cases: 1_000 }
    }

    fn generate(&self, choices: &mut Choices<'_>) -> Result<Input, Unmade> {
        choices.delegate(|plan| {
            let (drawn, text) = match (plan, &self.generator) {
                (Plan::Replay { tape, .. }, _) if text::is_text(tape) => {
                    let text = text::render(tape);
                    let tape = text::spell(&text).ok_or(Unmade::Rejected)?;
                    return Ok((tape, Some(Input { text, is_edited: true })));
                }
                (Plan::Random { seed, ordinal }, Some(generator)) => {
                    self.affordable(generator, seed, ordinal)?
                }
                (Plan::Replay { .. }, Some(generator)) => generator.run(plan)?,
                (_, None) => return Err(Unmade::Rejected),
            };
            if let Some(text) = &text {
                let mut seen = self.seen();
                seen.has_varied |= seen.first_text.get_or_insert_with(|| text.clone()) != text;
            }
            Ok((drawn, text.map(|text| Input { text, is_edited: false })))
        })
    }

    fn check(
        &self,
        cases: &[Input],
        purpose: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        let mut outcomes = cases
            .iter()
            .map(|input| self.solution.check(&input.text, purpose, tally, || self.expect(input)));
        outcomes.find_map(Result::transpose).transpose()
    }

    fn write(&self, cases: &[Input]) -> Vec<u8> {
        cases.iter().flat_map(|input| input.text.iter().copied()).collect()
    }

    fn parse(&self, text: &[u8]) -> Option<Result<Vec<Input>, String>> {
        Some(Ok(vec![Input { text: text.to_vec(), is_edited: false }]))
    }

    fn unit(&self) -> Option<&'static str> {
        Some("byte")
    }

    fn measure(&self, case: &Input) -> usize {
        case.text.len()
    }

    fn is_steerable(&self) -> bool {
        self.generator.as_ref().is_some_and(Generator::is_steerable)
    }

    /// Edited text is worth trying only if a validator can vouch for it.
    fn spell(&self, case: &Input) -> Option<Vec<Choice>> {
        self.helpers.validator.as_ref().and_then(|_| text::spell(&case.text))
    }

    fn lists(&self, record: &Record) -> Option<Vec<List>> {
        text::is_text(&record.choices).then(|| text::lists(&record.choices))
    }

    fn warnings(&self, agreed: bool) -> Vec<String> {
        let Some(generator) = &self.generator else { return Vec::new() };
        let (name, seen) = (generator.helper.program.source.display(), self.seen());
        let mut warnings = Vec::from_iter(generator.warning.clone());
        if agreed && seen.first_text.is_some() && !seen.has_varied {
            warnings.push(format!(
                "the generator {name} always printed the same input. Does it use its seed, the \
                 first argument?"
            ));
        }
        if !agreed && !generator.is_steerable() && self.helpers.validator.is_none() {
            warnings.push("with --validator, the text itself could be reduced further".to_owned());
        }
        warnings
    }
}
