//! Files under `files/` were written by a release. Never write them again with later code.

use std::fmt::Debug;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use arbitrary::{Arbitrary, Unstructured};
use crosscheck::{Choices, Problem, Settings, cannon, chess, property};

use super::draws::{every_draw, stack};
use crate::package::{Package, variable};

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "released/files", name].iter().collect()
}

fn tree(choices: &mut Choices<'_>) -> String {
    choices.node(|choices| match choices.bool() {
        false => choices.pick(&["a", "b", "c"]).to_owned(),
        true => format!("({} {})", tree(choices), tree(choices)),
    })
}

/// Every released kind of draw.
fn everything(choices: &mut Choices<'_>) -> String {
    let integers: (i64, u64, i8) = (choices.int(..), choices.int(..), choices.int(-3..20));
    let floats = [0.0..=1.0, -1e3..=1e6, 1e-30..=1e-20, -7.5..=-2.25, f64::MIN..=f64::MAX];
    let floats = floats.map(|range| choices.float(range));
    let rows = choices.vec(..4, |row| row.vec(1..=3, |cell| cell.int(0..=9_u8)));
    format!("{integers:?} {floats:?} {rows:?} {}", tree(choices))
}

/// The inputs that a solver is given when `folder` is replayed.
fn replayed<I: Debug + Send + 'static, O: Debug + 'static>(
    problem: Problem<I, O>,
    solve: fn(&I) -> O,
    folder: &str,
) -> Vec<String> {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    let problem = problem.solver("log", move |input| {
        log.lock().unwrap().push(format!("{input:?}"));
        solve(input)
    });
    let report = problem.run(&Settings::default().cases(0).save_in(path(folder)));
    assert_eq!(report.warnings, [""; 0]);
    std::mem::take(&mut seen.lock().unwrap())
}

#[test]
fn choices_make_the_input_in_their_comment() {
    let releases: [(fn(&mut Choices<'_>) -> _, _, _); 2] =
        [(everything, "choices", 12), (every_draw, "04c6a30/draws", 6)];
    for (generate, folder, count) in releases {
        let comment = |number: u32| {
            let file = fs::read_to_string(path(&format!("{folder}/{number:03}.choices"))).unwrap();
            file.split_once("\n# ").unwrap().1.trim_end().to_owned()
        };
        let inputs = replayed(Problem::new("all", generate, |_| ()), |_| (), folder);
        assert_eq!(inputs, (1..=count).map(comment).collect::<Vec<_>>());
    }
}

#[test]
fn the_traces_of_a_machine_replay() {
    let mut stacks = Vec::new();
    let report = property(|choices| stacks.push(stack(choices).join(" ")))
        .run(&Settings::default().cases(0).save_in(path("04c6a30/machine")));
    assert_eq!((report.replayed, report.warnings), (3, vec![]));
    assert_eq!(stacks, ["f i", "hh h mm", "tb ac b a"]);
}

/// Each line of the table is an entry in hexadecimal, and what it stood for.
#[test]
fn corpus_entries_keep_their_meaning() {
    let problem = Problem::new("all", every_draw, |_| ()).solver("any", |_| ());
    let target = problem.into_fuzz_target("unused".as_ref(), |_, len, _| len);
    let table = fs::read_to_string(path("04c6a30/entries.txt")).unwrap();
    assert_eq!(table.lines().count(), 12);
    for (digits, input) in table.lines().map(|line| line.split_once(' ').unwrap()) {
        let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
        assert_eq!(target.show(&Vec::from_iter((0..digits.len()).step_by(2).map(byte))), input);
    }
    assert_eq!(
        number("as text")
            .into_fuzz_target("unused".as_ref(), |_, len, _| len)
            .show(&fs::read(path("04c6a30/folders/as-text/001.seed")).unwrap()),
        "9001"
    );
}

fn number(name: &str) -> Problem<u32, bool> {
    let problem =
        Problem::new(name, |it| it.int(0..=9999), |_| false).solver("fast", |&it| it == 9001);
    if name == "as text" { problem.text(u32::to_string, str::parse) } else { problem }
}

#[test]
#[ignore = "runs in a package of its own"]
fn a_named_problem() {
    number(&variable("NAME")).test();
}

#[test]
fn each_name_finds_its_folder() {
    let package = Package::new();
    for folder in fs::read_dir(path("04c6a30/folders")).unwrap().flatten() {
        let copy = package.path("").join(folder.file_name());
        fs::create_dir_all(&copy).unwrap();
        for file in fs::read_dir(folder.path()).unwrap().flatten() {
            fs::copy(file.path(), copy.join(file.file_name())).unwrap();
        }
    }
    let run = |name| {
        package
            .test("released::stored::a_named_problem", &[("NAME", name), ("PROPTEST_CASES", "1")])
    };
    for name in ["every_draw", "largest run", "tests::sorts", "Rank (fast)", "as text"] {
        run(name).fails().says("which still fails");
    }
    run("every draw").passes();
}

#[test]
fn contest_files_replay() {
    let boards = cannon::CONTEST.problem_without_solvers();
    assert_eq!(replayed(boards, cannon::search::solve, "cannon"), ["CEEKB"]);
    let positions = chess::CONTEST.problem_without_solvers();
    assert_eq!(replayed(positions, chess::bitboard::solve, "chess"), ["A1-B C3-P D4-P"]);
}

/// Each line of the table is what one string of bytes stood for.
#[test]
fn a_fuzzers_bytes_keep_their_meaning() {
    let mut state = 1_u32;
    let mut byte = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        state.to_be_bytes()[0]
    };
    let table = (0..40).map(|index| {
        let bytes: Vec<u8> = (0..index * index / 4).map(|_| byte()).collect();
        let bytes = || Unstructured::new(&bytes);
        let board = cannon::Board::arbitrary(&mut bytes()).unwrap();
        let position = chess::Position::arbitrary(&mut bytes()).unwrap();
        let own = crosscheck::arbitrary(&mut bytes(), everything).unwrap();
        format!("{board:?} | {position:?} | {own}\n")
    });
    let table = table.collect::<String>();
    assert_eq!(table, fs::read_to_string(path("bytes.txt")).unwrap());
}
