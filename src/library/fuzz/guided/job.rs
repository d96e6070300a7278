//! What `test()` does in a process that `crosscheck fuzz` has started.

use std::cell::{Cell, RefCell};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{env, path};

use super::callbacks;
use super::coverage::Coverage;
use super::folder::CorpusFolder;
use super::protocol::{self, CheckId, CheckInfo, Ending, Field, Job, Reply, Slice, SliceResult};
use crate::harness::report::FoundIn;
use crate::harness::search::describe_best;
use crate::harness::search::guided::corpus::Gain;
use crate::harness::search::guided::{Guided, Run, Suspect};
use crate::harness::{Recipe, Report, Settings, store};
use crate::library::check::Check;
use crate::library::fuzz::entry;
use crate::library::fuzz::failure::shrunk;
use crate::library::libtest::current_test;
use crate::library::supervision::supervise;
use crate::library::testing::{Folders, files_in};
use crate::library::wire::{Wire, from_line, to_line};

/// How often the corpus is written, and how often other processes' entries are read.
const SAVING: Duration = Duration::from_millis(50);
const SHARING: Duration = Duration::from_millis(500);

thread_local! {
    /// The names of the checks that this test has come to.
    static CHECKS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
    static IS_DONE: Cell<bool> = const { Cell::new(false) };
}

/// Does the command's job, if there is one. Otherwise this is an ordinary test.
pub(in crate::library) fn does_job(
    check: &dyn Check,
    folders: Option<&Folders>,
    settings: &Settings,
) -> bool {
    let Some(place) = env::var_os(protocol::VARIABLE).map(PathBuf::from) else { return false };
    let Some(folders) = folders else { return true };
    let job = fs::read_to_string(place.join(protocol::JOB)).ok().and_then(|line| from_line(&line));
    let name = check.subject().name.to_owned();
    let id =
        (name.clone(), CHECKS.with_borrow(|names| names.iter().filter(|&it| *it == name).count()));
    CHECKS.with_borrow_mut(|names| names.push(name));
    let process = TestProcess { check, folders, place: &place };
    let own = Settings { jobs: 1, cases: None, time: None, ..settings.clone() };
    callbacks::die_with_parent();
    let runs = match job.expect("the command has written it") {
        Job::List(runs) => {
            process.list(id, settings);
            runs
        }
        Job::Search(wanted, slice) if wanted == id => {
            folders.with(&own, |it| process.search(&slice, it));
            IS_DONE.replace(true)
        }
        Job::Conclude(wanted, recipe) if wanted == id => {
            folders.with(&own.isolated(), |it| process.conclude(recipe, it));
            IS_DONE.replace(true)
        }
        _ => !IS_DONE.get(),
    };
    if runs {
        // Later code in the test may need this check's side effects. Its failures are left to its own
        // search.
        let (folder, shrink_time, time) = Default::default();
        let plain = Settings { folder, shrink_time, time, is_isolated: false, ..settings.clone() };
        let _ = supervise(check, &plain, |campaign| campaign.search());
    }
    true
}

struct TestProcess<'a> {
    check: &'a dyn Check,
    folders: &'a Folders,
    place: &'a Path,
}

