//! Lets proptest drive our shrinker.
//!
//! proptest asks for one candidate at a time, whereas our shrinker is a loop that calls the test.
//! So ours runs on a thread of its own, and waits for proptest's verdict on each candidate.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use crate::harness::{
    Choice, Choices, Effort, Failure, Fault, Finding, Generator, NoCase, Oracle, Purpose, Record,
    Settings, Subject, Tally, Unit, Verdict, View, campaign,
};
use crate::library::Generate;
use crate::library::panics;

type Tape = Vec<Choice>;

pub(super) struct RemoteShrinker {
    verdicts: Sender<bool>,
    candidates: Receiver<Tape>,
    /// Whether the last candidate failed, if there has been one.
    verdict: Option<bool>,
}

impl RemoteShrinker {
    /// The thread ends when this is dropped.
    pub fn start<I: 'static>(generate: Generate<I>, failing: Tape) -> Self {
        let ((verdicts, their_verdicts), (their_candidates, candidates)) =
            (mpsc::channel(), mpsc::channel());
        thread::spawn(move || {
            let settings = Settings::default().jobs(1).shrink_time(Duration::MAX);
            let verdicts = Mutex::new(their_verdicts);
            Test { generate, candidates: their_candidates, verdicts, settings, failing }.shrink();
        });
        Self { verdicts, candidates, verdict: None }
    }

    pub fn candidate_passed(&mut self) {
        self.verdict = self.verdict.map(|_| false);
    }

    /// The last candidate is taken to have failed, unless it was said to have passed.
    pub fn next_candidate(&mut self) -> Option<Tape> {
        if let Some(has_failed) = self.verdict.replace(true) {
            self.verdicts.send(has_failed).ok()?;
        }
        self.candidates.recv().ok()
    }
}

/// The test that proptest runs, as the shrinker sees it. A case is its own tape.
struct Test<I> {
    generate: Generate<I>,
    candidates: Sender<Tape>,
    verdicts: Mutex<Receiver<bool>>,
    settings: Settings,
    failing: Tape,
}

fn failure() -> Failure {
    Failure::new(Verdict::BrokenLaw, "proptest")
}

impl<I> Test<I> {
    fn shrink(&self) {
        let subject = Subject {
            name: "proptest",
            generator: self,
            oracle: self,
            view: self,
            format: None,
            editor: None,
            batch: None,
            shared: None,
            // proptest allows few steps, and has no way to say that a result is the smallest.
            effort: Effort { restarts: 0, walk: 0, proof: 0, ..Effort::FUNCTION },
        };
        let case = self.failing.clone();
        let record = Record { drawn: case.len(), choices: case.clone(), ..Record::default() };
        let finding = Finding { case, record: Some(record), failure: failure() };
        let best = campaign::shrunk(subject, &self.settings, finding);
        // proptest reports the last candidate that failed, which need not be the simplest. So send
        // the best one last.
        let _ = self.candidates.send(best);
    }
}

impl<I> Generator<Tape> for Test<I> {
    fn generate(&self, choices: &mut Choices<'_>) -> Result<Tape, NoCase> {
        panics::catch(|| (self.generate)(choices)).map_err(|_| NoCase::Rejected)?;
        Ok(choices.record().choices.clone())
    }
}

impl<I> Oracle<Tape> for Test<I> {
    fn check(&self, tape: &Tape, _: Purpose<'_>, _: &mut Tally) -> Result<Option<Failure>, Fault> {
        if *tape == self.failing {
            return Ok(Some(failure()));
        }
        let _ = self.candidates.send(tape.clone());
        let verdict = self.verdicts.lock().expect("no thread panics").recv();
        if verdict.is_err() {
            self.settings.interrupt.raise();
        }
        Ok(verdict.unwrap_or(false).then(failure))
    }
}

/// proptest shows the input itself.
impl<I> View<Tape> for Test<I> {
    fn text(&self, _: &Tape) -> Vec<u8> {
        Vec::new()
    }

    fn unit(&self) -> Option<Unit> {
        None
    }

    fn size(&self, _: &Tape) -> usize {
        0
    }
}
