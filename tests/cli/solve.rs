//! `solve`, `generate`, and the help.

use std::io::{BufRead, BufReader};

use crate::scratch::Scratch;
use crate::support::snapshot;

const CANNON: &str = "3\nBEBBFCBEBEFBKB\nBEEBKCE\nBCBEFFEK\n";
const CHESS: &str = "2\n2\nA1-K\nA8-Q\n3\nB2-K\nA1-P\nH8-Q\n";

fn transcripts(scratch: &Scratch, lines: &[&str]) -> String {
    lines.iter().map(|line| scratch.run(line).transcript(line)).collect()
}

#[test]
fn the_samples() {
    let scratch = Scratch::new().with("cannon.in", CANNON).with("chess.in", CHESS);
    let lines = ["solve cannon cannon.in", "solve chess chess.in"];
    snapshot("samples", &transcripts(&scratch, &lines));
    for line in lines {
        assert_eq!(scratch.run(&format!("{line} --reference")).stdout, scratch.run(line).stdout);
    }
}

#[test]
fn explained_solutions() {
    let boards = format!(
        "5\nBEBBFCBEBEFBKB\nCKEEFE\nEFECKB\nBCBEFFEK\nC{}K\n",
        "BBBBBBBBBBBBBBBBBBBBE".repeat(3)
    );
    let positions = "3\n3 B2-K A1-P H8-Q\n5 A1-R A2-P A3-P B1-N C3-B\n0\n";
    let scratch = Scratch::new().with("cannon.in", boards).with("chess.in", positions);
    snapshot("explain_cannon", &transcripts(&scratch, &["solve cannon cannon.in --explain"]));
    snapshot("explain_chess", &transcripts(&scratch, &["solve chess chess.in --explain"]));
}

#[test]
fn files_as_people_save_them() {
    let scratch = Scratch::new();
    for (line, clean) in [("solve cannon", CANNON), ("solve chess -", CHESS)] {
        let answers = scratch.pipe(line, clean.as_bytes()).stdout;
        assert!(answers.lines().count() >= 2);
        let utf16 = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let mut files: Vec<Vec<u8>> =
            vec![utf16.encode_utf16().flat_map(u16::to_le_bytes).collect()];
        let separators = ["\r\n", "\r", " ", "\n\n", " \t\n ", "\u{a0}\n"];
        files.extend(separators.map(|separator| clean.replace('\n', separator).into_bytes()));
        let others = [clean.to_lowercase(), clean.trim().into(), format!("\u{feff}{clean}\x1a")];
        files.extend(others.map(String::into_bytes));
        for file in files {
            let ran = scratch.pipe(line, &file);
            assert_eq!((ran.status, &ran.stdout), (0, &answers), "{}", file.escape_ascii());
        }
    }
}

#[test]
fn errors_name_the_place_and_the_cause() {
    let hard = format!("2\nCEK\nC{}FFFK\n", "EEEF".repeat(5000));
    let files = [
        ("cannon", "3\nCEK\nCEK\n"),
        ("cannon", "1\nCEK\nCEK\n"),
        ("cannon", "2\nCEK\nCEEB\n"),
        ("cannon", "1\nCECK\n"),
        ("cannon", "1\n  CEXK\n"),
        ("cannon", "Input\n1\nCEK\n"),
        ("cannon", "99999999999999999999\nCEK\n"),
        ("cannon", "18446744073709551615\nCEK\n"),
        ("cannon", ""),
        ("cannon --reference", &hard),
        ("chess", "1\n2\nA1-K\nA1-Q\n"),
        ("chess", "2\n0\n1\nI1-K\n"),
        ("chess", "1\n1\nA1-X\n"),
        ("chess", "1\n65\n"),
        ("chess", "2\n2\nA1-K\n1\nA2-K\n"),
        ("chess", "1\n1\n\x1b[2J\n"),
    ];
    let scratch = Scratch::new();
    let mut shown = String::new();
    for (problem, file) in files {
        scratch.write("input", file);
        let line = format!("solve {problem} input");
        shown += &format!("# input: {:.60}\n", file.escape_debug().to_string());
        shown += &scratch.run(&line).transcript(&line);
    }
    shown += &transcripts(
        &scratch,
        &["generate chess --size 65", "verify --shard 0/2", "verify --exhaustive 9", "solve go"],
    );
    snapshot("errors", &shown);

    let missing = scratch.run("solve chess missing.in");
    assert!(missing.status == 2 && missing.stderr.starts_with("error: missing.in: "));
}

#[test]
fn the_longest_board_is_answered_and_a_longer_one_refused() {
    let scratch = Scratch::new();
    let board = |cells: usize| format!("1\nC{}K\n", "E".repeat(cells - 2));
    assert_eq!(scratch.pipe("solve cannon", board(999_999).as_bytes()).stdout, "499999\n");
    let explained = scratch.pipe("solve cannon --explain", board(1_000_000).as_bytes());
    let moves: usize = explained.stdout.lines().next().unwrap().parse().unwrap();
    assert_eq!(explained.stdout.lines().count(), moves + 2);
    let refused = scratch.pipe("solve cannon", board(1_000_001).as_bytes());
    assert!(refused.status == 2 && refused.stderr.contains("more than 1000000 characters"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let scratch = Scratch::new().with("many.in", format!("500000\n{}", "CEK\n".repeat(500_000)));
    for line in ["solve cannon many.in", "generate chess --cases 100000000"] {
        let mut child = scratch.command(line).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let ran = scratch.ended(child.wait_with_output().unwrap());
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    }
}

#[test]
fn generated_files_are_valid_and_repeatable() {
    let scratch = Scratch::new();
    let generated = |line: &str| scratch.run(&format!("generate {line}")).stdout;
    let boards = crosscheck::cannon::CONTEST.read(generated("cannon").as_bytes()).unwrap();
    assert!(boards.len() == 100 && boards.iter().all(|it| (5..=200).contains(&it.cells().len())));
    let positions =
        crosscheck::chess::CONTEST.read(generated("chess --cases 7 --size 40").as_bytes()).unwrap();
    assert!(positions.len() == 7 && positions.iter().all(|it| it.pieces().len() == 40));
    assert!(generated("cannon --size 3000").lines().skip(1).all(|board| board.len() == 3000));
    assert_eq!(generated("chess --seed 5"), generated("chess --seed 5"));
    assert_ne!(generated("chess --seed 5"), generated("chess --seed 6"));
}

#[test]
#[cfg(unix)]
fn help() {
    let lines = ["--help", "verify --help", "stress -h", "solve --help", "generate --help"];
    snapshot("help", &transcripts(&Scratch::new(), &lines));
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(Scratch::new().run(&format!("completions {shell}")).stdout.contains("exhaustive"));
    }
}
