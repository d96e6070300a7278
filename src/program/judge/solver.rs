//! A program that answers the problem, be it the solution or the reference: where it runs, and how
//! its input and its output travel.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use super::interactor::{Interactor, Ruling};
use crate::harness::Fault;
use crate::program::mirror::{is_data, mirror_for};
use crate::program::process::{Contents, Entry, Folders, InputFile, Job, Run, Way};
use crate::program::{Input, Language, Limits, Program, Runner, Start};

pub(in crate::program) const NAMED_FILES_HINT: &str =
    "If the judge uses named files, give --input-file and --output-file.";

/// The files that a judge uses in place of the standard streams.
#[derive(Debug, Default, Clone)]
pub(crate) struct NamedFiles {
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::program) enum Role {
    Solution,
    Reference,
}

pub(in crate::program) struct Solver<'a> {
    pub runner: Runner<'a>,
    pub interactor: Option<Arc<Interactor<'a>>>,
    role: Role,
    files: &'a NamedFiles,
    /// Folders with no file that it could take for its input. They are empty unless it may need the
    /// user's other files.
    bare_folders: Folders<'a>,
    /// Whether it is first run in a whole mirror of the current folder, where it may need a table.
    sees_data: bool,
}

pub(super) struct Answer {
    pub run: Run,
    /// A file that it wrote, if it printed nothing.
    pub written: Option<String>,
    pub ruling: Option<Ruling>,
}

impl<'a> Solver<'a> {
    pub fn new(
        role: Role,
        runner: Runner<'a>,
        files: &'a NamedFiles,
        interactor: Option<Arc<Interactor<'a>>>,
    ) -> Result<Self, Fault> {
        let program = &runner.program;
        let is_command =
            program.language == Language::Command || !program.earlier_arguments.is_empty();
        let has_mirror = is_command || role == Role::Reference;
        let mirror = has_mirror.then(|| mirror_for(program)).transpose();
        let mut bare: Contents =
            mirror.map_err(|error| program.cannot_run(&error))?.unwrap_or_default();
        let (all, current) = (bare.entries.len(), bare.current.clone());
        bare.entries.retain(|(name, entry)| {
            let is = |file: &PathBuf| *name == current.join(file);
            let is_argument = program.earlier_arguments.iter().any(|word| is(&word.into()));
            ![&files.input, &files.output].into_iter().flatten().any(is)
                && (matches!(entry, Entry::Folder)
                    || is_argument
                    || !is_data(name)
                    || name.parent() != Some(&current))
        });
        let uses_streams = files.input.is_none() && files.output.is_none() && interactor.is_none();
        let sees_data = uses_streams && bare.entries.len() < all;
        Ok(Self {
            bare_folders: Folders::new(runner.host, bare),
            runner,
            interactor,
            role,
            files,
            sees_data,
        })
    }

    pub fn program(&self) -> &Program {
        &self.runner.program
    }

    /// Only an interactor is shown what is `expected`.
    pub(super) fn answer(
        &self,
        input: &Input,
        expected: Option<&[u8]>,
        limits: Limits,
        start: Start,
    ) -> Result<Answer, Fault> {
        let has_answered = |run: &Run| run.exit_code() == Some(0) && !run.lost_a_thread();
        // A conversation needs pipes of its own.
        let start = if self.interactor.is_some() { Start::Fresh } else { start };
        let (run, (written, ruling)) = self.runner.confirmed(start, has_answered, |way| {
            let Answer { run, written, ruling } = self.attempt(input, expected, limits, way)?;
            Ok((run, (written, ruling)))
        })?;
        match written {
            Some(name) if run.ignored_input || self.role == Role::Reference => {
                Err(Fault::new(format!(
                    "the {} {} printed nothing, and wrote {name} instead.\n{NAMED_FILES_HINT}",
                    if self.role == Role::Solution { "solution" } else { "reference" },
                    self.program().name
                )))
            }
            written => Ok(Answer { run, written, ruling }),
        }
    }

    fn attempt(
        &self,
        input: &Input,
        expected: Option<&[u8]>,
        limits: Limits,
        way: Way,
    ) -> Result<Answer, Fault> {
        if let Some(interactor) = &self.interactor {
            let folder = self.runner.folder(&self.bare_folders, input.files())?;
            let job = Job::new(&input.text, limits).in_folder(&folder);
            let (run, ruling) = interactor.talk_to(&self.runner, job, expected, way)?;
            return Ok(Answer { run, written: None, ruling: Some(ruling) });
        }
        let run_in = |folders| self.run_in(folders, input, limits, way);
        if !self.sees_data {
            return run_in(&self.bare_folders);
        }
        // Many programs turn to `input.txt` if there is one, and to stdin if not.
        let among_data = run_in(&self.runner.folders)?;
        if !among_data.run.ignored_input {
            return Ok(among_data);
        }
        let without = run_in(&self.bare_folders)?;
        let [one, other] = [&without.run, &among_data.run].map(|it| (it.exit_code(), &it.stdout));
        if without.run.ignored_input && one != other {
            return Err(Fault::new(format!(
                "{} reads a file of this folder in place of its input.\n{NAMED_FILES_HINT}",
                self.program().name
            )));
        }
        Ok(if without.run.ignored_input { among_data } else { without })
    }

    fn run_in(
        &self,
        folders: &Folders<'_>,
        input: &Input,
        limits: Limits,
        way: Way,
    ) -> Result<Answer, Fault> {
        let folder = self.runner.folder(folders, input.files())?;
        let place = |name| InputFile::holding(File::create_new(folder.join(name))?, &input.text);
        let input_file = self.files.input.as_ref().map(place).transpose();
        let input_file = input_file.map_err(|error| self.program().cannot_run(&error))?;
        let output_file = self.files.output.as_ref().map(|name| folder.join(name));
        let job = Job {
            output_file: output_file.as_deref(),
            ..Job::new(&input.text, limits).in_folder(&folder)
        };
        let mut run = self.runner.run(&self.program().arguments_around(&[]), job, way)?;
        run.ignored_input &= input_file.is_none_or(|file| file.is_unread());

        let is_named = |name: &PathBuf| {
            [&self.files.input, &self.files.output].into_iter().flatten().any(|it| it == name)
        };
        let written =
            run.printed_nothing().then(|| folder.written().find(|it| !is_named(it))).flatten();
        Ok(Answer { run, written: written.map(|it| it.display().to_string()), ruling: None })
    }
}
