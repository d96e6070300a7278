//! Any text as a tape of choices, so that the shrinker can reduce an input that has none.
//!
//! Nothing here knows whether an edited text is valid. The validator decides that.

use std::ops::Range;

use crate::harness::{Choice, List};

/// A longer text would take too much memory as a tape.
pub(super) const MOST_CHOICES: usize = 4_000_000;

const START: u64 = 1;
const NEWLINE: u64 = 2;
const WORD: u64 = 3;
const LETTER: u64 = 4;
/// Numbers have this site and the next few: one for each column of short lines, one for long
/// lines, and one for the first line.
const NUMBER: u64 = 5;
/// A line with at most this many tokens may announce what follows it.
const SHORT_LINE: usize = 4;

/// The spans of one line, with its newline, and of its tokens.
struct Line {
    span: Range<usize>,
    tokens: Vec<Range<usize>>,
}

pub(super) fn is_text(tape: &[Choice]) -> bool {
    tape.first().is_some_and(|choice| choice.site == START)
}

pub(super) fn spell(text: &[u8]) -> Option<Vec<Choice>> {
    let mark = |site| Choice { site, ..Choice::literal(0) };
    let mut tape = vec![mark(START)];
    let mut announced: Vec<i128> = Vec::new();
    let mut first_number = None;
    for (line, row) in text.split_inclusive(|&byte| byte == b'\n').zip(0..) {
        let tokens: Vec<&[u8]> =
            line.split(u8::is_ascii_whitespace).filter(|it| !it.is_empty()).collect();
        let mut numbers = Vec::new();
        for (column, &token) in tokens.iter().enumerate() {
            // A line of as many digits as were announced is a string.
            let is_string =
                tokens.len() == 1 && token.len() > 2 && announced.contains(&(token.len() as i128));
            if let Some(value) = integer(token).filter(|_| !is_string) {
                let place = if row == 0 {
                    SHORT_LINE + 1
                } else if tokens.len() > SHORT_LINE {
                    SHORT_LINE
                } else {
                    column
                };
                // What is no larger than the first number may be an index, which the shrinker
                // tells by its bound.
                let high = first_number.filter(|&first| value <= first).unwrap_or(i64::MAX.into());
                let low = if value < 0 { i64::MIN.into() } else { 0 };
                tape.push(Choice { value, low, high: high.max(0), site: NUMBER + place as u64 });
                first_number.get_or_insert(value);
                numbers.push(value);
            } else if tape.len() + token.len() < MOST_CHOICES {
                tape.push(mark(WORD));
                tape.extend(token.iter().copied().map(letter));
            } else {
                return None;
            }
        }
        if !numbers.is_empty() && tokens.len() <= SHORT_LINE {
            announced = numbers;
        }
        tape.push(mark(NEWLINE));
        if tape.len() > MOST_CHOICES {
            return None;
        }
    }
    Some(tape)
}

/// A token that would print the same after being parsed.
fn integer(token: &[u8]) -> Option<i128> {
    let value: i64 = str::from_utf8(token).ok()?.parse().ok()?;
    (value.to_string().as_bytes() == token).then_some(value.into())
}

