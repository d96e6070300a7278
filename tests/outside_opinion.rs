//! Chess against cozy-chess, whose attack tables were written with no knowledge of this crate. It
//! would catch a misreading of the rules that the reference and the solvers share.

use cozy_chess::{BitBoard, Color, File, Rank};
use crosscheck::chess::{Capture, Kind, Piece, Position, Square, bitboard, reference, vector};
use fastrand::Rng;

/// The contest's letter is a rank and its digit a file, so that its pawns are White's.
fn cozy_square(square: Square) -> cozy_chess::Square {
    let (file, rank) = (square.column() as usize, square.row() as usize);
    cozy_chess::Square::new(File::index(file), Rank::index(rank))
}

fn attacks(piece: Piece, occupied: BitBoard) -> BitBoard {
    let square = cozy_square(piece.square);
    let diagonal = cozy_chess::get_bishop_moves(square, occupied);
    let straight = cozy_chess::get_rook_moves(square, occupied);
    match piece.kind {
        Kind::Pawn => cozy_chess::get_pawn_attacks(square, Color::White),
        Kind::Knight => cozy_chess::get_knight_moves(square),
        Kind::Bishop => diagonal,
        Kind::Rook => straight,
        Kind::Queen => diagonal | straight,
        Kind::King => cozy_chess::get_king_moves(square),
    }
}

fn cozy_captures(position: &Position) -> Vec<Capture> {
    let squares = || position.pieces().iter().map(|piece| piece.square);
    let occupied = squares().map(cozy_square).collect();
    let mut captures = Vec::new();
    for &piece in position.pieces() {
        let attacks = attacks(piece, occupied);
        let victims = squares().filter(|&victim| attacks.has(cozy_square(victim)));
        captures.extend(victims.map(|victim| Capture { attacker: piece.square, victim }));
    }
    captures.sort();
    captures
}

/// Checks `rounds` random positions of each size, with pieces drawn from `kinds`.
fn assert_agreement(kinds: &[Kind], rounds: usize, seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let mut squares: Vec<Square> = (0..64).filter_map(Square::from_index).collect();
    for size in (0..rounds).flat_map(|_| 0..=64) {
        rng.shuffle(&mut squares);
        let piece = |&square| Piece { square, kind: kinds[rng.usize(..kinds.len())] };
        let position = Position::new(squares[..size].iter().map(piece)).unwrap();

        let captures = cozy_captures(&position);
        assert_eq!(bitboard::captures(&position), captures, "{position}");
        let counts = [reference::solve, bitboard::solve, vector::solve].map(|f| f(&position));
        assert_eq!(counts, [captures.len() as u32; 3], "{position}");
    }
}

#[test]
fn mixed_positions() {
    assert_agreement(&Kind::ALL, 100, 0);
}

#[test]
fn positions_of_a_single_kind() {
    for (kind, seed) in Kind::ALL.into_iter().zip(1..) {
        assert_agreement(&[kind], 10, seed);
    }
}
