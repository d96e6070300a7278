//! What must hold of a parser on any bytes. `cargo test` replays the corpus through this too.

use std::fmt::{Debug, Display};
use std::io::{self, Read};

use crosscheck::contest::{Contest, Method};

/// Nothing panics, the splitting of reads makes no difference, what parses survives a round
/// trip, and the fast path agrees with the careful one followed by `solve`.
pub fn assert_reads_consistently<I: Debug + PartialEq, O: Display>(
    contest: &Contest<I, O>,
    solve: fn(&I) -> O,
    bytes: &[u8],
) {
    let file = bytes.escape_ascii();
    let read = |input: &mut dyn Read| contest.read(input).map_err(|error| error.to_string());
    let answer = |input: &mut dyn Read| {
        let mut output = Vec::new();
        let ending = contest.solve(input, &mut output, Method::default());
        (String::from_utf8(output).unwrap(), ending.err().map(|error| error.to_string()))
    };

    let (cases, answered) = (read(&mut { bytes }), answer(&mut { bytes }));
    for piece in [1, 2 + bytes.len() % 61] {
        assert_eq!(read(&mut InPieces(bytes, piece)), cases, "in pieces of {piece}: {file}");
        assert_eq!(answer(&mut InPieces(bytes, piece)), answered, "in pieces of {piece}: {file}");
    }
    let (output, error) = answered;
    assert_eq!(error.as_ref(), cases.as_ref().err(), "{file}");
    if let Ok(cases) = cases {
        let printed = output.lines().map(|line| line.rsplit(' ').next().unwrap());
        let solved: Vec<String> = cases.iter().map(|case| solve(case).to_string()).collect();
        assert_eq!(printed.collect::<Vec<_>>(), solved, "{file}");
        assert_eq!(read(&mut contest.write(&cases).as_bytes()), Ok(cases), "{file}");
    }
}

struct InPieces<'a>(&'a [u8], usize);

impl Read for InPieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let room = buffer.len().min(self.1);
        self.0.read(&mut buffer[..room])
    }
}
