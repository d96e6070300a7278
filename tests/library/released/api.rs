//! The released signatures. A change that breaks a user's program stops this file from compiling.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use arbitrary::{Arbitrary, Unstructured};
use crosscheck::cannon::{self, Board, BoardError, Cell, Move};
use crosscheck::chess::{self, Capture, Kind, Piece, Position, PositionError, Square};
use crosscheck::contest::{Contest, Method, ReadError, SolveError, SyntaxError};
use crosscheck::{
    Alphabet, Choices, Counterexample, Fault, Integer, Machine, Minimality, Problem, Property,
    Report, Settings, Verdict,
};
use proptest::strategy::BoxedStrategy;

fn is_shareable<T: Debug + Send + Sync + Unpin>() {}
fn is_data<T: Debug + Display + Clone + Send + Sync + UnwindSafe + RefUnwindSafe>() {}
fn is_key<T: Debug + Copy + Eq + Hash>() {}
fn is_error<T: Error + Send + Sync>() {}
fn is_input<T: Debug + Clone + Eq + for<'a> Arbitrary<'a>>() {}

fn any<T: Integer>(choices: &mut Choices<'_>) -> T {
    choices.int(..)
}

fn generate(choices: &mut Choices<'_>) -> u8 {
    let _: (i8, i16, i32, i64) = (any(choices), any(choices), any(choices), any(choices));
    let _: (u16, u32, u64) = (any(choices), any(choices), any(choices));
    let _: (isize, usize) = (any(choices), any(choices));
    let _: (f64, String) = (choices.float(0.0..=1.0), choices.pick(&[String::new()]));
    let _: Vec<bool> = choices.vec(..3, Choices::bool);
    if choices.bool() { choices.reject() } else { choices.node(any) }
}

#[test]
fn the_harness() {
    is_shareable::<(Problem<u8, u8>, Settings)>();
    let _ = (is_data::<Report>, is_data::<Counterexample>, is_data::<Fault>, is_data::<Verdict>);
    let _ = (is_key::<Verdict>, is_key::<Minimality>, is_error::<Fault>);
    let _ = [Minimality::Unproved, Minimality::Shortest, Minimality::Smallest];
    let _ = [Verdict::Agreed, Verdict::WrongAnswer, Verdict::BrokenLaw, Verdict::RunTimeError];
    let _ = [Verdict::TimeLimitExceeded, Verdict::MemoryLimitExceeded];
    let _ = [Verdict::OutputLimitExceeded, Verdict::CouldNotCheck];

    let _ = Problem::with_partial_reference(String::new(), generate, |_| Some(0));
    let problem: Problem<u8, u8> = Problem::new("name", generate, |&input| input)
        .solver("solver", |_| 0)
        .law("law", |input, solve: &dyn Fn(&u8) -> u8| solve(input) == 0)
        .label("label", |_: &u8, _: &u8| true)
        .equal(|expected, actual| expected == actual)
        .text(u8::to_string, str::parse::<u8>);
    let _: fn(&Problem<u8, u8>) = Problem::test;
    let _: fn(&Problem<u8, u8>, &[u8]) = Problem::fuzz;
    let _: [BoxedStrategy<u8>; 2] = [problem.strategy(), crosscheck::strategy(generate)];
    let _: arbitrary::Result<u8> = crosscheck::arbitrary(&mut Unstructured::new(&[]), generate);
    problem.check(&0).assert_agreed();

    let (hour, settings) = (Duration::from_secs(3600), Settings::default().seed(1).cases(99));
    let _ = settings.clone().time(hour).exhaustive(1).shard(1, 2).save_in("folder");
    let report = problem.run(&settings.jobs(1).random().shrink_time(hour));
    assert_eq!(report.verdict(), Verdict::WrongAnswer);
    let _: (String, Vec<String>, Duration) = (report.problem, report.warnings, report.elapsed);
    let _: [u64; 4] = [report.seed, report.cases, report.skipped, report.replayed];
    let _: BTreeMap<String, u64> = report.labels;
    let _: (bool, Option<usize>) = (report.exhaustive, report.exhaustive_up_to);
    let _: Option<(String, Option<String>)> = report.fault.map(|it| (it.message, it.input));
    let found: Counterexample = report.counterexample.unwrap();
    let _: (Verdict, Minimality, String) = (found.verdict, found.minimality, found.solver);
    let _: [Option<String>; 3] = [found.expected, found.actual, found.detail];
    let _: [u64; 2] = [found.candidates, found.enumerated];
    let _: (Option<bool>, Option<PathBuf>) = (found.deterministic, found.saved);
    assert_eq!(found.input, "1");
}

