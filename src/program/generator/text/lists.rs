//! Guesses which numbers in a text count which lines, tokens or letters.
//!
//! A wrong guess costs a few candidates, which the validator refuses. So the likeliest come first.

use std::collections::HashMap;
use std::ops::Range;

use super::{LETTER, NEWLINE, SHORT_LINE, WORD, is_number};
use crate::harness::{Choice, List};

/// In a text with more lines than this, only a few lines are searched for counts and lists.
const FEW_LINES: usize = 200;
/// Those few are the first `RARE` lines, and any line whose number of tokens at most `RARE` lines
/// have.
const RARE: usize = 8;
/// A number further into its line than this is a count only if just that many lines follow.
const WIDE_LINE: usize = 16;

/// The spans of one line, with its newline, and of its tokens.
struct Line {
    span: Range<usize>,
    tokens: Vec<Range<usize>>,
}

/// Spans that one count may stand for, as the columns of a [`List`].
#[derive(PartialEq)]
struct Guess {
    columns: Vec<Vec<Range<usize>>>,
    /// Whether the spans end just where the shape of the text changes, which makes the guess
    /// likely.
    is_snug: bool,
}

/// The lists of lines, tokens and letters in a text: first those with a number that seems to count
/// them, then those with none.
pub(super) fn lists(tape: &[Choice]) -> Vec<List> {
    let lines = lines_of(tape);
    let mut widths: HashMap<usize, usize> = HashMap::new();
    lines.iter().for_each(|line| *widths.entry(line.tokens.len()).or_default() += 1);
    let stands_out = |row: usize| {
        lines.len() <= FEW_LINES || row < RARE || widths[&lines[row].tokens.len()] <= RARE
    };

    let (mut snug, mut doubtful) = (Vec::new(), Vec::new());
    for (row, line) in lines.iter().enumerate() {
        let below = &lines[row + 1..];
        let mut exact_fits = 0;
        for (column, token) in line.tokens.iter().enumerate() {
            let len = usize::try_from(tape[token.start].value).unwrap_or(0);
            if !is_number(&tape[token.start]) || !(1..tape.len()).contains(&len) {
                continue;
            }
            let fits_exactly = len == below.len() && exact_fits < RARE && len > RARE;
            exact_fits += usize::from(fits_exactly);
            if !fits_exactly && (!stands_out(row) || column >= WIDE_LINE) {
                continue;
            }
            let list = |columns| List { count: Some(token.start), len, columns };
            snug.extend(items_of(&line.tokens[column + 1..], len, tape).map(|it| list(vec![it])));
            for Guess { columns, is_snug } in announced_below(below, len, tape) {
                if is_snug {
                    snug.push(list(columns));
                } else if line.tokens.len() <= SHORT_LINE || row == 0 {
                    doubtful.push(list(columns));
                }
            }
        }
    }

    let mut lists = snug;
    lists.append(&mut doubtful);
    lists.push(List::new(None, lines.iter().map(|line| line.span.clone()).collect()));
    for line in (0..lines.len()).filter(|&row| stands_out(row)).map(|row| &lines[row]) {
        lists.extend((line.tokens.len() > 1).then(|| List::new(None, line.tokens.clone())));
        let words = line.tokens.iter().filter(|token| token.len() > 2);
        lists.extend(words.map(|word| List::new(None, letters_of(word))));
    }
    lists
}

/// Each way in which `len` may count things in the lines `below` it.
fn announced_below(below: &[Line], len: usize, tape: &[Choice]) -> Vec<Guess> {
    // Parallel arrays, or the rows of a grid, perhaps after a line or two of something else.
    let items = |line: &Line| items_of(&line.tokens, len, tape);
    let start = below.iter().take(3).position(|line| items(line).is_some()).unwrap_or(0);
    let across: Vec<_> = below[start..].iter().map_while(items).collect();

    let cases = cases(below, len, tape).map(|cases| (cases, true));
    let tables = [len, len - 1].into_iter().flat_map(|rows| tables(below, rows));
    let downwards: Vec<_> = cases.into_iter().chain(tables).collect();

    let mut guesses = Vec::new();
    let mut guess = |columns, is_snug| guesses.push(Guess { columns, is_snug });
    if let Some(first) = across.first() {
        guess(across.clone(), true);
        guess(vec![first.clone()], true);
    }
    for (rows, is_snug) in &downwards {
        guess(vec![rows.clone()], *is_snug);
    }
    if let Some(first) = across.first() {
        // One count for both directions: lowering it takes a row and a column from a matrix, or a
        // weight and an edge from a tree.
        for (rows, is_snug) in downwards {
            guess([across.clone(), vec![rows.clone()]].concat(), is_snug);
            guess(vec![first.clone(), rows], is_snug);
        }
    }
    guesses.dedup();
    guesses
}

/// Blocks of `rows` lines, near the top of `below` or at its very end, and whether each is snug.
fn tables(below: &[Line], rows: usize) -> Vec<(Vec<Range<usize>>, bool)> {
    let Some(last_start) = below.len().checked_sub(rows).filter(|_| rows > 0) else {
        return Vec::new();
    };
    let width = |row: usize| below.get(row).map(|line| line.tokens.len());
    let starts = (0..last_start.min(3)).chain([last_start]);
    let tables = starts.filter_map(|start| {
        let end = start + rows;
        let is_even = (start..end).all(|row| width(row) == width(start));
        let is_set_off =
            (start == 0 || width(start - 1) != width(start)) && width(end) != width(start);
        // Queries of several kinds differ in width, and seldom have much after them.
        let is_snug = (is_even && is_set_off) || (start == last_start && start < 3);
        let spans = || below[start..end].iter().map(|line| line.span.clone()).collect();
        (is_even || last_start - start < 3).then(|| (spans(), is_snug))
    });
    tables.collect()
}

/// The items of a line that `len` may count: `len` tokens or one fewer, or the letters of a lone
/// word of that length.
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
    let (mut lines, mut tokens, mut start) = (Vec::new(), Vec::<Range<usize>>::new(), 0);
    for (place, choice) in tape.iter().enumerate() {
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
