//! A streaming token reader that knows its line and column.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{ReadError, SyntaxError, quote};

/// Small enough to stay in the second-level cache between the read and the scan.
const BUFFER_BYTES: usize = 128 * 1024;
const CACHE_LINE: usize = 64;
/// Far more than any valid count needs, so that an overflow is reported as one.
const LONGEST_NUMBER: usize = 64;
/// The end-of-file mark of old Windows tools.
const CTRL_Z: char = '\x1a';

/// How much of a buffer a fast path has dealt with: whole cases, ending with a line feed.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Scanned {
    pub bytes: usize,
    pub lines: u64,
}

#[derive(Debug, Clone, Copy)]
struct LineAndColumn {
    line: u64,
    column: u64,
}

pub(crate) struct Reader<'a> {
    source: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// `buffer[start..end]` is read but not yet consumed.
    start: usize,
    end: usize,
    /// How many bytes the source has given.
    received: u64,
    exhausted: bool,
    place: LineAndColumn,
    after_carriage_return: bool,
    token: String,
    token_place: LineAndColumn,
    /// The case that errors are reported in.
    pub case: Option<u64>,
}

impl<'a> Reader<'a> {
    /// Reads UTF-8, or UTF-16 that starts with a byte order mark.
    pub fn new(source: impl Read + 'a) -> Self {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.utf8_passthru(true).strip_bom(true);
        let place = LineAndColumn { line: 1, column: 1 };
        Self {
            source: Box::new(decoder.build(Uninterrupted(source))),
            buffer: vec![0; BUFFER_BYTES],
            start: 0,
            end: 0,
            received: 0,
            exhausted: false,
            place,
            after_carriage_return: false,
            token: String::new(),
            token_place: place,
            case: None,
        }
    }

    /// The next token. One of more than `limit` characters is refused without being read whole.
    pub fn token(&mut self, limit: usize, expected: &str) -> Result<&str, ReadError> {
        let length = self.read_token(limit + 1)?;
        if length == 0 {
            return Err(self.error(0, "the end of the input", expected));
        }
        if length > limit {
            let found = format!("{} (more than {limit} characters)", quote(&self.token));
            return Err(self.error(0, found, expected));
        }
        Ok(&self.token)
    }

    /// The next token, as a decimal number up to `most`.
    pub fn number(&mut self, most: u64, expected: &str) -> Result<u64, ReadError> {
        let token = self.token(LONGEST_NUMBER, expected)?;
        let is_decimal = token.bytes().all(|byte| byte.is_ascii_digit());
        match token.parse() {
            Ok(number) if is_decimal && number <= most => Ok(number),
            _ if is_decimal => Err(self.unexpected(format!("{expected}, at most {most}"))),
            _ => Err(self.unexpected(expected)),
        }
    }

    /// Succeeds if no token is left.
    pub fn finish(&mut self, expected: &str) -> Result<(), ReadError> {
        match self.read_token(LONGEST_NUMBER)? {
            0 => Ok(()),
            _ => Err(self.unexpected(expected)),
        }
    }

    /// An error `offset` characters into the last token.
    pub fn error(
        &self,
        offset: usize,
        found: impl Into<String>,
        expected: impl Into<String>,
    ) -> ReadError {
        ReadError::Syntax(SyntaxError {
            line: self.token_place.line,
            column: self.token_place.column + offset as u64,
            case: self.case,
            found: found.into(),
            expected: expected.into(),
        })
    }

    /// An error that quotes the last token.
    pub fn unexpected(&self, expected: impl Into<String>) -> ReadError {
        self.error(0, quote(&self.token), expected)
    }

    /// Offers what is already in memory to a fast path, and skips what that has dealt with.
    pub fn scan(&mut self, fast_path: impl FnOnce(&[u8]) -> Scanned) {
        while let Some(&byte) = self.buffered().first().filter(|byte| byte.is_ascii_whitespace()) {
            self.skip(byte.into(), 1);
        }
        let scanned = fast_path(self.buffered());
        if scanned.bytes > 0 {
            self.start += scanned.bytes;
            self.place = LineAndColumn { line: self.place.line + scanned.lines, column: 1 };
            self.after_carriage_return = false;
        }
    }

    /// Reads more if the buffer holds only the three bytes that the decoder took to look for a byte
    /// order mark.
    pub fn top_up(&mut self) -> io::Result<()> {
        if self.received <= 3 { self.fill(self.buffered().len() + 1) } else { Ok(()) }
    }

