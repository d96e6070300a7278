//! Random choices in a style that changes from case to case.
//!
//! Uniform draws almost never make a list of equal values, a board without rooks or the largest
//! length. So each case first picks a style for every place in the generator that draws.

use fastrand::Rng;

use super::Choice;

/// Ranges with at most this many values are alternatives, not quantities.
const FEW: usize = 8;
/// How many of the latest values may be repeated.
const RECENT: usize = 16;

#[derive(Clone, Copy)]
enum Bias {
    Uniform,
    Small,
    NearBounds,
    AnyMagnitude,
    PowerOfTwo,
    Repeat,
}

#[derive(Clone, Copy)]
struct Style {
    bias: Bias,
    /// How often a draw takes some other bias, in 256ths.
    straying: u8,
    /// How far "small" and "near" go.
    reach: i128,
    weights: [u8; FEW],
}

pub(crate) struct Swarm {
    rng: Rng,
    styles: Vec<(u64, Style)>,
    recent: Vec<i128>,
    /// The most items that a list gets beyond its minimum.
    longest: i128,
    deepest: usize,
}

impl Swarm {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let longest = [2, 4, 8, 16, 64, 256, i128::MAX, i128::MAX][rng.usize(..8)];
        Self { deepest: rng.usize(2..=8), rng, styles: Vec::new(), recent: Vec::new(), longest }
    }

    /// A seed for a generator that does its own drawing.
    pub fn seed(&mut self) -> u64 {
        self.rng.u64(..)
    }

    pub fn deepest(&self) -> usize {
        self.deepest
    }

    pub fn uniform(&mut self, bounds: Choice) -> i128 {
        self.rng.i128(bounds.low..=bounds.high)
    }

    /// Lists get short once the input is large, or lists of lists would explode.
    pub fn length(&mut self, bounds: Choice, size_so_far: usize) -> i128 {
        let longest = if size_so_far > 2_000 { 2 } else { self.longest };
        let most = bounds.last_rank().min(longest);
        let extra = match self.rng.u8(..16) {
            0 => 0,
            1 | 2 => most,
            3 => (most - 1).max(0),
            _ => self.rng.i128(0..=most),
        };
        bounds.low + extra
    }

    pub fn value(&mut self, bounds: Choice) -> i128 {
        let style = self.style(bounds.site);
        let strays = self.rng.u8(..) < style.straying;
        if bounds.last_rank() < FEW as i128 {
            return if strays { self.uniform(bounds) } else { self.weighted(bounds, style) };
        }
        let bias = if strays { self.bias() } else { style.bias };
        let value = self.biased(bounds, bias, style.reach);
        let value = value.filter(|value| (bounds.low..=bounds.high).contains(value));
        let value = value.unwrap_or_else(|| self.uniform(bounds));
        if self.recent.len() == RECENT {
            self.recent.swap_remove(self.rng.usize(..RECENT));
        }
        self.recent.push(value);
        value
    }

    /// A value that may be out of bounds.
    fn biased(&mut self, bounds: Choice, bias: Bias, reach: i128) -> Option<i128> {
        let near = self.rng.i128(0..=reach.min(bounds.last_rank()));
        let bits = self.rng.u32(0..=bounds.last_rank().ilog2());
        Some(match bias {
            Bias::Uniform => return None,
            Bias::Small => bounds.value_at(near),
            Bias::NearBounds if self.rng.bool() => bounds.high - near / 2,
            Bias::NearBounds => bounds.low + near / 2,
            Bias::AnyMagnitude => bounds.value_at(self.rng.i128(0..=1 << bits)),
            Bias::PowerOfTwo => {
                let sign = if bounds.low < 0 && self.rng.bool() { -1 } else { 1 };
                sign * (1 << bits) + self.rng.i128(-1..=1)
            }
            Bias::Repeat => {
                *self.rng.choice(&self.recent)? + [0, 0, 0, 0, 1, -1][self.rng.usize(..6)]
            }
        })
    }

    fn weighted(&mut self, bounds: Choice, style: Style) -> i128 {
        let weights = &style.weights[..=bounds.last_rank() as usize];
        let total: u32 = weights.iter().copied().map(u32::from).sum();
        if total == 0 {
            return self.uniform(bounds);
        }
        let mut ticket = self.rng.u32(..total);
        let passed = weights.iter().take_while(|&&weight| {
            ticket.checked_sub(weight.into()).inspect(|&rest| ticket = rest).is_some()
        });
        bounds.low + passed.count() as i128
    }

    fn style(&mut self, site: u64) -> Style {
        if let Some(&(_, style)) = self.styles.iter().find(|(known, _)| *known == site) {
            return style;
        }
        let even = self.rng.u8(..3) == 0;
        let style = Style {
            bias: self.bias(),
            // Never zero, so that a loop that draws until two values differ does end.
            straying: [1, 16, 64, 255][self.rng.usize(..4)],
            reach: [1, 3, 8, 20][self.rng.usize(..4)],
            weights: [1; FEW]
                .map(|one| if even { one } else { [0, 1, 4, 16][self.rng.usize(..4)] }),
        };
        self.styles.push((site, style));
        style
    }

    fn bias(&mut self) -> Bias {
        match self.rng.u8(..10) {
            0..=2 => Bias::Uniform,
            3 | 4 => Bias::Small,
            5 | 6 => Bias::NearBounds,
            7 => Bias::AnyMagnitude,
            8 => Bias::PowerOfTwo,
            _ => Bias::Repeat,
        }
    }
}
