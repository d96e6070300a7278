//! The generators behind the files of release 04c6a30. Those files mean nothing without them.

use crosscheck::{Choices, Machine};

/// Every kind of draw that this release added.
pub fn every_draw(choices: &mut Choices<'_>) -> String {
    let wide: (i128, u128) = (choices.int(..), choices.int(7..));
    let floats = (choices.float(-1e3..=1e6), choices.any_f64(), choices.any_f32());
    let texts = (choices.char(..), choices.string(..4, ' '..='~'), choices.string(..3, "ACGT"));
    let set = choices.set(..3, |it| it.int(0..99_u8));
    let map = choices.map(1..3, |it| it.char('a'..='z'), Choices::bool);
    let others = (choices.bytes(..3), choices.permutation(0..4), choices.weighted(&[3, 0, 1]));
    let foreign = (choices.option(|it| it.sample(&(0..9999_u32))), choices.arbitrary::<i16>());
    format!("{wide:?} {floats:?} {texts:?} {set:?} {map:?} {others:?} {foreign:?}")
}

/// The words that a machine's steps have pushed, and not popped.
pub fn stack(choices: &mut Choices<'_>) -> Vec<String> {
    Machine::new(Vec::new())
        .operation("push", |stack, choices| stack.push(choices.string(1..3, 'a'..='z')))
        .operation_if("pop", |stack| !stack.is_empty(), |stack, _| drop(stack.pop()))
        .run(choices, 0..9)
}
