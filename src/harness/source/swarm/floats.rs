//! Random floats. A float is drawn as its *ordinal*, its index among all floats in order. Uniform
//! ordinals would nearly all be huge or tiny numbers.

use super::{Bounds, Swarm};
use crate::harness::source::style::{Anchor, pick};

impl Swarm {
    pub fn float(&mut self, bounds: Bounds) -> u64 {
        let float = |bits: u64| float_at((bits as i64).into());
        let (low, high, origin) = (float(bounds.low), float(bounds.high()), float(bounds.simplest));
        let away = |distance: f64| {
            if (low..=high).contains(&(origin + distance)) {
                origin + distance
            } else {
                origin - distance
            }
        };
        self.styled(bounds, |swarm| {
            let next = swarm.next_move();
            let (share, sign) = (swarm.rng.f64(), pick(&mut swarm.rng, &[1.0, -1.0]));
            let value = match next.anchor {
                // Over a vast range, uniform values are all vast too.
                Anchor::Uniform if high - low > 1e18 && swarm.rng.bool() => {
                    Some(away(sign * share * pick(&mut swarm.rng, &[1.0, 1e1, 1e2, 1e3, 1e6, 1e9])))
                }
                Anchor::Simplest => Some(away(next.offset.into())),
                Anchor::Middle => Some(low.midpoint(high)),
                Anchor::Magnitude => Some(float(swarm.uniform(bounds))),
                Anchor::PowerOfTwo => {
                    Some(away(sign * f64::from_bits(swarm.rng.u64(1023 - 64..=1023 + 64) << 52)))
                }
                _ => swarm.land(next, bounds).map(float),
            };
            let between = (low * (1.0 - share) + high * share).clamp(low, high);
            let value = value.filter(|value| (low..=high).contains(value)).unwrap_or(between);
            swarm.remember(ordinal_of(value) as u64)
        })
    }
}

/// Numbers the floats in their order, with zero at zero.
pub(crate) fn ordinal_of(value: f64) -> i128 {
    let distance = i128::from(value.abs().to_bits());
    if value < 0.0 { -distance } else { distance }
}

/// The inverse of [`ordinal_of`].
pub(crate) fn float_at(ordinal: i128) -> f64 {
    let magnitude = f64::from_bits(ordinal.unsigned_abs() as u64);
    if ordinal < 0 { -magnitude } else { magnitude }
}
