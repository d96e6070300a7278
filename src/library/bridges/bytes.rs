//! A generator as the body of an `Arbitrary` implementation.

use arbitrary::Unstructured;

use crate::harness::Choices;

/// Makes an input from a fuzzer's bytes, for an implementation of `arbitrary::Arbitrary`.
///
/// ```
/// use arbitrary::{Arbitrary, Result, Unstructured};
///
/// struct Digits(Vec<u8>);
///
/// impl Arbitrary<'_> for Digits {
///     fn arbitrary(bytes: &mut Unstructured<'_>) -> Result<Self> {
///         crosscheck::arbitrary(bytes, |choices| Self(choices.vec(1..=9, |it| it.int(0..=9))))
///     }
/// }
///
/// assert_eq!(Digits::arbitrary(&mut Unstructured::new(&[1, 4, 12]))?.0, [4, 2]);
/// # Ok::<(), arbitrary::Error>(())
/// ```
///
/// # Errors
///
/// If the generator rejects its choices, or keeps drawing long after the bytes have run out.
pub fn arbitrary<I>(
    bytes: &mut Unstructured<'_>,
    generate: impl FnOnce(&mut Choices<'_>) -> I,
) -> arbitrary::Result<I> {
    let mut choices = Choices::from_bytes(bytes.peek_bytes(bytes.len()).unwrap_or_default());
    let input = choices.run(|choices| Ok(generate(choices)));
    bytes.bytes(bytes.len() - choices.bytes_left().unwrap_or(0))?;
    input.map_err(|_| arbitrary::Error::IncorrectFormat)
}
