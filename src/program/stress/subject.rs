//! A `stress` command as the harness sees it: its cases are the texts that a program reads.

use std::path::Path;

use crate::harness::{
    Batch, Choice, Choices, Control, Effort, Failure, Fault, FileProblem, Format, Generator,
    NoCase, Oracle, Purpose, Shared, Subject, Tally, Unit, View,
};
use crate::program::generator::{TextEditor, UserGenerator};
use crate::program::judge::Jury;
use crate::program::test_files::read_tidied;
use crate::program::{Input, Source};

const CASES_PER_FILE: usize = 100;
const STEERED: &str = "The generator was steered, and may have printed what chance never would, such \
    as equal values. If the statement forbids this input, give --validator.";

pub(super) struct StressSubject<'a> {
    pub name: &'a str,
    pub inputs: Inputs<'a>,
    pub jury: Jury<'a>,
    pub effort: Effort,
}

/// Where new inputs come from.
pub(super) enum Inputs<'a> {
    /// Only files are checked.
    None,
    Program(Box<UserGenerator<'a>>),
    BuiltIn(&'a dyn FileProblem),
}

impl Inputs<'_> {
    pub fn control(&self) -> Control {
        match self {
            Self::None => Control::Seed,
            Self::Program(generator) => generator.control(),
            Self::BuiltIn(_) => Control::Full,
        }
    }
}

impl<'a> StressSubject<'a> {
    pub fn as_subject(&self) -> Subject<'_, Input> {
        Subject {
            name: self.name,
            generator: self,
            oracle: self,
            view: self,
            format: Some(self),
            // Edited text is worth trying only if a validator can vouch for it.
            editor: self.jury.validator.is_some().then_some(&TextEditor),
            batch: self.problem().map(|_| self as _),
            shared: Some(self),
            effort: self.effort,
        }
    }

    pub fn generator(&self) -> Option<&UserGenerator<'a>> {
        if let Inputs::Program(generator) = &self.inputs { Some(generator) } else { None }
    }

    /// The cases of the file that the user wants to start from.
    pub fn read(&self, path: &Path) -> Result<Vec<Input>, Fault> {
        self.parse(&read_tidied(path)?)
            .map_err(|why| Fault::new(format!("{}: {why}", path.display())))
    }

    fn problem(&self) -> Option<&dyn FileProblem> {
        if let Inputs::BuiltIn(problem) = self.inputs { Some(problem) } else { None }
    }
}

impl Shared<Input> for StressSubject<'_> {
    fn with_subject(&self, work: &mut dyn FnMut(Subject<'_, Input>)) {
        work(self.as_subject());
    }
}

impl Generator<Input> for StressSubject<'_> {
    fn generate(&self, choices: &mut Choices<'_>) -> Result<Input, NoCase> {
        match &self.inputs {
            Inputs::None => Err(NoCase::Rejected),
            Inputs::Program(generator) => {
                let input = generator.generate(choices)?;
                let is_allowed = self.jury.allows_steering_to(&input).map_err(NoCase::Fault)?;
                is_allowed.then_some(input).ok_or(NoCase::Rejected)
            }
            Inputs::BuiltIn(problem) => Ok(Input::valid(problem.generate(choices))),
        }
    }

    fn control(&self) -> Control {
        match self.inputs.control() {
            // One run of each input shows nothing about the next.
            Control::Full if self.jury.solution.solver.program().may_vary => Control::Partial,
            control => control,
        }
    }

    fn tape_of(&self, input: &Input) -> Option<Vec<Choice>> {
        self.problem()?.tape_of(&input.text)
    }
}

impl Oracle<Input> for StressSubject<'_> {
    fn check(
        &self,
        input: &Input,
        purpose: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        let generator =
            self.generator().filter(|_| matches!(input.source, Source::Generator { .. }));
        let (failure, is_compared) =
            self.jury.judge(input, purpose).map_err(|fault| match generator {
                _ if input.is_steered() && self.jury.validator.is_none() => {
                    Fault { message: format!("{}\n{STEERED}", fault.message.trim_end()), ..fault }
                }
                Some(generator) => generator.explained(fault),
                None => fault,
            })?;
        tally.skipped += u64::from(!is_compared);
        if let (Some(problem), Purpose::Search, Source::Valid) =
            (self.problem(), purpose, &input.source)
        {
            tally.add(&Tally { labels: problem.labels(&input.text), ..Tally::default() });
        }
        Ok(failure)
    }

    fn admits(&self, input: &Input, refused: u64) -> bool {
        self.jury.admits(input, refused)
    }

    fn can_judge_others(&self, failure: &Failure) -> bool {
        self.jury.can_see(failure.verdict)
    }
}

impl View<Input> for StressSubject<'_> {
    fn text(&self, input: &Input) -> Vec<u8> {
        input.text.clone()
    }

    fn picture(&self, input: &Input) -> Option<String> {
        self.problem()?.picture(&input.text)
    }

    fn unit(&self) -> Option<Unit> {
        Some(self.problem().map_or(Unit::Byte, |problem| Unit::Item(problem.unit())))
    }

    fn size(&self, input: &Input) -> usize {
        self.problem().map_or(input.text.len(), |problem| problem.sizes(&input.text).iter().sum())
    }
}

impl Format<Input> for StressSubject<'_> {
    fn parse(&self, text: &[u8]) -> Result<Vec<Input>, String> {
        match self.problem() {
            Some(problem) => Ok(problem.split(text)?.into_iter().map(Input::valid).collect()),
            None => Ok(vec![Input { text: text.into(), source: Source::Given }]),
        }
    }

    fn parse_saved(&self, text: &[u8], path: &Path) -> Result<Vec<Input>, String> {
        match self.problem() {
            Some(_) => self.parse(text),
            None => Ok(vec![Input { text: text.into(), source: Source::Saved(path.into()) }]),
        }
    }
}

impl Batch<Input> for StressSubject<'_> {
    fn capacity(&self) -> usize {
        CASES_PER_FILE
    }

    fn join(&self, files: Vec<Input>) -> Input {
        let texts = Vec::from_iter(files.iter().map(|file| &file.text[..]));
        Input::valid(self.problem().map_or_else(|| texts.concat(), |problem| problem.join(&texts)))
    }

    fn sizes(&self, file: &Input) -> Vec<usize> {
        self.problem().map_or_else(|| vec![file.text.len()], |problem| problem.sizes(&file.text))
    }
}
