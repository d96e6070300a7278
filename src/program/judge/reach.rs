//! Steers the search towards inputs that the reference can finish, and never for good.
//!
//! A timeout is dear, so after one the search prefers shorter inputs. But a value, and not the
//! length, may have been the cause. So longer inputs keep getting turns, and when the reference
//! finishes one, the timeouts on shorter ones no longer count.

/// For each timeout that counts, this many inputs pass before one of any length gets a turn.
const CASES_BETWEEN_TURNS: usize = 16;
/// After this many refusals in a row, the generator is taken to have nothing shorter.
const MOST_REFUSALS: usize = 60;

/// Lengths are in bytes.
#[derive(Default)]
pub(super) struct Reach {
    /// The longest input that the reference finished.
    pub longest_finished: usize,
    /// The longer ones that it did not.
    timeouts: Vec<usize>,
    since_turn: usize,
    pub passed_over: u64,
}

impl Reach {
    pub fn note(&mut self, length: usize, has_finished: bool) {
        match has_finished {
            true => self.longest_finished = self.longest_finished.max(length),
            false => self.timeouts.push(length),
        }
        self.timeouts.retain(|&length| length > self.longest_finished);
    }

    pub fn admits(&mut self, length: usize, refused: usize) -> bool {
        let Some(&too_long) = self.timeouts.iter().min() else { return true };
        // Halfway in magnitude to what is known to work, and further the longer that takes.
        let halfway = (too_long * self.longest_finished.max(1)).isqrt();
        let limit = halfway + (too_long - halfway) * refused / MOST_REFUSALS;
        if length <= limit || refused >= MOST_REFUSALS {
            self.since_turn += 1;
        } else if self.since_turn >= CASES_BETWEEN_TURNS * self.timeouts.len() {
            self.since_turn = 0;
        } else {
            self.passed_over += 1;
            return false;
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timeout_on_a_short_input_is_soon_forgotten() {
        let mut reach = Reach::default();
        reach.note(10, true);
        reach.note(20, false);
        assert!(!reach.admits(90, 0));
        assert!((0..CASES_BETWEEN_TURNS).all(|_| reach.admits(12, 0)));
        assert!(reach.admits(90, 0) && !reach.admits(90, 0));
        reach.note(90, true);
        reach.note(50, false);
        assert!(reach.admits(1_000_000, 0));
    }
}
