//! Counting alone, in memory: each back end beside a loop over the pieces that asks cozy-chess
//! what each attacks. Ours start from the list of pieces. `cozy_chess_per_piece` is spared that
//! work, and starts from bitboards.
//!
//! Run with `cargo bench --bench counting`.

use cozy_chess::{
    BitBoard, Color, get_bishop_moves, get_king_moves, get_knight_moves, get_pawn_attacks,
    get_rook_moves,
};
use crosscheck::chess::{self, Kind, Piece, Position, Square};
use divan::{Bencher, black_box, counter::ItemsCount};

/// Too many for the branch predictor to learn, and few enough to stay in the cache.
const POSITIONS: usize = 10_000;

fn main() {
    divan::main();
}

#[divan::bench]
fn bitboard(bencher: Bencher) {
    measure(bencher, Position::clone, chess::bitboard::solve);
}

#[divan::bench]
fn vector(bencher: Bencher) {
    measure(bencher, Position::clone, chess::vector::solve);
}

#[divan::bench]
fn cozy_chess_per_piece(bencher: Bencher) {
    measure(bencher, CozyBoard::new, CozyBoard::count);
}

#[divan::bench]
fn cozy_chess_from_the_list(bencher: Bencher) {
    measure(bencher, Position::clone, |position| CozyBoard::new(position).count());
}

fn measure<B>(bencher: Bencher, prepare: fn(&Position) -> B, count: impl Fn(&B) -> u32) {
    let mut rng = fastrand::Rng::with_seed(0);
    let positions: Vec<Position> = (0..POSITIONS).map(|_| random_position(&mut rng)).collect();
    let boards: Vec<B> = positions.iter().map(prepare).collect();
    for (position, board) in positions.iter().zip(&boards) {
        assert_eq!(count(board), chess::reference::solve(position), "{position}");
    }
    bencher
        .counter(ItemsCount::new(POSITIONS))
        .bench_local(|| boards.iter().map(|board| count(black_box(board))).sum::<u32>());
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
