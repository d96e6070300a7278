//! `crosscheck solve` as a whole process, beside `wc -l` on the same file.
//!
//! Memory needs GNU time. `CHESS_BASELINE` may name another solver's executable to compare with.

mod support;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::process::{Command, Stdio};

use crosscheck::cannon::automaton;
use crosscheck::chess::{CONTEST, Kind, Piece, Position, Square};
use fastrand::Rng;
use support::{CROSSCHECK, command, in_turns, seconds};

const CASES: usize = 1_000_000;
const ROUNDS: usize = 21;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    let mut rng = Rng::with_seed(0);
    println!("| Work | Time | Beside | Ratio | Peak memory | At ten times the size |");
    println!("| --- | --: | --- | --: | --: | --: |");
    many_cases("1,000,000 boards", "cannon", || solvable_board(&mut rng));
    many_cases("1,000,000 positions", "chess", || position(&mut rng));
    if let Ok(baseline) = std::env::var("CHESS_BASELINE") {
        let mut theirs = || seconds(command(&baseline, "").stdin(File::open("chess.in").unwrap()));
        let [ours, theirs] = in_turns(3, [&mut || solve("chess chess.in"), &mut theirs]);
        let (ms, ratio) = (ours * 1e3, theirs / ours);
        println!("| The same | {ms:.0} ms | the baseline, {theirs:.1} s | 1/{ratio:.0} | | |");
    }
    for flag in ["", "--explain"] {
        one_long_board(flag);
    }
    fs::write("sample.in", "3\nBEBBFCBEBEFBKB\nBEEBKCE\nBCBEFFEK\n").unwrap();
    let [sample] = in_turns(201, [&mut || solve("cannon sample.in")]);
    println!("| The three-board sample | {:.1} ms | | | | |", sample * 1e3);
}

fn solve(arguments: &str) -> f64 {
    seconds(&mut command(CROSSCHECK, &format!("solve {arguments}")))
}

fn many_cases(name: &str, problem: &str, mut case: impl FnMut() -> String) {
    let (path, cases): (_, String) =
        (format!("{problem}.in"), (0..CASES).map(|_| case()).collect());
    fs::write(&path, format!("{CASES}\n{cases}")).unwrap();
    let mut count_lines = || seconds(&mut command("wc", &format!("-l {path}")));
    let [ours, wc] =
        in_turns(ROUNDS, [&mut || solve(&format!("{problem} {path}")), &mut count_lines]);
    let memory = |times: usize| {
        let parts = [format!("{}\n", times * CASES)];
        peak_memory(problem, parts.iter().chain(std::iter::repeat_n(&cases, times)))
    };
    let (ms, wc_ms, ratio) = (ours * 1e3, wc * 1e3, ours / wc);
    println!(
        "| {name} | {ms:.0} ms | `wc -l`, {wc_ms:.0} ms | {ratio:.1} | {} | {} |",
        memory(1),
        memory(10)
    );
}

fn one_long_board(flag: &str) {
    let board = |cells: usize| format!("1\nC{}EK\n", "EEF".repeat(cells / 3 - 1));
    fs::write("short.in", board(100_000)).unwrap();
    fs::write("long.in", board(1_000_000)).unwrap();
    let time = |file: &str| solve(&format!("cannon {file} {flag}"));
    let [short, long] = in_turns(5, [&mut || time("short.in"), &mut || time("long.in")]);
    let memory = |cells| peak_memory(&format!("cannon {flag}"), [&board(cells)]);
    println!(
        "| One board of 100,000 cells {flag} | {:.1} ms | ten times the cells, {:.1} ms | 1/{:.1} | {} | {} |",
        short * 1e3,
        long * 1e3,
        long / short,
        memory(100_000),
        memory(1_000_000),
    );
}

fn peak_memory<'a>(arguments: &str, input: impl IntoIterator<Item = &'a String>) -> String {
    let mut timed = Command::new("time");
    timed.args(["-f", "%M", CROSSCHECK, "solve"]).args(arguments.split_whitespace());
    let Ok(mut child) =
        timed.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()
    else {
        return "no GNU time".to_owned();
    };
    let mut stdin = BufWriter::new(child.stdin.take().unwrap());
    input.into_iter().for_each(|part| stdin.write_all(part.as_bytes()).unwrap());
    drop(stdin);
    let printed = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    let kibibytes: f64 = printed.trim().parse().unwrap_or_else(|_| panic!("{printed}"));
    format!("{:.1} MiB", kibibytes / 1024.0)
}

/// 200 cells, with the cannon and the king at the ends, either way round.
fn solvable_board(rng: &mut Rng) -> String {
    loop {
        let mut cells = vec![b'C'];
        while cells.len() < 199 {
            let letters: &[u8] = if cells.ends_with(b"F") { b"BE" } else { b"BEF" };
            cells.push(letters[rng.usize(..letters.len())]);
        }
        cells.push(b'K');
        if rng.bool() {
            cells.reverse();
        }
        let board = String::from_utf8(cells).unwrap();
        if automaton::solve(&board.parse().unwrap()) > 0 {
            return board + "\n";
        }
    }
}

/// From 1 to 64 pieces, with their number, squares, kinds and order all uniform.
fn position(rng: &mut Rng) -> String {
    let mut squares: Vec<Square> = (0..64).filter_map(Square::from_index).collect();
    rng.shuffle(&mut squares);
    squares.truncate(rng.usize(1..=64));
    let pieces =
        squares.into_iter().map(|square| Piece { square, kind: Kind::ALL[rng.usize(..6)] });
    CONTEST.write(&[Position::new(pieces).unwrap()]).split_off("1\n".len())
}