#[test]
fn properties_and_machines() {
    fn letter(choices: &mut Choices<'_>, alphabet: impl Alphabet) -> char {
        choices.char(alphabet)
    }
    let (shared, mut calls) = (Rc::new(String::from("borrowed")), 0);
    let property: Property<'_> = crosscheck::property(|choices| {
        calls += 1;
        choices.note(format_args!("{shared}"));
        let _: [char; 4] = [
            letter(choices, ..),
            letter(choices, ..='z'),
            letter(choices, 'a'..'m'),
            letter(choices, "AC"),
        ];
        let _: u8 = choices.shown(|it| it.pick(&[1, 2]));
        let _: &str = choices.compare(|| &shared[..1], || "b");
        let _: u8 = choices.compare_by(|| 1.0, || 1, |&one: &f64, &other| one == f64::from(other));
        let _: Vec<u8> = Machine::new(Vec::new())
            .operation("push", |list: &mut Vec<u8>, choices: &mut Choices<'_>| {
                list.push(choices.int(..))
            })
            .operation_if("pop", |list: &Vec<u8>| !list.is_empty(), |list, _| _ = list.pop())
            .invariant("short", |list| list.len() < 2)
            .run(choices, 0..=9);
    })
    .named("name");
    let _: (fn(&_), fn(&_, &Settings)) = (Property::test, Property::test_with);
    let _ = || property.test_corpus("folder");
    let _ = Settings::default().case_time(Duration::MAX).isolated();
    let report: Report = property.run(&Settings::default());
    assert_eq!(report.verdict(), Verdict::BrokenLaw);

    let problem = Problem::new("name", generate, |_| 0).solver("solver", |&input| input);
    let _ = || (problem.test_with(&Settings::default()), problem.test_corpus("folder"));
    let found = problem.run(&Settings::default()).counterexample.unwrap();
    assert_eq!(problem.input_of(&found), Some(1));
    let _: String = problem.table(&problem.samples(3));
}

#[test]
fn the_two_problems() {
    let _ = (is_input::<Board>, is_input::<Position>, is_key::<Cell>, is_key::<Kind>);
    let _ = (is_error::<BoardError>, is_error::<PositionError>, is_error::<SolveError>);
    let _ = (is_error::<ReadError>, is_error::<SyntaxError>);
    let _: [fn(&Board) -> u32; 2] = [cannon::search::solve, cannon::automaton::solve];
    let _: fn(&Board, usize) -> Option<u32> = cannon::reference::solve;
    let _: fn(&Board) -> Vec<Move> = cannon::search::shortest_moves;
    let _: [fn(&Position) -> u32; 3] =
        [chess::reference::solve, chess::bitboard::solve, chess::vector::solve];
    let _: fn(&Position) -> Vec<Capture> = chess::bitboard::captures;

    let board = Board::new(vec![Cell::Cannon, Cell::Enemy, Cell::King]).unwrap();
    let _: (&[Cell], [usize; 3]) =
        (board.cells(), [board.cannon(), board.king(), Board::MAX_CELLS]);
    let square: Square = Square::new(0, 0).or(Square::from_index(0)).unwrap();
    let _: (u8, i32, i32) = (square.index(), square.row(), square.column());
    let _: &[Piece] = Position::new([Piece { square, kind: Kind::ALL[0] }]).unwrap().pieces();

    let _: &Contest<Position, u32> = &chess::CONTEST;
    let game: &'static Contest<Board, u32> = &cannon::CONTEST;
    let _: [Problem<Board, u32>; 2] = [game.problem(), game.problem_without_solvers()];
    let (file, mut output) = (game.write(std::slice::from_ref(&board)), Vec::new());
    let method = Method::default().reference(true).explain(false);
    game.solve(file.as_bytes(), &mut output, method).unwrap();
    assert_eq!((game.name(), game.read(file.as_bytes()).unwrap()), ("cannon", vec![board]));
    assert_eq!(output, b"1\n");
}
