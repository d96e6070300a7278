use std::io::{self, Read};

use super::{BUFFER_BYTES, CACHE_LINE, Reader, Scanned};
use crate::text::{ReadError, Trickle};

/// Every token as `text@line:column`, then any error other than running out of tokens.
fn tokens_of(mut reader: Reader<'_>) -> String {
    let mut seen = Vec::new();
    loop {
        match reader.token(8, "a word").map(str::to_owned) {
            Ok(token) => {
                let place = reader.token_place;
                seen.push(format!("{token}@{}:{}", place.line, place.column));
            }
            Err(ReadError::Syntax(error)) if error.found == "the end of the input" => break,
            Err(error) => {
                seen.push(error.to_string());
                break;
            }
        }
    }
    seen.join(" ")
}

/// [`tokens_of`] some bytes. Also asserts that how they are split into reads does not matter.
fn tokens(bytes: impl AsRef<[u8]>) -> String {
    let bytes = bytes.as_ref();
    let whole = tokens_of(Reader::new(bytes));
    for read_size in 1..=7 {
        let split = tokens_of(Reader::new(Trickle::new(bytes, read_size)));
        assert_eq!(split, whole, "in reads of {read_size}");
    }
    whole
}

fn number(text: &str, most: u64) -> Result<u64, String> {
    Reader::new(text.as_bytes()).number(most, "a count").map_err(|error| error.to_string())
}

#[test]
fn every_line_ending_ends_one_line() {
    for ending in ["\n", "\r\n", "\r"] {
        let text = "a\nbc d\n\n e\n".replace('\n', ending);
        assert_eq!(tokens(text), "a@1:1 bc@2:1 d@2:4 e@4:2", "{ending:?}");
    }
}

#[test]
fn a_line_feed_joins_only_the_carriage_return_just_before_it() {
    assert_eq!(tokens("a\rb\nc\r \nd\n\re"), "a@1:1 b@2:1 c@3:1 d@5:1 e@7:1");
}

#[test]
fn every_kind_of_space_separates_and_takes_one_column() {
    for space in [' ', '\t', '\x0b', '\x0c', '\u{a0}', '\u{200b}', '\u{3000}', '\u{feff}'] {
        assert_eq!(tokens(format!("a{space}{space}b{space}")), "a@1:1 b@1:4", "{space:?}");
    }
}

#[test]
fn a_byte_that_is_not_utf_8_is_latin_1() {
    assert_eq!(tokens(b"a\xa0b \xe9t\xe9"), "a@1:1 b@1:3 été@1:5");
}

#[test]
fn columns_and_limits_count_characters() {
    assert_eq!(tokens("é车🐎é车🐎ab c"), "é车🐎é车🐎ab@1:1 c@1:10");
}

#[test]
fn a_byte_order_mark_names_the_encoding_and_takes_no_column() {
    for (text, expected) in [("12\r\n车\u{a0}🐎\r\n\x1a", "12@1:1 车@2:1 🐎@2:3"), ("", "")] {
        let text = format!("\u{feff}{text}");
        assert_eq!(tokens(&text), expected);
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(to_bytes).collect();
            assert_eq!(tokens(bytes), expected);
        }
    }
}

#[test]
fn half_a_utf_16_character_is_not_dropped() {
    assert_eq!(tokens(b"\xff\xfea\0b"), "a\u{fffd}@1:1");
}

#[test]
fn ctrl_z_is_allowed_only_at_the_end() {
    assert_eq!(tokens("a\x1a"), "a@1:1");
    assert_eq!(tokens("a\r\n\x1a\x1a\r\n"), "a@1:1");
    assert_eq!(
        tokens("a\n \x1a\x1a\nb"),
        "a@1:1 line 2, column 2: found a Ctrl-Z with text after it, expected Ctrl-Z only at the end"
    );
}

#[test]
fn a_token_or_a_character_may_straddle_two_buffers() {
    for spaces in BUFFER_BYTES - CACHE_LINE - 8..BUFFER_BYTES + 4 {
        let text = " ".repeat(spaces) + "a车b\r\nc";
        let expected = format!("a车b@1:{} c@2:1", spaces + 1);
        assert_eq!(tokens_of(Reader::new(text.as_bytes())), expected);
    }
}

