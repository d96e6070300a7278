//! The tasks of the public shrinking challenge: a generator, a failure, and the known minimum.

use std::collections::HashSet;
use std::fmt::Debug;

use crosscheck::{Choices, Counterexample, Problem, Settings};

pub struct Task<I> {
    pub name: &'static str,
    pub generate: fn(&mut Choices<'_>) -> I,
    pub fails: fn(&I) -> bool,
    /// The `Debug` forms that count as the minimum.
    pub minima: &'static [&'static str],
    /// The mean number of evaluations that is published for Hypothesis.
    pub hypothesis: Option<u64>,
}

impl<I: Debug + Send + 'static> Task<I> {
    pub fn shrink(&self, seed: u64) -> Counterexample {
        let problem = Problem::new(self.name, self.generate, |_| false).solver("task", self.fails);
        let settings = Settings::default().random().seed(seed).cases(1_000_000).jobs(1);
        problem
            .run(&settings)
            .counterexample
            .unwrap_or_else(|| panic!("{} never failed", self.name))
    }
}

fn integers(choices: &mut Choices<'_>) -> Vec<i64> {
    choices.vec(.., |choices| choices.int(..))
}

fn count_distinct<'a>(values: impl IntoIterator<Item = &'a i64>) -> usize {
    values.into_iter().collect::<HashSet<_>>().len()
}

pub fn wrapping_sum<'a>(values: impl IntoIterator<Item = &'a i16>) -> i16 {
    values.into_iter().fold(0, |sum, &value| sum.wrapping_add(value))
}

pub const REVERSE: Task<Vec<i64>> = Task {
    name: "reverse",
    generate: integers,
    fails: |list| !list.iter().eq(list.iter().rev()),
    minima: &["[0, 1]"],
    hypothesis: Some(46),
};

pub const LENGTH_LIST: Task<Vec<i64>> = Task {
    name: "lengthlist",
    generate: |choices| (0..choices.int(1..=100)).map(|_| choices.int(0..=1000)).collect(),
    fails: |list| list.iter().any(|&value| value >= 900),
    minima: &["[900]"],
    hypothesis: Some(85),
};

pub const BOUND5: Task<[Vec<i16>; 5]> = Task {
    name: "bound5",
    generate: |choices| {
        [(); 5].map(|()| {
            let list = choices.vec(0..=10, |choices| choices.int(..));
            if wrapping_sum(&list) < 256 { list } else { choices.reject() }
        })
    },
    fails: |lists| wrapping_sum(lists.iter().flatten()) >= 1280,
    minima: &["[[], [], [], [-1], [-32768]]"],
    hypothesis: Some(137),
};

pub const LARGE_UNION: Task<Vec<Vec<i64>>> = Task {
    name: "large union list",
    generate: |choices| choices.vec(.., integers),
    fails: |lists| count_distinct(lists.iter().flatten()) >= 5,
    minima: &["[[0, 1, -1, 2, -2]]"],
    hypothesis: Some(341),
};

#[derive(Debug, Clone)]
pub enum Expression {
    Int(i64),
    Add(Box<Self>, Box<Self>),
    Div(Box<Self>, Box<Self>),
}

impl Expression {
    fn generate(choices: &mut Choices<'_>) -> Self {
        choices.node(|choices| match choices.int(0..3) {
            0 => Self::Int(choices.int(..)),
            1 => Self::Add(Self::generate(choices).into(), Self::generate(choices).into()),
            _ => Self::Div(Self::generate(choices).into(), Self::generate(choices).into()),
        })
    }

    pub fn has_literal_zero_divisor(&self) -> bool {
        match self {
            Self::Int(_) => false,
            Self::Div(_, divisor) if matches!(**divisor, Self::Int(0)) => true,
            Self::Add(left, right) | Self::Div(left, right) => {
                left.has_literal_zero_divisor() || right.has_literal_zero_divisor()
            }
        }
    }

    fn value(&self) -> Option<i128> {
        match self {
            Self::Int(value) => Some((*value).into()),
            Self::Add(left, right) => Some(left.value()? + right.value()?),
            Self::Div(left, right) => left.value()?.checked_div(right.value()?),
        }
    }
}

