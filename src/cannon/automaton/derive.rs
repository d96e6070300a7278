//! Derives the tables from the search's answers.
//!
//! Two half-read boards are in the same state if, however they go on, their answers differ by the
//! same number of moves. Only short continuations are tried, so the result is a conjecture until
//! the proof has accepted it.

use std::fmt::Write;
use std::{env, fs};

use super::{CAPTURED, END, Row, column, tables};
use crate::cannon::samples::{PLAIN, every_row};
use crate::cannon::{Board, Cell, search};

/// The most cells in a continuation.
const LOOKAHEAD: usize = 6;

/// The pieces that separate the three parts of a reading.
const SEPARATORS: [Cell; 2] = [Cell::Cannon, Cell::King];

/// How many pieces at the outer ends of a board the automaton gets to know of.
#[derive(Clone, Copy)]
pub struct Window {
    pub behind: usize,
    pub beyond: usize,
}

pub const WINDOW: Window = Window { behind: 3, beyond: 4 };

/// Cells in the order that the automaton meets them: those behind the cannon from the nearest,
/// the cannon, then those ahead of it.
type Reading = Vec<Cell>;

/// The tables of the three parts.
pub fn derive(window: Window) -> [Vec<Row>; 3] {
    let mut parts = [0, 1, 2].map(|part| States::new(window, &SEPARATORS[part..]));
    parts[0].enter(Reading::new());
    [0, 1, 2].map(|part| {
        let mut rows = Vec::new();
        while let Some(state) = parts[part].found.get(rows.len()).cloned() {
            let edge = |(next, least): (u8, Option<u32>)| {
                let moves = least.map_or(0, |least| least - state.paid());
                (next, u8::try_from(moves).unwrap())
            };
            let then = |cell| [&state.example[..], &[cell]].concat();
            let mut row = Row::default();
            for cell in PLAIN {
                row[column(cell as u8)] = edge(parts[part].enter(then(cell)));
            }
            row[END] = edge(match SEPARATORS.get(part) {
                Some(&separator) => parts[part + 1].enter(then(separator)),
                None => {
                    let distance = window.distance(&state.example);
                    (distance.map_or(0, |_| CAPTURED), distance)
                }
            });
            rows.push(row);
        }
        rows
    })
}

#[derive(Clone)]
struct State {
    /// The first reading found to end in this state.
    example: Reading,
    /// The fewest moves that any continuation of the example needs.
    least: Option<u32>,
    /// How many more each continuation needs.
    extra: Vec<Option<u32>>,
}

impl State {
    /// The moves added on the way along the example. Each is added as soon as it is certain.
    fn paid(&self) -> u32 {
        self.least.unwrap_or(0)
    }
}

/// The states found so far in one part.
struct States {
    window: Window,
    continuations: Vec<Reading>,
    found: Vec<State>,
}

impl States {
    fn new(window: Window, separators_to_come: &[Cell]) -> Self {
        let completes =
            |row: &Reading| row.iter().filter(|cell| !PLAIN.contains(cell)).eq(separators_to_come);
        let continuations = every_row(LOOKAHEAD).filter(completes).collect();
        Self { window, continuations, found: Vec::new() }
    }

    /// The state that `reading` ends in, which may be a new one, and the fewest moves it can need.
    fn enter(&mut self, reading: Reading) -> (u8, Option<u32>) {
        let distance = |rest: &Reading| self.window.distance(&[&reading[..], rest].concat());
        let distances: Vec<_> = self.continuations.iter().map(distance).collect();
        // Nothing is paid at the start, so the move that takes the king is left to a later edge.
        let least = distances.iter().flatten().min().map(|fewest| fewest - 1);
        let extra: Vec<_> = distances.iter().map(|&moves| Some(moves? - least?)).collect();
        let state = self.found.iter().position(|state| state.extra == extra).unwrap_or_else(|| {
            self.found.push(State { example: reading, least, extra });
            self.found.len() - 1
        });
        (u8::try_from(state).unwrap(), least)
    }
}

impl Window {
    /// The search's answer for as much of a complete reading as shows through the window.
    fn distance(self, reading: &[Cell]) -> Option<u32> {
        let parts: Vec<_> = reading.split(|cell| SEPARATORS.contains(cell)).collect();
        let (behind, beyond) = (crop(parts[0], self.behind), crop(parts[2], self.beyond));
        let mut cells = [behind, &[Cell::Cannon], parts[1], &[Cell::King], beyond].concat();
        cells[..behind.len()].reverse();
        Some(search::solve(&Board::new(cells).unwrap())).filter(|&moves| moves > 0)
    }
}

/// The first `pieces` pieces of `cells`, with the gap after the last.
fn crop(cells: &[Cell], pieces: usize) -> &[Cell] {
    let mut places = (0..cells.len()).filter(|&index| cells[index] != Cell::Blank);
    &cells[..places.nth(pieces).unwrap_or(cells.len())]
}

const REGENERATE: &str = "REGENERATE_TABLES=1 cargo test --lib cannon::automaton::derive";

fn source_code(tables: &[Vec<Row>; 3]) -> String {
    let mut code = format!(
        "//! Generated by `{REGENERATE}`.\n\
         //!\n\
         //! A row is a state. It holds `(next state, moves)` for the end of the part, B, E and F.\n\
         \n\
         use super::Row;\n"
    );
    for (name, rows) in ["BEHIND", "BETWEEN", "BEYOND"].into_iter().zip(tables) {
        writeln!(code, "\npub const {name}: [Row; {}] = [", rows.len()).unwrap();
        for (state, row) in rows.iter().enumerate() {
            let edges = row.map(|(next, moves)| format!("({next:2}, {moves})")).join(", ");
            writeln!(code, "    [{edges}], // {state}").unwrap();
        }
        code += "];\n";
    }
    code
}

#[test]
fn checked_in_tables_are_the_derived_ones() {
    let derived = derive(WINDOW);
    if env::var_os("REGENERATE_TABLES").is_some() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/cannon/automaton/tables.rs");
        return fs::write(path, source_code(&derived)).unwrap();
    }
    let checked_in = [&tables::BEHIND[..], &tables::BETWEEN, &tables::BEYOND];
    assert_eq!(derived, checked_in, "to bring the tables up to date, run `{REGENERATE}`");
}
