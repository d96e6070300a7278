//! A program that answers the problem, be it the solution or the reference: where it runs, and how
//! its input and its output travel.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use super::interactor::{Interactor, Ruling};
use crate::harness::Fault;
use crate::harness::store::read_input;
use crate::program::process::{InputFile, Job, Run, WorkDir, escaped};
use crate::program::{Language, Limits, Program, Runner, Start};

pub(super) const NAMED_FILES_HINT: &str =
    "If the judge uses named files, give --input-file and --output-file.";
const DATA: [&str; 4] = ["in", "out", "ans", "txt"];

/// The files that a judge uses in place of the standard streams.
#[derive(Debug, Default, Clone)]
pub(crate) struct NamedFiles {
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
}

pub(in crate::program) struct Solver<'a> {
    pub runner: Runner<'a>,
    pub interactor: Option<Arc<Interactor<'a>>>,
    role: &'static str,
    files: &'a NamedFiles,
    /// Whether it runs in the current folder, since it may need files there. If not, each run has a
    /// scratch folder.
    is_local: bool,
    /// The outcome of `try_on_copies`, which runs once.
    trial: OnceLock<Result<(), Fault>>,
}

pub(super) struct Answer {
    pub run: Run,
    /// A file that it wrote, if it printed nothing.
    pub written: Option<String>,
    pub ruling: Option<Ruling>,
}

impl<'a> Solver<'a> {
    pub fn solution(
        runner: Runner<'a>,
        files: &'a NamedFiles,
        interactor: Option<Arc<Interactor<'a>>>,
    ) -> Self {
        let is_local = is_command(&runner.program);
        Self { runner, interactor, role: "solution", files, is_local, trial: OnceLock::new() }
    }

    pub fn reference(
        runner: Runner<'a>,
        files: &'a NamedFiles,
        interactor: Option<Arc<Interactor<'a>>>,
    ) -> Self {
        Self { role: "reference", is_local: true, ..Self::solution(runner, files, interactor) }
    }

    pub fn can_start_warm(&self) -> bool {
        self.runner.can_start_warm() && self.interactor.is_none()
    }

    pub fn program(&self) -> &Program {
        &self.runner.program
    }

    /// Only an interactor is shown what is `expected`.
    pub(super) fn answer(
        &self,
        input: &[u8],
        expected: Option<&[u8]>,
        limits: Limits,
        start: Start,
    ) -> Result<Answer, Fault> {
        if let Some(interactor) = &self.interactor {
            let folder = self.folder()?;
            let job = Job { folder: Some(&folder), ..Job::new(input, limits) };
            let (run, ruling) = interactor.talk_to(&self.runner, job, expected)?;
            return Ok(Answer { run, written: None, ruling: Some(ruling) });
        }
        let has_named_files = self.files.input.is_some() || self.files.output.is_some();
        if self.is_local && !has_named_files {
            self.trial.get_or_init(|| self.try_on_copies(input, limits)).clone()?;
            let arguments = self.program().arguments_around(&[]);
            let run = self.runner.run(&arguments, Job::new(input, limits), start)?;
            return Ok(Answer { run, written: None, ruling: None });
        }
        let answer = self.answer_in(&self.folder()?, input, limits, start)?;
        match &answer.written {
            Some(name) if answer.run.ignored_input => Err(self.uses_named_files(name)),
            _ => Ok(answer),
        }
    }

