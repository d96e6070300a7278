//! Each game's telling cases as a snapshot, and which planted bugs would change it.

use std::fmt::Debug;
use std::str::FromStr;

use crosscheck::contest::Contest;
use crosscheck::{cannon, chess};

use crate::bugs::{self, Bug};
use crate::support;

#[test]
fn cannon_cases() {
    let short = "
        CK CEK CFK KEC KBFBC CFFK CEFK CEEK KEEC CEEEK CEFEK CFBFK CEBBEK CBEBFBK
        CKE CKEB CKBEB CKEEB BEEKC CEEKB CEEKF EFCK BECK EECFFK CFEFEK
        EFECKB BKCEFE CKEEFE EFEEKC BEBBFCBEBEFBKB BEEBKCE BCBEFFEK";
    let long = [
        format!("C{}FK", "FB".repeat(16)),
        format!("C{}E{}K", "B".repeat(40), "B".repeat(40)),
        format!("K{}F{}C", "B".repeat(98), "B".repeat(99)),
    ];
    let boards = short.split_whitespace().chain(long.iter().map(String::as_str));
    let unseen = tabulate(&cannon::CONTEST, boards, bugs::cannon::BUGS);
    assert_eq!(unseen, ["only past 256 pieces", "only past 2,048 cells"]);
}

#[test]
fn chess_cases() {
    let filled = |rows: &str, columns: &str, kind: char| {
        let row = |row| columns.chars().map(move |column| format!("{row}{column}-{kind} "));
        rows.chars().flat_map(row).collect::<String>()
    };
    let crowds = [
        filled("D", "12345678", 'R'),
        filled("CDE", "345", 'K'),
        filled("ABGH", "1278", 'B'),
        filled("ABCDEFGH", "12345678", 'P'),
    ];
    let few = [
        "D4-Q",
        "D2-P E1-P E3-P",
        "D2-P E2-P D3-P",
        "A2-P B1-N",
        "A1-P C3-P",
        "A1-P B2-P",
        "A8-P B1-P C1-P",
        "H1-P H2-P G1-P",
        "A1-K A8-Q",
        "B2-K A1-P H8-Q",
        "A8-K B1-K",
        "D4-K C3-P C4-P C5-P D3-P D5-P E3-P E4-P E5-P",
        "D4-N B3-P B5-P C2-P C6-P E2-P E6-P F3-P F5-P",
        "A1-N A2-P B1-P B3-N",
        "A8-N B6-P C7-P",
        "H1-N G8-P F8-P",
        "A1-R A2-P A3-P",
        "A1-P A2-N A3-R",
        "D4-R D1-P D8-P A4-P H4-P",
        "A8-R B1-R",
        "H8-R H1-P A8-P",
        "A8-B H1-P",
        "A1-B H8-B A8-R H1-R",
        "A1-B C3-P D4-P",
        "D4-B D5-P E4-P",
        "D4-Q A1-P A4-P A7-P D1-P D8-P G1-P H4-P H8-P",
    ];
    let positions = few.into_iter().chain(crowds.iter().map(|it| it.trim_end()));
    assert_eq!(tabulate(&chess::CONTEST, positions, bugs::chess::BUGS), [""; 0]);
}

/// Checks the snapshot, and returns the bugs that would leave it as it is.
fn tabulate<'a, I: Debug + Send + FromStr<Err: Debug>>(
    game: &'static Contest<I, u32>,
    cases: impl Iterator<Item = &'a str>,
    bugs: &[Bug<I>],
) -> Vec<&'static str> {
    let inputs: Vec<I> = cases.map(|case| case.parse().unwrap()).collect();
    let table = game.problem().table(&inputs);
    support::snapshot(&format!("cases_{}", game.name()), &table);
    let is_unseen = |&&Bug(name, _, solve): &&Bug<I>| {
        game.problem().solver(name, solve).table(&inputs) == table
    };
    // There, even a right solver would add a line.
    assert!(!table.contains("too much for the reference"));
    bugs.iter().filter(is_unseen).map(|bug| bug.0).collect()
}
