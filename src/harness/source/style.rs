//! How random values are biased, for generators in this process and in others.
//!
//! Uniform draws almost never make equal values, a bound or a small number. So each random case
//! gives every site a [`Style`], and each draw there makes a [`Move`] in that style.

use fastrand::Rng;

/// A way to choose a value, whatever the bounds: the anchor plus the offset, or else minus it. If
/// neither is in bounds, the value is drawn uniformly.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Move {
    pub anchor: Anchor,
    pub offset: i8,
}

/// The value that a move starts from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Anchor {
    Uniform,
    /// The value nearest to zero.
    Simplest,
    Low,
    High,
    Middle,
    /// A distance from the simplest value whose number of bits is uniform.
    Magnitude,
    PowerOfTwo,
    /// What this site drew last.
    Previous,
    /// One of the last few values from any site.
    Recent,
    /// Any earlier value from any site.
    Earlier,
}

/// The kind of value that a site favours.
#[derive(Debug, Default, Clone, Copy)]
pub(super) enum Bias {
    #[default]
    Uniform,
    Small,
    /// The ends, the middle, and the numbers next to zero.
    Landmark,
    NearBounds,
    Magnitude,
    PowerOfTwo,
    /// An earlier value, or one next to it.
    Repeat,
    /// Exactly an earlier value.
    Member,
    Constant,
    /// Rising or falling.
    Run(i8),
}

/// How one site draws throughout one case.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Style {
    bias: Bias,
    /// How often a draw takes some other bias, in 256ths.
    straying: u8,
    /// How far "small" and "near" go.
    reach: i8,
}

/// Hands out the styles of one case.
#[derive(Clone, Copy)]
pub(crate) enum Stylist {
    /// Each site goes its own way.
    Free,
    /// Every site takes this style, so that their values meet.
    Shared(Style),
    /// Collections of distinct values, and then keys that are among them.
    LookUp,
}

impl Stylist {
    pub fn new(rng: &mut Rng) -> Self {
        match rng.u8(..16) {
            0 | 1 => Self::Shared(Style::with(Bias::Small, rng)),
            2 | 3 => Self::Shared(Style::with(Bias::Landmark, rng)),
            4..=6 => Self::LookUp,
            _ => Self::Free,
        }
    }

    /// The style for a new site. It `may_be_key` if it is outside any list and comes after other
    /// values, as the key of a search does. It then tends to repeat one of them.
    pub fn style(self, rng: &mut Rng, may_be_key: bool) -> Style {
        let bias = match self {
            Self::Shared(style) => return style,
            Self::LookUp => {
                let bias = if may_be_key { Bias::Member } else { Bias::Uniform };
                return Style { bias, straying: 4, reach: 1 };
            }
            Self::Free if may_be_key && rng.u8(..4) == 0 => Bias::Repeat,
            Self::Free => Bias::any(&mut Dice::roll(rng)),
        };
        Style::with(bias, rng)
    }
}

impl Style {
    fn with(bias: Bias, rng: &mut Rng) -> Self {
        let mut dice = Dice::roll(rng);
        // Never zero, so that a loop that draws until two values differ does end.
        let straying = dice.pick(&[1, 1, 1, 8, 16, 64]);
        Self { bias, straying, reach: dice.pick(&[1, 2, 4, 8, 20, 50]) }
    }

    #[inline]
    pub(super) fn strays(self, dice: &mut Dice) -> bool {
        dice.below(256) < self.straying.into()
    }

    #[inline]
    pub fn next_move(self, rng: &mut Rng) -> Move {
        let dice = &mut Dice::roll(rng);
        let bias = if self.strays(dice) { Bias::any(dice) } else { self.bias };
        bias.next_move(self.reach, dice)
    }
}

impl Bias {
    #[inline]
    fn any(dice: &mut Dice) -> Self {
        match dice.below(32) {
            0..8 => Self::Uniform,
            8..14 => Self::Small,
            14..20 => Self::Landmark,
            20..22 => Self::NearBounds,
            22..25 => Self::Magnitude,
            25..27 => Self::PowerOfTwo,
            27..29 => Self::Repeat,
            29 => Self::Constant,
            30 => Self::Run(1),
            _ => Self::Run(-1),
        }
    }

    #[inline]
    pub(super) fn next_move(self, reach: i8, dice: &mut Dice) -> Move {
        use Anchor::*;
        const LANDMARKS: [(Anchor, i8); 16] = [
            (Low, 0),
            (Low, 0),
            (Low, 0),
            (Low, 1),
            (High, 0),
            (High, 0),
            (High, 0),
            (High, -1),
            (Simplest, 0),
            (Simplest, 0),
            (Simplest, 1),
            (Simplest, -1),
            (Simplest, -1),
            (Middle, 0),
            (Middle, 0),
            (Middle, 1),
        ];
        let (anchor, offset) = match self {
            Self::Uniform => (Uniform, 0),
            Self::Small => (Simplest, dice.between(-reach, reach)),
            Self::Landmark => dice.pick(&LANDMARKS),
            Self::NearBounds => {
                let near = dice.between(0, reach);
                dice.pick(&[(Low, near), (High, -near)])
            }
            Self::Magnitude => (Magnitude, 0),
            Self::PowerOfTwo => (PowerOfTwo, dice.between(-1, 1)),
            Self::Repeat => {
                (dice.pick(&[Recent, Earlier, Earlier]), dice.pick(&[0, 0, 0, 0, 0, 0, 1, -1]))
            }
            Self::Member => (Earlier, 0),
            Self::Constant => (Previous, 0),
            Self::Run(direction) => (Previous, direction * dice.between(1, reach)),
        };
        Move { anchor, offset }
    }
}

/// Several small random numbers from one call of the `Rng`, the same on every machine.
pub(super) struct Dice(u64);

impl Dice {
    #[inline]
    pub fn roll(rng: &mut Rng) -> Self {
        Self(rng.u64(..))
    }

    /// Takes the next digit of a random fraction, in base `count`.
    #[inline]
    pub fn below(&mut self, count: u32) -> u32 {
        let product = u128::from(self.0) * u128::from(count);
        self.0 = product as u64;
        (product >> 64) as u32
    }

    #[inline]
    fn between(&mut self, low: i8, high: i8) -> i8 {
        low + self.below((high - low + 1) as u32) as i8
    }

    #[inline]
    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u32) as usize]
    }
}

#[inline]
pub(crate) fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    Dice::roll(rng).pick(options)
}