/// A letter or digit may become an earlier one of its kind.
fn letter(byte: u8) -> Choice {
    let kinds = [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'];
    let kind = kinds.into_iter().find(|kind| kind.contains(&byte)).unwrap_or(byte..=byte);
    Choice {
        value: byte.into(),
        low: (*kind.start()).into(),
        high: (*kind.end()).into(),
        site: LETTER,
    }
}

pub(super) fn render(tape: &[Choice]) -> Vec<u8> {
    let mut text = Vec::new();
    for choice in tape {
        let value = choice.value.clamp(choice.low, choice.high);
        let starts_token = choice.site == WORD || choice.site >= NUMBER;
        if (starts_token || choice.site == NEWLINE) && text.last() == Some(&b' ') {
            text.pop();
        }
        if starts_token && text.last().is_some_and(|&byte| byte != b'\n') {
            text.push(b' ');
        }
        match choice.site {
            START | WORD => {}
            NEWLINE => text.push(b'\n'),
            LETTER => text.push(value as u8),
            _ => text.extend(value.to_string().bytes()),
        }
    }
    text
}

/// Lines, tokens and letters: first with each count that seems to announce them, then without.
pub(super) fn lists(tape: &[Choice]) -> Vec<List> {
    let lines = lines_of(tape);
    let mut lists = Vec::new();
    let mut previous_width = 0;
    for (row, line) in lines.iter().enumerate() {
        // Rows of a table look alike, and their values seldom count anything.
        let is_in_table = row > 1 && line.tokens.len() == previous_width && lines.len() > 200;
        previous_width = line.tokens.len();
        let heads =
            if line.tokens.len() <= SHORT_LINE && !is_in_table { line.tokens.len() } else { 1 };
        for (column, token) in line.tokens.iter().take(heads).enumerate() {
            let len = usize::try_from(tape[token.start].value).unwrap_or(0);
            if tape[token.start].site < NUMBER || !(1..tape.len()).contains(&len) {
                continue;
            }
            let list = |columns| List { count: Some(token.start), len, columns };
            let rest = &line.tokens[column + 1..];
            lists.extend(items_of(rest, len, tape).map(|items| list(vec![items])));
            if !is_in_table {
                lists.extend(announced_below(&lines[row + 1..], len, tape).into_iter().map(list));
            }
        }
    }
    lists.push(List::new(None, lines.iter().map(|line| line.span.clone()).collect()));
    for line in &lines {
        lists.extend((line.tokens.len() > 1).then(|| List::new(None, line.tokens.clone())));
        let words = line.tokens.iter().filter(|token| token.len() > 2);
        lists.extend(words.map(|word| List::new(None, letters_of(word))));
    }
    lists
}

/// Each way in which `len` may count things in the lines `below` it.
fn announced_below(below: &[Line], len: usize, tape: &[Choice]) -> Vec<Vec<Vec<Range<usize>>>> {
    // Parallel arrays, or the rows of a grid, perhaps after a line or two of something else.
    let items = |line: &Line| items_of(&line.tokens, len, tape);
    let start = below.iter().take(3).position(|line| items(line).is_some()).unwrap_or(0);
    let across: Vec<_> = below[start..].iter().map_while(items).collect();

    let mut downwards = Vec::from_iter(cases(below, len, tape));
    for count in [len, len - 1].into_iter().filter(|count| (1..=below.len()).contains(count)) {
        let mut starts = vec![0, 1, 2, below.len() - count];
        starts.sort_unstable();
        starts.dedup();
        let tables = starts.into_iter().filter_map(|start| below.get(start..start + count));
        let tables =
            tables.filter(|rows| rows.iter().all(|row| row.tokens.len() == rows[0].tokens.len()));
        downwards.extend(tables.map(|rows| rows.iter().map(|row| row.span.clone()).collect()));
    }

    let mut ways: Vec<_> = downwards.iter().map(|rows| vec![rows.clone()]).collect();
    if let Some(first) = across.first() {
        // A matrix loses a row and a column, and a tree a weight and an edge.
        ways.extend(downwards.into_iter().flat_map(|rows| {
            [[across.clone(), vec![rows.clone()]].concat(), vec![first.clone(), rows]]
        }));
        ways.splice(..0, [across.clone(), vec![first.clone()]]);
    }
    ways.dedup();
    ways
}

/// About `len` tokens, or the letters of one word of that length.
fn items_of(tokens: &[Range<usize>], len: usize, tape: &[Choice]) -> Option<Vec<Range<usize>>> {
    match tokens {
        [word] if tape[word.start].site == WORD && word.len() == len + 1 => Some(letters_of(word)),
        [] => None,
        _ => (tokens.len() == len || tokens.len() + 1 == len).then(|| tokens.to_vec()),
    }
}

fn letters_of(word: &Range<usize>) -> Vec<Range<usize>> {
    (word.start + 1..word.end).map(|place| place..place + 1).collect()
}

/// Splits all of `lines` into `len` cases, each of a fixed number of lines plus those that the
/// numbers in its first line announce.
fn cases(lines: &[Line], len: usize, tape: &[Choice]) -> Option<Vec<Range<usize>>> {
    let split = |columns: u8, fixed: usize| {
        let mut rest = lines;
        let cases = (0..len).map(|_| {
            let numbers = rest.first()?.tokens.iter().take(3).zip(0..);
            let counted = numbers.filter(|(_, column)| columns >> column & 1 == 1);
            let counted: i128 = counted.map(|(token, _)| tape[token.start].value).sum();
            let case = rest.split_off(..usize::try_from(counted).ok()?.checked_add(fixed)?)?;
            Some(case.first()?.span.start..case.last()?.span.end)
        });
        cases.collect::<Option<Vec<_>>>().filter(|_| rest.is_empty())
    };
    let even = split(0, lines.len() / len);
    even.or_else(|| {
        (1..8)
            .flat_map(|columns| (0..4).map(move |fixed| (columns, fixed)))
            .find_map(|(columns, fixed)| split(columns, fixed))
    })
}

fn lines_of(tape: &[Choice]) -> Vec<Line> {
    let (mut lines, mut tokens, mut start) = (Vec::new(), Vec::<Range<usize>>::new(), 1);
    for (place, choice) in tape.iter().enumerate().skip(1) {
        match (choice.site, tokens.last_mut()) {
            (NEWLINE, _) => {
                lines.push(Line { span: start..place + 1, tokens: std::mem::take(&mut tokens) });
                start = place + 1;
            }
            (LETTER, Some(word)) => word.end = place + 1,
            _ => tokens.push(place..place + 1),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tidy_text_survives_being_spelled() {
        let text = b"3 -7\n007 1.50 \xff#.\n\n99999999999999999999 -0\n101\n";
        assert_eq!(render(&spell(text).unwrap()), text);
    }

    #[test]
    fn white_space_is_tidied() {
        assert_eq!(render(&spell(b" 1  a\t\r\n2").unwrap()), b"1 a\n2\n");
    }
}
