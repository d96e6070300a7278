//! Turns a preprocessed C or C++ source into one that draws from a shim.
//!
//! The user's file is never changed. Working after the preprocessor means that macros are expanded,
//! and that the standard library can be told from the user's code and left alone.

mod engines;
mod testlib;
mod tokens;

use std::ops::Range;

use tokens::{Token, Tokens};

use crate::program::Language;

/// What a C source needs of `shims/steer.h`.
const C_DECLARATIONS: &str =
    "int crosscheck_rand(__int128 modulus, __int128 offset);\nvoid crosscheck_whole(void);\n";

/// A generator, with each of its random numbers a draw.
pub(super) fn generator(source: &[u8], language: Language) -> Result<Vec<u8>, String> {
    let (tokens, mut edits) = (Tokens::of(source), Edits::default());
    engines::steer(&tokens.users, language, &mut edits);
    testlib::steer(&tokens.testlibs, &mut edits);
    let header =
        if language == Language::C { C_DECLARATIONS } else { include_str!("../shims/steer.h") };
    let has_fractions = u8::from(engines::has_fractions(&tokens.users));
    Ok(edits.apply(
        &format!("{header}int crosscheck_has_fractions = {has_fractions};\n"),
        source,
        &tokens,
    ))
}

/// A validator that prints an input in place of reading one.
pub(super) fn validator(source: &[u8], _: Language) -> Result<Vec<u8>, String> {
    let (tokens, mut edits) = (Tokens::of(source), Edits::default());
    testlib::reverse(&tokens.testlibs, &mut edits);
    if edits.0.is_empty() {
        return Err("it does not use testlib.h".to_owned());
    }
    let header =
        include_str!("../shims/backwards.h").to_owned() + &testlib::literals(&tokens.users);
    Ok(edits.apply(&header, source, &tokens))
}

/// Ranges of bytes, which do not overlap, and the text for each.
#[derive(Default)]
struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    fn replace(&mut self, tokens: &[Token<'_>], text: impl Into<String>) {
        self.0.push((tokens[0].start..tokens[tokens.len() - 1].end(), text.into()));
    }

    fn insert_before(&mut self, token: &Token<'_>, text: impl Into<String>) {
        self.0.push((token.start..token.start, text.into()));
    }

    fn insert_after(&mut self, token: &Token<'_>, text: impl Into<String>) {
        self.0.push((token.end()..token.end(), text.into()));
    }

    fn apply(mut self, header: &str, source: &[u8], tokens: &Tokens<'_>) -> Vec<u8> {
        // Optimized code would lose the chain of calls that tells one draw's site from another's.
        self.0.extend(tokens.optimizing_pragmas.iter().map(|line| (line.clone(), String::new())));
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut copied) = (header.as_bytes().to_vec(), 0);
        for (range, replacement) in self.0 {
            text.extend(&source[copied.min(range.start)..range.start]);
            text.extend(replacement.as_bytes());
            copied = range.end;
        }
        text.extend(&source[copied..]);
        text
    }
}
