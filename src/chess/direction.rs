//! The eight directions, as operations on a set of squares held one bit each in a `u64`.

/// A move by so many rows and columns.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// What the move adds to a square's index, modulo 64.
    pub offset: u32,
    /// The squares from which the move stays on the board.
    pub origins: u64,
}

impl Step {
    const fn new(rows: i32, columns: i32) -> Self {
        let mut origins = 0;
        let mut index = 0;
        while index < 64 {
            if matches!((index / 8 + rows, index % 8 + columns), (0..8, 0..8)) {
                origins += 1 << index;
            }
            index += 1;
        }
        Self { offset: (rows * 8 + columns).rem_euclid(64) as u32, origins }
    }

    /// The squares from which this move lands on one of `targets`.
    #[inline(always)]
    pub fn onto(self, targets: u64) -> u64 {
        targets.rotate_right(self.offset) & self.origins
    }
}

/// What decides which pieces may go in a direction. Forward is towards the higher letter.
#[derive(Clone, Copy)]
pub(super) enum Course {
    Straight,
    DiagonalForward,
    DiagonalBack,
}

/// A point of the compass, and the moves that belong to it.
#[derive(Clone, Copy)]
pub(super) struct Direction {
    pub course: Course,
    /// One, two and four squares this way.
    pub strides: [Step; 3],
    /// The knight's move between this direction and the next.
    pub leap: Step,
}

/// Between them these hold every move of every piece exactly once.
pub(super) const DIRECTIONS: [Direction; 8] = [
    Direction::new(Course::Straight, (1, 0), Step::new(2, 1)),
    Direction::new(Course::DiagonalForward, (1, 1), Step::new(1, 2)),
    Direction::new(Course::Straight, (0, 1), Step::new(-1, 2)),
    Direction::new(Course::DiagonalBack, (-1, 1), Step::new(-2, 1)),
    Direction::new(Course::Straight, (-1, 0), Step::new(-2, -1)),
    Direction::new(Course::DiagonalBack, (-1, -1), Step::new(-1, -2)),
    Direction::new(Course::Straight, (0, -1), Step::new(1, -2)),
    Direction::new(Course::DiagonalForward, (1, -1), Step::new(2, -1)),
];

impl Direction {
    const fn new(course: Course, (rows, columns): (i32, i32), leap: Step) -> Self {
        let strides = [
            Step::new(rows, columns),
            Step::new(2 * rows, 2 * columns),
            Step::new(4 * rows, 4 * columns),
        ];
        Self { course, strides, leap }
    }
}
