use std::cell::{Cell, RefCell};

use super::*;
use crate::harness::mutation::Comparison;
use crate::harness::*;

/// It fails on a long list that starts in one way, and tells how far it has matched that.
#[derive(Default)]
struct Lock {
    matched: Cell<u32>,
    compared: RefCell<Vec<Comparison>>,
    /// The furthest match that has been scanned, and that has been made.
    known: Cell<u32>,
    furthest: Cell<u32>,
    recipes: RefCell<Vec<Recipe>>,
}

impl Generator for Lock {
    fn generate(&self, choices: &mut Choices<'_>) -> Result<Case, NoCase> {
        Ok(Case::new(choices.vec(.., |it| it.int::<u64>(..))))
    }
}

impl Oracle for Lock {
    fn check(&self, case: &Case, _: Purpose<'_>) -> Result<Outcome, Fault> {
        let list = case.input::<Vec<u64>>();
        let gap = list.get(1).zip(list.get(2)).map(|(one, other)| other.wrapping_sub(*one));
        let pairs = [
            (list.first().copied(), 0x5eed_f00d),
            (gap, 77_001),
            (Some(list.len() as u64), 23_456),
        ];
        let pairs = pairs.into_iter().map_while(|(found, wanted)| Some([found?, wanted]));
        let matched = pairs.clone().take_while(|[found, wanted]| found == wanted).count();
        let compared =
            pairs.take(matched + 1).map(|operands| Comparison::Numbers { operands, bytes: 8 });
        self.matched.set(matched as u32);
        self.compared.replace(compared.collect());
        let failure = (matched == 3).then(|| Failure::new(Verdict::WrongAnswer, "lock").into());
        Ok(Outcome { failure, ..Outcome::default() })
    }
}

impl View for Lock {}

impl Sensor for &Lock {
    fn begin(&mut self, recipe: &Recipe, _: bool) {
        self.recipes.borrow_mut().push(recipe.clone());
    }

    fn missed_cases(&mut self) -> Vec<Recipe> {
        let has_missed = self.known.replace(self.furthest.get()) < self.furthest.get();
        Some(self.recipes.take()).filter(|_| has_missed).unwrap_or_default()
    }

    fn end(&mut self, scan: Scan, features: &mut Vec<Feature>) {
        self.furthest.set(self.furthest.get().max(self.matched.get()));
        if scan == Scan::Known && self.matched.get() > self.known.get() {
            return;
        }
        features.push(Feature {
            key: 1 + self.matched.get(),
            level: 1 + self.compared.borrow().len() as u64,
        });
        // As a real sensor would, for the distance between the operands.
        if let [_, _, Comparison::Numbers { operands: [len, wanted], .. }] =
            self.compared.borrow()[..]
        {
            features.push(Feature { key: 9, level: (1 << 20) - len.abs_diff(wanted) });
        }
    }

    fn comparisons(&mut self) -> Vec<Comparison> {
        self.compared.take()
    }
}

#[test]
fn a_case_that_ran_new_code_unseen_is_still_kept() {
    let lock = Lock::default();
    let subject = Subject::new("", &lock, &lock, &lock, Effort::FUNCTION);
    let mut guided = Guided::new(subject, &lock, 0, Literals::NONE);
    let has_key = |guided: &Guided<'_, _>| {
        let mut firsts = guided.corpus.entries.iter().filter_map(|it| it.record.choices.get(1));
        firsts.any(|first| first.value == 0x5eed_f00d)
    };
    while lock.furthest.get() == 0 {
        assert!(guided.step().is_ok() && !has_key(&guided));
    }
    assert!(guided.finish().is_ok() && has_key(&guided));
}

#[test]
fn comparisons_lead_to_a_constant_a_difference_and_a_length() {
    for seed in 0..5 {
        let lock = Lock::default();
        let subject = Subject::new("", &lock, &lock, &lock, Effort::FUNCTION);
        let mut guided = Guided::new(subject, &lock, seed, Literals::NONE);
        assert!((0..100_000).any(|_| guided.step().is_err()), "seed {seed}");
    }
}
