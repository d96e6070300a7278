//! What the bytes of a corpus entry stand for.
//!
//! The mutator writes [`MAGIC`] and then each value of a tape, as a signed LEB128 number. A value
//! is stored as it is, and not as a share of its range, so wider bounds leave its meaning alone.

use super::Draft;
use crate::harness::{Choice, Choices, NoCase, Record, Subject, store};

/// Its last byte is the format's version.
const MAGIC: &[u8] = b"\xccck1";

pub(super) fn write(tape: &[Choice], entry: &mut Vec<u8>) {
    write_numbers(MAGIC, tape.iter().map(|choice| choice.value), entry);
}

pub(super) fn write_numbers(
    magic: &[u8],
    numbers: impl IntoIterator<Item = i128>,
    bytes: &mut Vec<u8>,
) {
    bytes.clear();
    bytes.extend_from_slice(magic);
    for mut number in numbers {
        while !(-64..64).contains(&number) {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8 & 0x7f);
    }
}

fn read_tape(entry: &[u8]) -> Option<Vec<Choice>> {
    match read_numbers(MAGIC, entry) {
        Some(values) => Some(values.into_iter().map(Choice::literal).collect()),
        None => store::parse_choices(entry).ok(),
    }
}

pub(super) fn read_numbers(magic: &[u8], bytes: &[u8]) -> Option<Vec<i128>> {
    let value = |number: &[u8]| {
        let (last, lower) = number.split_last()?;
        let highest = i128::from((last << 1) as i8 >> 1);
        Some(lower.iter().rfold(highest, |value, byte| value << 7 | i128::from(byte & 0x7f)))
    };
    bytes.strip_prefix(magic)?.split_inclusive(|byte| byte & 0x80 == 0).map(value).collect()
}

/// The cases of an entry, and how the generator made them.
///
/// An entry is the mutator's, or saved choices, or a file in the subject's format. Anything else
/// means what it does to `Problem::fuzz`.
pub(crate) fn read<C>(subject: &Subject<'_, C>, entry: &[u8]) -> Result<Vec<(C, Record)>, NoCase> {
    let make = |choices: Choices<'_>| subject.generator.make(choices);
    if let Some(tape) = read_tape(entry) {
        return Ok(vec![make(Choices::replay(&tape))?]);
    }
    if let Some(draft) = Draft::read(entry) {
        return Ok(vec![make(draft.choices())?]);
    }
    // Arbitrary bytes may happen to parse, so a text counts only if the generator can make its
    // cases.
    let cases = subject.format.and_then(|format| format.parse(entry).ok()).unwrap_or_default();
    let tapes: Option<Vec<_>> = cases.iter().map(|it| subject.generator.tape_of(it)).collect();
    match tapes.filter(|tapes| !tapes.is_empty()) {
        Some(tapes) => tapes.iter().map(|tape| make(Choices::replay(tape))).collect(),
        None => Ok(vec![make(Choices::from_bytes(entry))?]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_size_of_value_survives() {
        let near_powers = (0..=64).flat_map(|bits| [-1, 0, 1].map(|step| (1_i128 << bits) + step));
        let tape: Vec<_> = near_powers.flat_map(|it| [it, -it]).map(Choice::literal).collect();
        let mut entry = Vec::new();
        write(&tape, &mut entry);
        assert_eq!(read_tape(&entry), Some(tape));
    }

    #[test]
    fn small_values_take_one_byte() {
        let mut entry = Vec::new();
        write(&[63, -64, 64, -123_456].map(Choice::literal), &mut entry);
        assert_eq!(entry, b"\xccck1\x3f\x40\xc0\x00\xc0\xbb\x78");
    }
}
