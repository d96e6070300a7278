//! Compares two outputs token by token.

/// testlib adds this to the tolerance, so that the last digit that is printed may differ.
const SLACK: f64 = 1e-15;

#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct TokenRules {
    /// The absolute or relative error that numbers may have. Without it, `1.0` differs from `1`.
    pub tolerance: Option<f64>,
    /// Of the letters A to Z only, as in testlib and Kattis.
    pub ignore_case: bool,
}

impl TokenRules {
    /// The index of the first token that differs, or that only one side has.
    pub(super) fn first_difference(self, expected: &[u8], actual: &[u8]) -> Option<usize> {
        let (mut expected, mut actual) = (tokens(expected), tokens(actual));
        (0..).find_map(|index| match (expected.next(), actual.next()) {
            (None, None) => Some(None),
            (Some(expected), Some(actual)) if self.matches(expected, actual) => None,
            _ => Some(Some(index)),
        })?
    }

    fn matches(self, expected: &[u8], actual: &[u8]) -> bool {
        expected == actual
            || self.tolerance.and_then(|it| is_close(expected, actual, it)).unwrap_or(false)
            || (self.ignore_case && expected.eq_ignore_ascii_case(actual))
    }
}

/// White space is that of C, which includes the vertical tab.
pub(super) fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| matches!(byte, b' ' | b'\t'..=b'\r')).filter(|token| !token.is_empty())
}

/// `None` unless both are numbers.
fn is_close(expected: &[u8], actual: &[u8], tolerance: f64) -> Option<bool> {
    let (expected, actual) = (str::from_utf8(expected).ok()?, str::from_utf8(actual).ok()?);
    let number = |token: &str| token.parse().ok().filter(|number: &f64| number.is_finite());
    let (right, found) = (number(expected)?, number(actual)?);
    let scale = right.abs().max(1.0);
    // A float cannot tell long integers apart.
    if let (Ok(expected), Ok(actual)) = (expected.parse::<i128>(), actual.parse::<i128>()) {
        return Some(expected.abs_diff(actual) as f64 <= tolerance * scale);
    }
    let is_integer = |it: &str| it.trim_start_matches('-').bytes().all(|it| it.is_ascii_digit());
    if is_integer(expected) && is_integer(actual) && tolerance < SLACK {
        return Some(false);
    }
    Some((found - right).abs() <= (tolerance + SLACK) * scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differs(rules: TokenRules, expected: &str, actual: &str) -> Option<usize> {
        rules.first_difference(expected.as_bytes(), actual.as_bytes())
    }

    #[test]
    fn only_tokens_count() {
        let exact = TokenRules::default();
        assert_eq!(differs(exact, "1 2\n3\n", " 1\r\n2\t3\x0b"), None);
        assert_eq!(differs(exact, "1 2", "1 2 3"), Some(2));
        assert_eq!(differs(exact, "1 2", "1"), Some(1));
        assert_eq!(differs(exact, "1 yes", "1.0 yes"), Some(0));
        assert_eq!(differs(exact, "1 yes", "1 YES"), Some(1));
        assert_eq!(differs(TokenRules { ignore_case: true, ..exact }, "yes да", "YES ДА"), Some(1));
    }

    #[test]
    fn the_last_digit_may_differ_but_not_that_of_a_long_integer() {
        let within = |tolerance| TokenRules { tolerance: Some(tolerance), ignore_case: false };
        assert_eq!(differs(within(1e-6), "0.100000 2.5", "0.100001 2.5000025"), None);
        assert_eq!(differs(within(1e-6), "0.100000", "0.1000011"), Some(0));
        for zeros in [17, 50] {
            let [one, other] = ["0", "1"].map(|last| format!("1{}{last}", "0".repeat(zeros)));
            assert_eq!(differs(within(0.0), &one, &other), Some(0));
            assert_eq!(differs(within(1e-9), &one, &other), None);
        }
    }

    #[test]
    fn the_tolerance_is_absolute_or_relative() {
        let close = TokenRules { tolerance: Some(1e-6), ignore_case: false };
        assert_eq!(differs(close, "0 1000000 -0.0", "0.0000009 1000000.9 0"), None);
        assert_eq!(differs(close, "0", "0.000002"), Some(0));
        assert_eq!(differs(close, "1000000", "1000002"), Some(0));
        for nonsense in ["nan", "inf", "1e999", "one"] {
            assert_eq!(differs(close, "1", nonsense), Some(0));
        }
    }
}