impl TestProcess<'_> {
    fn reply(&self, reply: &Reply) {
        let file =
            File::options().create(true).append(true).open(self.place.join(protocol::REPLIES));
        file.and_then(|mut it| it.write_all((to_line(reply) + "\n").as_bytes()))
            .expect("cannot reply");
    }

    fn list(&self, id: CheckId, settings: &Settings) {
        static BLOCKS: Once = Once::new();
        BLOCKS.call_once(|| {
            let first = callbacks::counters().as_ptr() as i128;
            self.reply(&Reply::Blocks(
                callbacks::blocks().iter().map(|&[at, _]| at as i128 - first).collect(),
            ));
        });
        let subject = self.check.subject();
        self.reply(&Reply::Listed(CheckInfo {
            test: current_test().unwrap_or_default(),
            id,
            required: subject.required.to_vec(),
            case_milliseconds: settings.case_time.map(|time| time.as_millis() as u64),
            corpus: path::absolute(&self.folders.corpus).unwrap_or_default(),
        }));
    }

    /// Sends the report's counterexample or fault, and returns whether it has one.
    fn send_failure(&self, report: &Report, is_isolated: bool) -> bool {
        let Report { counterexample, found_in, warnings, .. } = report.clone();
        let file = if let FoundIn::Saved(path) = found_in { Some(path) } else { None };
        let fault = report.fault_of_replay().cloned();
        let has_failed = counterexample.is_some() || fault.is_some();
        if has_failed {
            let ending = Ending { counterexample, fault, file, is_isolated, warnings };
            self.reply(&Reply::Ended(ending.into()));
        }
        has_failed
    }

    fn conclude(&self, recipe: Option<Vec<i128>>, settings: &Settings) {
        let mut recipe = recipe.and_then(|numbers| Recipe::take(&mut numbers.into_iter()));
        if let Some(Recipe::Random(seed)) = &mut recipe {
            seed.literals = self.check.subject().literals(settings);
        }
        let report = supervise(self.check, settings, move |campaign| {
            campaign.run_regressions()?;
            campaign.replay(None, recipe.as_slice())
        });
        self.send_failure(&report, true);
    }

    fn search(&self, slice: &Slice, settings: &Settings) {
        let saved = supervise(self.check, settings, |campaign| campaign.run_regressions());
        if self.send_failure(&saved, settings.is_isolated) {
            return;
        }
        let mailbox =
            File::options().read(true).write(true).open(self.place.join(protocol::MAILBOX));
        let mailbox =
            mailbox.and_then(|file| callbacks::shared(&file)).expect("the command has made it");
        let subject = self.check.subject();
        let mut guided = Guided::new(
            subject,
            Coverage::new(slice, mailbox),
            slice.seed,
            subject.literals(settings),
        );
        let (mut folder, mut warnings) =
            (CorpusFolder::new(&self.folders.corpus, slice.may_delete), saved.warnings);

        let ending = self.explore(&mut guided, &mut folder, slice, mailbox);
        mailbox[Field::Begun as usize].store(0, Relaxed);
        mailbox[Field::Failed as usize].store(ending.is_err().into(), Relaxed);
        let unsaved = folder.keep(&guided.corpus.entries).err();
        warnings.extend(
            unsaved.map(|why| format!("cannot save in {}: {why}", self.folders.corpus.display())),
        );
        guided.tally.cases += u64::from(ending.is_err());
        self.reply(&Reply::Searched(SliceResult {
            best: guided.best.as_ref().map(|(score, _)| *score).zip(self.best(&guided)),
            first_cases: guided.first.cases,
            first_skipped: guided.first.skipped,
            reached: guided.sensor.reached(),
            tally: guided.tally,
            replayed: saved.replayed,
            warnings,
        }));
        if let Err(suspect) = ending {
            let Suspect { recipe, finding } = *suspect;
            self.send_failure(
                &shrunk(self.check, vec![recipe], settings, finding),
                settings.is_isolated,
            );
        }
    }

    /// A property kept no journal of its best case, and so runs again.
    fn best(&self, guided: &Guided<'_, Coverage>) -> Option<String> {
        let (subject, (score, recipe)) = (self.check.subject(), guided.best.as_ref()?);
        let mut choices = recipe.choices();
        choices.keep_journal(Default::default());
        Some(describe_best(&subject, *score, &subject.generator.make(choices).ok()?.0))
    }

    fn explore(
        &self,
        guided: &mut Guided<'_, Coverage>,
        folder: &mut CorpusFolder<'_>,
        slice: &Slice,
        mailbox: &[AtomicU64],
    ) -> Result<(), Box<Suspect>> {
        let field = |field: Field| &mailbox[field as usize];
        let is_stopped = || field(Field::Stop).load(Relaxed) > 0;
        let run_file = |guided: &mut Guided<'_, Coverage>, file: &Path| {
            let recipes =
                store::read_input(file).map(|bytes| entry::read(&self.check.subject(), &bytes));
            recipes
                .into_iter()
                .flatten()
                .map(|recipe| guided.run(&recipe))
                .collect::<Result<Vec<_>, _>>()
        };
        let load =
            |guided: &mut Guided<'_, Coverage>, folder: &mut CorpusFolder<'_>, prunes: bool| {
                for file in folder.new_files() {
                    match run_file(guided, &file)?[..] {
                        [Run::Gained(_, id)] => folder.adopt(id, file),
                        // An entry that is loaded later has no need of this one.
                        [Run::Passed] if prunes => folder.discard(&file),
                        _ => {}
                    }
                }
                Ok::<_, Box<Suspect>>(())
            };
        load(guided, folder, true)?;
        for index in 0..self.check.subject().examples {
            guided.run(&Recipe::example(index, None))?;
        }
        let imports = slice.import.iter().flat_map(|folder| files_in(folder).unwrap_or_default());
        for file in imports.take_while(|_| !is_stopped()) {
            run_file(guided, &file)?;
        }

        let started = Instant::now();
        let (end, mut saving, mut sharing) =
            (started + Duration::from_millis(slice.milliseconds), started, started + SHARING);
        let mut is_unsaved = true;
        while guided.now < end && !is_stopped() {
            if let Run::Gained(gain, _) = guided.step()? {
                field(Field::Gains).fetch_add((gain > Gain::Shorter).into(), Relaxed);
                (is_unsaved, saving) = (true, if gain == Gain::New { started } else { saving });
            }
            field(Field::Cases).store(guided.tally.cases, Relaxed);
            field(Field::Skipped).store(guided.tally.skipped, Relaxed);
            field(Field::SlowestMilliseconds).store(guided.slowest.as_millis() as u64, Relaxed);
            if is_unsaved && guided.now >= saving {
                // The last attempt is the one that is reported.
                let _ = folder.keep(&guided.corpus.entries);
                guided.now = Instant::now();
                (is_unsaved, saving) = (false, guided.now + SAVING);
            } else if guided.now >= sharing {
                load(guided, folder, false)?;
                guided.now = Instant::now();
                sharing = guided.now + SHARING;
            }
        }
        guided.finish()
    }
}
