//! Small random generators, whose inputs can also be written out without the harness.

use fastrand::Rng;

use crate::harness::Choices;

const MOST_INPUTS: usize = 400;

#[derive(Debug, Clone)]
pub(super) enum Grammar {
    Number(i64, i64),
    /// One of these numbers. An earlier one does not always print shorter.
    Option(Vec<i64>),
    /// Rejects the number 1.
    Picky,
    Both(Box<Self>, Box<Self>),
    Either(Box<Self>, Box<Self>),
    List(usize, usize, Box<Self>),
    /// A list that the generator counts out by itself.
    Loop(usize, Box<Self>),
    Node(Box<Self>),
}

#[derive(Debug, Clone, Default)]
pub(super) struct Input {
    /// Tells this input from all others.
    pub values: Vec<i64>,
    /// The rank of each draw's value, where 0 is the simplest.
    pub ranks: Vec<usize>,
    pub items: usize,
    pub outer_draws: usize,
}

impl Grammar {
    pub fn random(rng: &mut Rng) -> Self {
        loop {
            let grammar = Self::of_depth(3, rng);
            if (2.0..MOST_INPUTS as f64).contains(&grammar.most_inputs()) {
                return grammar;
            }
        }
    }

    fn of_depth(depth: u32, rng: &mut Rng) -> Self {
        let (kind, low, more) =
            (rng.u8(..if depth == 0 { 4 } else { 12 }), rng.usize(..3), rng.usize(..4));
        let mut inner = || Box::new(Self::of_depth(depth - 1, rng));
        match kind {
            0 | 1 => Self::Number(2 * low as i64 - 2, (2 * low + more) as i64 - 2),
            2 => Self::Option([1000, 7, -10, 20][low..].to_vec()),
            3 => Self::Picky,
            4 | 5 => Self::Both(inner(), inner()),
            6 => Self::Either(inner(), inner()),
            7..=9 => Self::List(low, low + more, inner()),
            10 => Self::Loop(more, inner()),
            _ => Self::Node(inner()),
        }
    }

    fn most_inputs(&self) -> f64 {
        let lists = |low: usize, high: usize, item: &Self| {
            (low..=high).map(|len| item.most_inputs().powi(len as i32)).sum()
        };
        match self {
            Self::Number(low, high) => (high - low + 1) as f64,
            Self::Option(options) => options.len() as f64,
            Self::Picky => 3.0,
            Self::Both(one, other) => one.most_inputs() * other.most_inputs(),
            Self::Either(one, other) => one.most_inputs() + other.most_inputs(),
            Self::List(low, high, item) => lists(*low, *high, item),
            Self::Loop(high, item) => lists(0, *high, item),
            Self::Node(inner) => inner.most_inputs(),
        }
    }

    pub fn generate(&self, choices: &mut Choices<'_>) -> Vec<i64> {
        let counted = |items: Vec<Vec<i64>>| [vec![items.len() as i64], items.concat()].concat();
        match self {
            Self::Number(low, high) => vec![choices.int(*low..=*high)],
            Self::Option(options) => vec![choices.pick(options)],
            Self::Picky => match choices.int(0..=2) {
                1 => choices.reject(),
                number => vec![number],
            },
            Self::Both(one, other) => [one.generate(choices), other.generate(choices)].concat(),
            Self::Either(one, other) => match choices.bool() {
                false => [vec![0], one.generate(choices)].concat(),
                true => [vec![1], other.generate(choices)].concat(),
            },
            Self::List(low, high, item) => {
                counted(choices.vec(*low..=*high, |it| item.generate(it)))
            }
            Self::Loop(high, item) => {
                counted((0..choices.int(0..=*high)).map(|_| item.generate(choices)).collect())
            }
            Self::Node(inner) => choices.node(|choices| inner.generate(choices)),
        }
    }

    pub fn every_input(&self) -> Vec<Input> {
        let draw = |(rank, value)| Input {
            values: vec![value],
            ranks: vec![rank],
            items: 0,
            outer_draws: 1,
        };
        let enclosed = |input: Input| Input { items: input.items + 1, outer_draws: 0, ..input };
        let lists = |low: usize, high: usize, items: Vec<Input>| {
            let of_length = |len: usize| {
                (0..len)
                    .fold(vec![draw((len - low, len as i64))], |starts, _| product(&starts, &items))
            };
            (low..=high).flat_map(of_length).collect()
        };
        match self {
            Self::Number(low, high) => {
                let mut numbers: Vec<i64> = (*low..=*high).collect();
                numbers.sort_by_key(|&number| (number.abs(), number < 0));
                numbers.into_iter().enumerate().map(draw).collect()
            }
            Self::Option(options) => options.iter().copied().enumerate().map(draw).collect(),
            Self::Picky => vec![draw((0, 0)), draw((2, 2))],
            Self::Both(one, other) => product(&one.every_input(), &other.every_input()),
            Self::Either(one, other) => [(one, 0), (other, 1)]
                .iter()
                .flat_map(|&(branch, flag)| {
                    product(&[draw((flag, flag as i64))], &branch.every_input())
                })
                .collect(),
            Self::List(low, high, item) => {
                lists(*low, *high, item.every_input().into_iter().map(enclosed).collect())
            }
            Self::Loop(high, item) => lists(0, *high, item.every_input()),
            Self::Node(inner) => inner.every_input().into_iter().map(enclosed).collect(),
        }
    }

    /// The list items and nodes in what `generate` has put at the front of `values`.
    pub fn items(&self, values: &mut std::slice::Iter<'_, i64>) -> usize {
        match self {
            Self::Both(one, other) => one.items(values) + other.items(values),
            Self::Node(inner) => 1 + inner.items(values),
            _ => match (self, *values.next().unwrap()) {
                (Self::Either(branch, _), 0) | (Self::Either(_, branch), _) => branch.items(values),
                (Self::List(.., item), len) => (0..len).map(|_| 1 + item.items(values)).sum(),
                (Self::Loop(_, item), len) => (0..len).map(|_| item.items(values)).sum(),
                _ => 0,
            },
        }
    }
}

fn product(starts: &[Input], ends: &[Input]) -> Vec<Input> {
    let join = |start: &Input, end: &Input| Input {
        values: [&start.values[..], &end.values].concat(),
        ranks: [&start.ranks[..], &end.ranks].concat(),
        items: start.items + end.items,
        outer_draws: start.outer_draws + end.outer_draws,
    };
    starts.iter().flat_map(|start| ends.iter().map(move |end| join(start, end))).collect()
}