    /// Whether the next token may have to be waited for.
    pub fn is_drained(&self) -> bool {
        self.buffered().iter().all(u8::is_ascii_whitespace)
    }

    fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Leaves the next token's first `most` characters in `token`, and tells how many there are:
    /// none at the end of the input.
    fn read_token(&mut self, most: usize) -> Result<usize, ReadError> {
        self.token.clear();
        self.skip_separators()?;
        self.token_place = self.place;
        let mut length = 0;
        loop {
            // Visible ASCII needs no decoding and ends no line, so a run of it is taken whole.
            let bytes = &self.buffer[self.start..self.end];
            let run = bytes.iter().take(most - length).take_while(|b| b.is_ascii_graphic()).count();
            self.token.extend(bytes[..run].iter().copied().map(char::from));
            self.start += run;
            length += run;
            if length == most {
                break;
            }
            let Some((character, width)) = self.peek()?.filter(|&(next, _)| !is_separator(next))
            else {
                break;
            };
            self.token.push(character);
            self.start += width;
            length += 1;
        }
        self.place.column += length as u64;
        self.after_carriage_return = false;
        Ok(length)
    }

    fn skip_separators(&mut self) -> Result<(), ReadError> {
        let mut end_mark = None;
        while let Some((character, width)) = self.peek()? {
            if !is_separator(character) {
                let Some(place) = end_mark else { break };
                self.token_place = place;
                return Err(self.error(0, "a Ctrl-Z with text after it", "Ctrl-Z only at the end"));
            }
            if character == CTRL_Z {
                end_mark.get_or_insert(self.place);
            }
            self.skip(character, width);
        }
        Ok(())
    }

    /// The next character and its width in bytes.
    #[inline]
    fn peek(&mut self) -> io::Result<Option<(char, usize)>> {
        match self.buffered().first().filter(|byte| byte.is_ascii()) {
            Some(&byte) => Ok(Some((byte.into(), 1))),
            None => self.fill_and_decode(),
        }
    }

    /// A byte that is not UTF-8 is taken as Latin-1, which is how older editors save a no-break
    /// space.
    #[cold]
    fn fill_and_decode(&mut self) -> io::Result<Option<(char, usize)>> {
        self.fill(1)?;
        let Some(&first) = self.buffered().first() else { return Ok(None) };
        let width = first.leading_ones() as usize;
        self.fill(width)?;
        let decoded = self.buffered().get(..width).and_then(|bytes| str::from_utf8(bytes).ok());
        Ok(Some(match decoded.and_then(|text| text.chars().next()) {
            Some(character) => (character, width),
            None => (first.into(), 1),
        }))
    }

    fn skip(&mut self, separator: char, width: usize) {
        self.start += width;
        match separator {
            '\n' if self.after_carriage_return => {}
            '\n' | '\r' => self.place = LineAndColumn { line: self.place.line + 1, column: 1 },
            _ => self.place.column += 1,
        }
        self.after_carriage_return = separator == '\r';
    }

    /// Reads until `wanted` bytes are buffered or the source ends.
    fn fill(&mut self, wanted: usize) -> io::Result<()> {
        while self.buffered().len() < wanted && !self.exhausted {
            self.make_room();
            let count = self.source.read(&mut self.buffer[self.end..])?;
            self.end += count;
            self.received += count as u64;
            self.exhausted = count == 0;
        }
        Ok(())
    }

    /// Moves the unconsumed bytes to near the front, where each byte has the same place in its
    /// cache line as it has in the file. On some AMD processors, the kernel copies several times
    /// slower if the two are a few bytes apart.
    fn make_room(&mut self) {
        let kept = self.buffered().len();
        let consumed = (self.received - kept as u64) as usize;
        let start = consumed.wrapping_sub(self.buffer.as_ptr().addr()) % CACHE_LINE;
        self.buffer.copy_within(self.start..self.end, start);
        (self.start, self.end) = (start, start + kept);
    }
}

/// Repeats an interrupted read. It sits below the decoder, which drops a final half of a UTF-16
/// character if it is interrupted there.
struct Uninterrupted<R>(R);

impl<R: Read> Read for Uninterrupted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                outcome => return outcome,
            }
        }
    }
}

/// White space, with the zero-width kinds that come along when text is copied from a web page.
fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, CTRL_Z | '\u{200b}' | '\u{feff}')
}

#[cfg(test)]
mod tests;
