//! Draws the board, and lists what each piece captures.

use super::{Position, Square, bitboard};

/// Captures are listed only if there are `answer` of them, since the list may be what is broken.
pub(super) fn explain(position: &Position, &answer: &u32) -> String {
    let on = |square| position.pieces().iter().find(|piece| piece.square == square);
    // Row H is at the top, so that pawns capture upwards.
    let mut lines: Vec<String> = ('A'..='H')
        .zip(0..)
        .map(|(letter, row)| {
            let squares = (0..8).filter_map(|column| Square::new(row, column));
            let letters = squares.map(|square| on(square).map_or('.', |piece| piece.kind.letter()));
            letters.fold(format!("{letter} "), |line, letter| format!("{line} {letter}"))
        })
        .collect();
    lines.reverse();
    lines.push("   1 2 3 4 5 6 7 8".to_owned());

    let captures = bitboard::captures(position);
    if answer == 0 {
        lines.push("no piece can be taken".to_owned());
    } else if captures.len() == answer as usize {
        let name = |square| on(square).map(ToString::to_string).unwrap_or_default();
        lines.extend(captures.chunk_by(|one, next| one.attacker == next.attacker).map(|group| {
            let victims: Vec<String> = group.iter().map(|capture| name(capture.victim)).collect();
            format!("{} takes {}", name(group[0].attacker), victims.join(", "))
        }));
    }
    lines.join("\n") + "\n"
}