    /// A scratch folder for one run. For a command, it holds links to everything in the current
    /// folder, since the arguments may be relative paths.
    pub(super) fn folder(&self) -> Result<WorkDir<'a>, Fault> {
        let folder = || {
            let folder = self.runner.host.work_dir()?;
            if is_command(self.program()) {
                for entry in fs::read_dir(std::env::current_dir()?)? {
                    let entry = entry?;
                    if self.may_link(entry.file_name().as_ref()) {
                        symlink(entry.path(), folder.join(entry.file_name()))?;
                    }
                }
            }
            Ok(folder)
        };
        folder().map_err(|error| self.program().cannot_run(&error))
    }

    /// Not a file that could be an input or an output, which a write through the link would destroy.
    fn may_link(&self, name: &Path) -> bool {
        let is_data = name.extension().is_some_and(|kind| DATA.iter().any(|it| kind == *it));
        let is_argument = self.program().files.iter().any(|it| it == name);
        ![&self.files.input, &self.files.output].contains(&&Some(name.into()))
            && (is_argument || !is_data)
    }

    pub(super) fn answer_in(
        &self,
        folder: &Path,
        input: &[u8],
        limits: Limits,
        start: Start,
    ) -> Result<Answer, Fault> {
        let place = |name| InputFile::holding(File::create_new(folder.join(name))?, input);
        let input_file = self.files.input.as_ref().map(place).transpose();
        let input_file = input_file.map_err(|error| self.program().cannot_run(&error))?;
        let output_file = self.files.output.as_ref().map(|name| folder.join(name));
        let job = Job { input, limits, folder: Some(folder), output_file: output_file.as_deref() };
        let mut run = self.runner.run(&self.program().arguments_around(&[]), job, start)?;
        run.ignored_input &= input_file.is_none_or(|file| file.is_unread());
        let written = run.printed_nothing().then(|| self.written_in(folder)).flatten();
        Ok(Answer { run, written, ruling: None })
    }

    fn written_in(&self, folder: &Path) -> Option<String> {
        let is_new = |it: &fs::Metadata| {
            it.is_file() && it.modified().is_ok_and(|time| time != SystemTime::UNIX_EPOCH)
        };
        let entries = fs::read_dir(folder).ok()?.flatten();
        let names = entries.filter(|it| it.metadata().is_ok_and(|it| is_new(&it)));
        let named = [&self.files.input, &self.files.output];
        let mut names = names.map(|it| PathBuf::from(it.file_name()));
        names.find(|it| !named.contains(&&Some(it.clone()))).map(|it| it.display().to_string())
    }

    /// A trial run in a scratch folder, with copies of the files that the program's source
    /// mentions. A program that writes its answer to a file is stopped here, before it can run in
    /// the current folder and overwrite one of the user's.
    fn try_on_copies(&self, input: &[u8], limits: Limits) -> Result<(), Fault> {
        let folder = self.folder()?;
        let copy_files = || -> io::Result<()> {
            let sources = self.program().files.iter().filter_map(|it| read_input(it).ok());
            let text = sources.fold(self.program().name.clone(), |all, it| all + &escaped(&it));
            for entry in fs::read_dir(".").into_iter().flatten().flatten() {
                let is_named = entry.file_name().to_str().is_some_and(|name| text.contains(name));
                let copy = folder.join(entry.file_name());
                if is_named && entry.path().is_file() {
                    // It may be there as a link already.
                    let _ = fs::remove_file(&copy);
                    fs::write(&copy, read_input(&entry.path()).unwrap_or_default())?;
                    File::open(copy)?.set_modified(SystemTime::UNIX_EPOCH)?;
                }
            }
            Ok(())
        };
        copy_files().map_err(|error| self.program().cannot_run(&error))?;
        let Answer { run, written, .. } = self.answer_in(&folder, input, limits, Start::Warm)?;
        let is_answer = |name: &String| run.ignored_input || Path::new(name).exists();
        written.filter(is_answer).map_or(Ok(()), |name| Err(self.uses_named_files(&name)))
    }

    fn uses_named_files(&self, written: &str) -> Fault {
        let (role, name) = (self.role, &self.program().name);
        Fault::new(format!(
            "the {role} {name} printed nothing, and wrote {written} instead.\n{NAMED_FILES_HINT}"
        ))
    }
}

fn is_command(program: &Program) -> bool {
    program.language == Language::Command || !program.earlier_arguments.is_empty()
}