pub const CALCULATOR: Task<Expression> = Task {
    name: "calculator",
    generate: |choices| match Expression::generate(choices) {
        expression if expression.has_literal_zero_divisor() => choices.reject(),
        expression => expression,
    },
    fails: |expression| expression.value().is_none(),
    minima: &["Div(Int(0), Add(Int(0), Int(0)))"],
    hypothesis: Some(341),
};

pub const DISTINCT: Task<Vec<i64>> = Task {
    name: "distinct",
    generate: integers,
    fails: |list| count_distinct(list) >= 3,
    minima: &["[0, 1, -1]", "[0, 1, 2]"],
    hypothesis: None,
};

pub const NESTED_LISTS: Task<Vec<Vec<i64>>> = Task {
    name: "nested lists",
    generate: |choices| choices.vec(.., integers),
    fails: |lists| lists.iter().map(Vec::len).sum::<usize>() > 10,
    minima: &["[[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]"],
    hypothesis: None,
};

pub const DELETION: Task<(Vec<i64>, i64)> = Task {
    name: "deletion",
    generate: |choices| {
        let list = choices.vec(1.., |choices| choices.int(..));
        let member = choices.pick(&list);
        (list, member)
    },
    fails: |(list, member)| list.iter().filter(|value| *value == member).count() > 1,
    minima: &["([0, 0], 0)"],
    hypothesis: None,
};

pub const COUPLING: Task<Vec<usize>> = Task {
    name: "coupling",
    generate: |choices| {
        let length = choices.int(1..=100);
        (0..length).map(|_| choices.int(0..length)).collect()
    },
    fails: |list| (0..list.len()).any(|index| list[index] != index && list[list[index]] == index),
    minima: &["[1, 0]"],
    hypothesis: None,
};

type Pair = Task<(u32, u32)>;

fn pair(choices: &mut Choices<'_>) -> (u32, u32) {
    (choices.int(1..), choices.int(1..))
}

pub const DIFFERENCE_ZERO: Pair = Task {
    name: "difference, zero",
    generate: pair,
    fails: |&(first, second)| first >= 10 && first == second,
    minima: &["(10, 10)"],
    hypothesis: None,
};

pub const DIFFERENCE_SMALL: Pair = Task {
    name: "difference, small",
    fails: |&(first, second)| first >= 10 && (1..=4).contains(&first.abs_diff(second)),
    minima: &["(10, 6)"],
    ..DIFFERENCE_ZERO
};

pub const DIFFERENCE_ONE: Pair = Task {
    name: "difference, one",
    fails: |&(first, second)| first >= 10 && first.abs_diff(second) == 1,
    minima: &["(10, 9)"],
    ..DIFFERENCE_ZERO
};

/// No value is less than the one above it.
#[derive(Clone, Default)]
pub struct Heap(pub Option<Box<(i32, Heap, Heap)>>);

impl Heap {
    fn generate(choices: &mut Choices<'_>, least: i32) -> Self {
        choices.node(|choices| {
            Self(choices.bool().then(|| {
                let top = choices.int(least..);
                (top, Self::generate(choices, top), Self::generate(choices, top)).into()
            }))
        })
    }

    fn merge(self, other: Self) -> Self {
        let (one, other) = match (self.0, other.0) {
            (Some(one), Some(other)) => (one, other),
            (one, other) => return Self(one.or(other)),
        };
        let (upper, lower) = if one.0 <= other.0 { (one, other) } else { (other, one) };
        let (top, left, right) = *upper;
        Self(Some((top, right.merge(Self(Some(lower))), left).into()))
    }

    fn values(&self) -> Vec<i32> {
        let below = |(top, left, right): &(i32, Self, Self)| {
            [vec![*top], right.values(), left.values()].concat()
        };
        self.0.as_deref().map(below).unwrap_or_default()
    }
}

impl Debug for Heap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.0 {
            Some(parts) => parts.fmt(f),
            None => f.write_str("None"),
        }
    }
}

/// The mistake is to take the heap that is left after one pop for a sorted list.
pub const BINHEAP: Task<Heap> = Task {
    name: "binheap",
    generate: |choices| Heap::generate(choices, i32::MIN),
    fails: |heap| heap.0.clone().is_some_and(|top| !top.1.merge(top.2).values().is_sorted()),
    minima: &["(0, None, (0, (0, None, None), (1, None, None)))"],
    hypothesis: None,
};
