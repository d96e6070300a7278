//! The references on cases small enough to work out on paper. Everything else rests on these.

use crosscheck::{cannon, chess};

#[test]
fn cannon_boards() {
    for (board, moves, why) in [
        ("CK", 0, "a capture needs a screen"),
        ("CEK", 1, "an enemy is a screen"),
        ("KBFBC", 1, "so is a friend, in either direction"),
        ("CFFK", 0, "two screens are one too many"),
        ("CEEK", 3, "a screen can be taken away, after which the cannon steps back"),
        ("CEEEK", 2, "landing on an enemy captures it"),
        ("CEFEK", 0, "a friend cannot be captured"),
        ("CFBFK", 2, "a blank is a landing"),
        ("CKBEB", 3, "the king can be jumped"),
        ("CKEEB", 3, "a captured piece leaves the board"),
        ("CEEKB", 3, "one cell can be worth visiting twice"),
        ("EFECKB", 4, "three pieces behind the cannon matter"),
        ("CKEEFE", 5, "four pieces beyond the king matter"),
        ("BEBBFCBEBEFBKB", 2, "the first sample"),
        ("BEEBKCE", 3, "the second sample"),
        ("BCBEFFEK", 0, "the third sample"),
    ] {
        assert_eq!(
            cannon::reference::solve(&board.parse().unwrap(), 1000),
            Some(moves),
            "{board}: {why}"
        );
    }
}

#[test]
fn the_cannon_reference_gives_up_rather_than_guess() {
    let board = format!("C{}FFFK", "EEEF".repeat(14)).parse().unwrap();
    assert_eq!(cannon::reference::solve(&board, 10_000), None);
}

#[test]
fn chess_positions() {
    for (position, captures, why) in [
        ("", 0, "an empty board"),
        ("D2-P E1-P E3-P", 2, "pawns capture towards the higher letter"),
        ("D2-P E2-P C1-N", 1, "and neither straight on nor backwards; the knight takes E2"),
        ("A2-P B1-N", 1, "not along the digits"),
        ("A1-P C3-N", 0, "pawns do not slide"),
        ("A1-R A2-P A3-P", 1, "a ray stops at the first piece"),
        ("A1-B H8-B A8-R H1-R", 6, "bishops on a long diagonal, rooks along the edges"),
        ("A1-N A2-P B1-P B3-N", 4, "the knights take each other, and A2 takes B1 and B3"),
        ("A8-K B1-K", 0, "the board does not wrap round"),
        ("H8-R B1-P", 0, "the last square is a square like any other"),
        ("A1-K A8-Q", 1, "the first sample"),
        ("B2-K A1-P H8-Q", 3, "the second sample"),
    ] {
        assert_eq!(
            chess::reference::solve(&position.parse().unwrap()),
            captures,
            "{position}: {why}"
        );
    }
}
