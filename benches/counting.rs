//! Counting alone, in memory: each back end beside a loop over the pieces that asks cozy-chess
//! what each attacks. All start from the list of pieces, but for one row that is spared that work.

#[expect(dead_code, reason = "this benchmark starts no process")]
mod support;

use std::hint::black_box;
use std::time::Instant;

use cozy_chess::{
    BitBoard, Color, get_bishop_moves, get_king_moves, get_knight_moves, get_pawn_attacks,
    get_rook_moves,
};
use crosscheck::chess::{self, Kind, Piece, Position, Square};
use support::in_turns;

/// Too many for the branch predictor to learn, and few enough to stay in the cache.
const POSITIONS: usize = 10_000;
const ROUNDS: usize = 201;

fn main() {
    let mut rng = fastrand::Rng::with_seed(0);
    let positions: Vec<Position> = (0..POSITIONS).map(|_| random_position(&mut rng)).collect();
    let boards: Vec<CozyBoard> = positions.iter().map(CozyBoard::new).collect();
    let total = positions.iter().map(chess::reference::solve).sum();
    let times = in_turns(
        ROUNDS,
        [
            &mut || nanoseconds(&boards, total, CozyBoard::count),
            &mut || nanoseconds(&positions, total, |it| CozyBoard::new(it).count()),
            &mut || nanoseconds(&positions, total, chess::bitboard::solve),
            &mut || nanoseconds(&positions, total, chess::vector::solve),
        ],
    );
    let names = ["cozy-chess, from bitboards", "cozy-chess", "`bitboard`", "`vector`"];
    println!("| Counting | A position | Times as fast |\n| --- | --: | --: |");
    for (name, time) in names.into_iter().zip(times) {
        println!("| {name} | {time:.0} ns | {:.1} |", times[0] / time);
    }
}

/// The time for one board. The counts must add up to `total`.
fn nanoseconds<B>(boards: &[B], total: u32, count: impl Fn(&B) -> u32) -> f64 {
    let started = Instant::now();
    assert_eq!(boards.iter().map(|board| count(black_box(board))).sum::<u32>(), total);
    started.elapsed().as_nanos() as f64 / boards.len() as f64
}

/// From 1 to 64 pieces, with their number, squares and kinds all uniform.
fn random_position(rng: &mut fastrand::Rng) -> Position {
    let mut squares: Vec<Square> = (0..64).filter_map(Square::from_index).collect();
    rng.shuffle(&mut squares);
    squares.truncate(rng.usize(1..=64));
    let piece = |square| Piece { square, kind: Kind::ALL[rng.usize(..Kind::ALL.len())] };
    Position::new(squares.into_iter().map(piece)).expect("the squares are distinct")
}

/// The pieces sorted by kind, as an engine keeps them, which spares a branch for each piece.
struct CozyBoard {
    occupied: BitBoard,
    by_kind: [BitBoard; 6],
}

impl CozyBoard {
    fn new(position: &Position) -> Self {
        let mut board = Self { occupied: BitBoard::EMPTY, by_kind: [BitBoard::EMPTY; 6] };
        for piece in position.pieces() {
            let square = cozy_chess::Square::index(piece.square.index().into()).bitboard();
            board.occupied |= square;
            board.by_kind[piece.kind as usize] |= square;
        }
        board
    }

    fn count(&self) -> u32 {
        let [pawns, knights, bishops, rooks, queens, kings] = self.by_kind;
        self.captures(pawns, |square| get_pawn_attacks(square, Color::White))
            + self.captures(knights, get_knight_moves)
            + self.captures(bishops | queens, |square| get_bishop_moves(square, self.occupied))
            + self.captures(rooks | queens, |square| get_rook_moves(square, self.occupied))
            + self.captures(kings, get_king_moves)
    }

    fn captures(&self, pieces: BitBoard, attacks: impl Fn(cozy_chess::Square) -> BitBoard) -> u32 {
        pieces.iter().map(|square| (attacks(square) & self.occupied).len()).sum()
    }
}