#[test]
fn reads_line_up_with_the_file_in_the_cache() {
    /// Gives a thousand bytes a read, and so cuts some of the characters in two.
    struct Pieces<'a> {
        text: &'a [u8],
        offset: usize,
    }
    impl Read for Pieces<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            // The decoder reads the first three bytes into a buffer of its own.
            if self.offset >= 3 {
                assert_eq!(buffer.as_ptr().addr() % CACHE_LINE, self.offset % CACHE_LINE);
            }
            let count = self.text[self.offset..].take(1000).read(buffer)?;
            self.offset += count;
            Ok(count)
        }
    }
    let text = "\u{2003}".repeat(5000) + "a";
    assert_eq!(tokens_of(Reader::new(Pieces { text: text.as_bytes(), offset: 0 })), "a@1:5001");
}

#[test]
fn a_token_past_the_limit_is_refused() {
    assert_eq!(
        tokens("12345678 123456789"),
        "12345678@1:1 line 1, column 10: found `123456789` (more than 8 characters), expected a word"
    );
}

#[test]
fn a_huge_token_is_refused_before_it_is_read_whole() {
    const LENGTH: u64 = 1 << 24;
    for byte in [b'x', 0, 0xe9] {
        let mut source = io::repeat(byte).take(LENGTH);
        assert!(tokens_of(Reader::new(&mut source)).contains("more than 8 characters"));
        assert!(LENGTH - source.limit() <= 2 * BUFFER_BYTES as u64);
    }
}

#[test]
fn numbers_are_plain_decimal() {
    assert_eq!(number("007", 7), Ok(7));
    assert_eq!(number("18446744073709551615", u64::MAX), Ok(u64::MAX));
    for text in ["+1", "-1", "1.0", "1,000", "0x1", "１"] {
        let expected = format!("line 1, column 1: found `{text}`, expected a count");
        assert_eq!(number(text, 7), Err(expected));
    }
}

#[test]
fn a_number_that_is_too_large_is_told_the_limit() {
    for (text, most) in [("8", 7), ("18446744073709551616", u64::MAX)] {
        let expected =
            format!("line 1, column 1: found `{text}`, expected a count, at most {most}");
        assert_eq!(number(text, most), Err(expected));
    }
}

#[test]
fn a_missing_token_is_reported_where_the_input_ends() {
    let expected = "line 3, column 2: found the end of the input, expected a count";
    assert_eq!(number("\n\n ", 7).unwrap_err(), expected);
}

#[test]
fn finishing_refuses_another_token() {
    assert!(Reader::new(&b" \r\n\x1a"[..]).finish("nothing").is_ok());
    let error = Reader::new(&b"\n more"[..]).finish("nothing").unwrap_err();
    assert_eq!(error.to_string(), "line 2, column 2: found `more`, expected nothing");
}

#[test]
fn an_error_can_point_into_a_token_and_name_the_case() {
    let mut reader = Reader::new(&b"  abcd"[..]);
    reader.case = Some(9);
    reader.token(8, "a word").unwrap();
    let error = reader.error(2, "this", "that");
    assert_eq!(error.to_string(), "line 1, column 5, case 9: found this, expected that");
}

#[test]
fn a_failing_source_is_not_taken_for_the_end() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("unplugged"))
        }
    }
    assert_eq!(tokens_of(Reader::new(b"ab cd".chain(Broken))), "ab@1:1 unplugged");
    // Nothing past a token's separator is asked for, or a typist would be kept waiting.
    let source = b"abc".chain(&b"\n"[..]).chain(Broken);
    assert_eq!(tokens_of(Reader::new(source)), "abc@1:1 unplugged");
}

#[test]
fn places_stay_right_whatever_a_fast_path_takes() {
    let after = |scanned| {
        let mut reader = Reader::new(&b"abcd\r b\nc\nd"[..]);
        reader.token(8, "a word").unwrap();
        reader.scan(|bytes| {
            assert_eq!(bytes, b"b\nc\nd");
            scanned
        });
        tokens_of(reader)
    };
    assert_eq!(after(Scanned::default()), "b@2:2 c@3:1 d@4:1");
    assert_eq!(after(Scanned { bytes: 2, lines: 1 }), "c@3:1 d@4:1");
}

#[test]
fn is_drained_when_only_white_space_is_in_memory() {
    let mut reader = Reader::new(&b"abcd e\r\n"[..]);
    reader.token(8, "a word").unwrap();
    assert!(!reader.is_drained());
    reader.token(8, "a word").unwrap();
    assert!(reader.is_drained());
}
