//! A generator as a proptest strategy, and as an `Arbitrary` type.

use std::fmt::{self, Debug};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;

use arbitrary::Unstructured;
use proptest::prelude::Rng;
use proptest::strategy::{BoxedStrategy, NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::{Generator, panics};
use crate::harness::subject::Finding;
use crate::harness::{
    Choice, Choices, Failure, Fault, Pace, Purpose, Settings, Subject, Tally, Unmade, Verdict,
    shrink,
};

/// Makes an input from a fuzzer's bytes, for an implementation of `arbitrary::Arbitrary`.
///
/// ```
/// use arbitrary::{Arbitrary, Result, Unstructured};
///
/// struct Digits(Vec<u8>);
///
/// impl Arbitrary<'_> for Digits {
///     fn arbitrary(bytes: &mut Unstructured<'_>) -> Result<Self> {
///         crosscheck::arbitrary(bytes, |choices| Self(choices.vec(1..=9, |it| it.int(0..=9))))
///     }
/// }
///
/// assert_eq!(Digits::arbitrary(&mut Unstructured::new(&[1, 4, 12]))?.0, [4, 2]);
/// # Ok::<(), arbitrary::Error>(())
/// ```
///
/// # Errors
///
/// If the generator rejects its choices, or keeps drawing long after the bytes have run out.
pub fn arbitrary<I>(
    bytes: &mut Unstructured<'_>,
    generate: impl FnOnce(&mut Choices<'_>) -> I,
) -> arbitrary::Result<I> {
    let mut choices = Choices::from_bytes(bytes.peek_bytes(bytes.len()).unwrap_or_default());
    let input = choices.run(|choices| Ok(generate(choices)));
    bytes.bytes(bytes.len() - choices.unused_bytes())?;
    input.map_err(|_| arbitrary::Error::IncorrectFormat)
}

/// A generator as a proptest strategy, which shrinks with this crate's shrinker.
///
/// ```
/// use proptest::prelude::*;
///
/// let lists = crosscheck::strategy(|choices| choices.vec(0..=50, |it| it.int::<u8>(..)));
/// proptest!(|(list in lists)| prop_assert!(list.len() <= 50));
/// ```
pub fn strategy<I: Debug + 'static>(
    generate: impl Fn(&mut Choices<'_>) -> I + Send + Sync + 'static,
) -> BoxedStrategy<I> {
    Generated(Arc::new(generate)).boxed()
}

struct Generated<I>(Generator<I>);

impl<I> Debug for Generated<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Generated")
    }
}

impl<I: Debug + 'static> Strategy for Generated<I> {
    type Tree = Tree<I>;
    type Value = I;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        loop {
            let mut choices = Choices::random(runner.rng().next_u64());
            if choices.run(|choices| Ok((self.0)(choices))).is_ok() {
                let (generate, current) = (Arc::clone(&self.0), choices.into_record().choices);
                return Ok(Tree { generate, failing: current.clone(), current, shrinker: None });
            }
            runner.reject_local("the generator rejected its choices")?;
        }
    }
}

/// proptest calls its shrinker, and ours calls the test. So ours runs on a thread of its own,
/// where each candidate waits for proptest's next call to give the verdict on it.
struct Tree<I> {
    generate: Generator<I>,
    current: Vec<Choice>,
    failing: Vec<Choice>,
    shrinker: Option<(Sender<bool>, Receiver<Vec<Choice>>)>,
}

impl<I: 'static> Tree<I> {
    fn advance(&mut self, current_fails: bool) -> bool {
        if current_fails {
            self.failing = self.current.clone();
        }
        match &self.shrinker {
            Some((verdicts, _)) => drop(verdicts.send(current_fails)),
            None if current_fails => self.start_shrinker(),
            None => return false,
        }
        let next = self.shrinker.as_ref().and_then(|(_, candidates)| candidates.recv().ok());
        let has_moved = next.is_some() || self.current != self.failing;
        self.current = next.unwrap_or_else(|| self.failing.clone());
        has_moved
    }

    fn start_shrinker(&mut self) {
        let ((verdict_sender, verdicts), (candidates, candidate_receiver)) =
            (mpsc::channel(), mpsc::channel());
        self.shrinker = Some((verdict_sender, candidate_receiver));
        let (generate, tape) = (Arc::clone(&self.generate), self.current.clone());
        thread::spawn(move || {
            let settings = Settings::default().jobs(1).shrink_time(std::time::Duration::MAX);
            let remote = Remote { generate, candidates, verdicts: Mutex::new(verdicts), settings };
            let finding =
                Finding { cases: vec![tape.clone()], tapes: Some(vec![tape]), failure: failure() };
            let best = shrink::shrink(&remote, &remote.settings, finding).finding.cases.remove(0);
            // The last candidate that failed may have been a detour, so end on the best.
            let _ = remote.candidates.send(best);
        });
    }
}

impl<I: Debug + 'static> ValueTree for Tree<I> {
    type Value = I;

    fn current(&self) -> I {
        (self.generate)(&mut Choices::replay(&self.current))
    }

    fn simplify(&mut self) -> bool {
        self.advance(true)
    }

    fn complicate(&mut self) -> bool {
        self.advance(false)
    }
}

/// The test that proptest runs, as the shrinker sees it. A case is its own tape.
struct Remote<I> {
    generate: Generator<I>,
    candidates: Sender<Vec<Choice>>,
    verdicts: Mutex<Receiver<bool>>,
    settings: Settings,
}

fn failure() -> Failure {
    Failure::new(Verdict::BrokenLaw, "proptest")
}

impl<I> Subject for Remote<I> {
    type Case = Vec<Choice>;

    fn name(&self) -> &str {
        "proptest"
    }

    /// proptest has no way to say that a result is the smallest, so nothing is spent on that.
    fn pace(&self) -> Pace {
        Pace { cases_per_run: 1, runs_per_chunk: 1, proof_cases: 0 }
    }

    fn generate(&self, choices: &mut Choices<'_>) -> Result<Vec<Choice>, Unmade> {
        panics::catch(|| (self.generate)(choices)).map_err(|_| Unmade::Rejected)?;
        Ok(choices.drawn().to_vec())
    }

    fn check(
        &self,
        cases: &[Vec<Choice>],
        _: Purpose<'_>,
        _: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        let _ = self.candidates.send(cases.concat());
        let verdict = self.verdicts.lock().expect("no thread panics").recv();
        if verdict.is_err() {
            self.settings.interrupt.raise();
        }
        Ok(verdict.unwrap_or(false).then(failure))
    }

    fn write(&self, _: &[Vec<Choice>]) -> Vec<u8> {
        Vec::new()
    }

    fn parse(&self, _: &[u8]) -> Option<Result<Vec<Vec<Choice>>, String>> {
        None
    }
}
