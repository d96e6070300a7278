//! A right solver for Cannon's Move, which goes wrong as the variable `FLAW` says.

use std::collections::{HashSet, VecDeque};
use std::io::{self, Write};
use std::process::{self, Command, Stdio};
use std::time::Duration;
use std::{env, fs, hint, thread};

fn fewest_moves(board: &str) -> u32 {
    let mut cells = board.as_bytes().to_vec();
    if board.find('K') < board.find('C') {
        cells.reverse();
    }
    cells.dedup_by(|one, other| *one == b'B' && *other == b'B');
    let (mut seen, mut queue) = (HashSet::new(), VecDeque::from([(cells, 0)]));
    while let Some((cells, moves)) = queue.pop_front() {
        let cannon = cells.iter().position(|&cell| cell == b'C').unwrap();
        for path in [(0..cannon).rev().collect::<Vec<_>>(), (cannon + 1..cells.len()).collect()] {
            for to in path.into_iter().skip_while(|&to| cells[to] == b'B').skip(1) {
                if cells[to] == b'K' {
                    return moves + 1;
                }
                let mut next = cells.clone();
                (next[cannon], next[to]) = (b'B', b'C');
                next.dedup_by(|one, other| *one == b'B' && *other == b'B');
                // Only a few pieces behind the cannon and the king can matter.
                let first = next.iter().position(|cell| b"CK".contains(cell)).unwrap();
                let behind = (0..first).rev().filter(|&at| next[at] != b'B').nth(3);
                next.drain(..behind.unwrap_or(0));
                let king = next.iter().position(|&cell| cell == b'K').unwrap();
                let end = (king..next.len()).filter(|&at| next[at] != b'B').nth(6);
                next.truncate(end.unwrap_or(next.len()));
                if cells[to] != b'F' && next.contains(&b'C') && seen.insert(next.clone()) {
                    queue.push_back((next, moves + 1));
                }
                if cells[to] != b'B' {
                    break;
                }
            }
        }
    }
    0
}

fn recurse(depth: u32) -> u32 {
    let frame = hint::black_box([1_u8; 1000]);
    if depth == 0 { 0 } else { recurse(depth - 1) * u32::from(hint::black_box(&frame)[0]) }
}

fn flood(mut stream: impl Write) -> ! {
    loop {
        stream.write_all(&[b'7'; 4096]).unwrap();
    }
}

/// Starts a copy that sleeps, and notes its process id.
fn leave_a_child(escapes: bool) {
    use std::os::unix::process::CommandExt;
    let mut command = Command::new(env::current_exe().unwrap());
    command.env("FLAW", "linger").stdin(Stdio::null());
    if escapes {
        command.process_group(0);
    }
    log(&command.spawn().map(|child| child.id()).unwrap().to_string());
}

fn log(line: &str) {
    if let Some(path) = env::var_os("LOG") {
        let mut file = fs::File::options().create(true).append(true).open(path).unwrap();
        file.write_all(format!("{line}\n").as_bytes()).unwrap();
    }
}

fn main() {
    let flaw = env::var("FLAW").unwrap_or_default();
    match flaw.as_str() {
        "linger" => thread::sleep(Duration::from_secs(600)),
        "deaf" => return,
        "children" => [false, true].into_iter().for_each(leave_a_child),
        "deep" => assert_eq!(recurse(50_000), 0),
        "litter" => fs::File::create_new("litter").map(drop).unwrap(),
        _ => {}
    }
    let input = io::read_to_string(io::stdin()).unwrap();
    let boards: Vec<&str> = input.split_whitespace().skip(1).collect();
    if flaw == "logged" {
        log(&boards.join(" "));
    }
    let mut previous = 0;
    for (board, index) in boards.iter().zip(0..) {
        let mut moves = fewest_moves(board);
        match (flaw.as_str(), moves) {
            ("stale", 0) => moves = previous,
            ("tenth", _) if index == 9 => moves += 1,
            ("buffer", _) if board.len() > 128 => moves += 1,
            ("logged", 5..) => moves += 1,
            ("random", 1) => moves += process::id(),
            ("status", 1) => {
                eprintln!("first line\nlast line");
                process::exit(3);
            }
            ("abort", 1) => process::abort(),
            ("two faults", 1) => process::exit(3),
            ("two faults", 7..) => moves += 1,
            ("spin", 1) => loop {
                hint::spin_loop();
            },
            ("sleep", 1) => thread::sleep(Duration::from_secs(600)),
            ("stuck", 1) => {
                log(&process::id().to_string());
                leave_a_child(true);
                thread::sleep(Duration::from_secs(600));
            }
            ("slow when small", _) if boards.len() == 1 && board.len() > 5 => {
                log(&process::id().to_string());
                thread::sleep(Duration::from_secs(600));
            }
            ("slow when small", _) if board.len() > 20 => moves += 1,
            ("hidden", _) if *board == "CKBBB" => process::exit(3),
            ("hidden", _) if ["CKBEF", "BFEKC"].contains(board) => moves += 1,
            ("first", _) if *board == "BFEKC" || (*board == "CKBEF" && index == 0) => moves += 1,
            ("stdout", 1) => flood(io::stdout()),
            ("stderr", 1) => flood(io::stderr()),
            ("memory", 1) => drop(hint::black_box(vec![1_u8; 200 << 20])),
            ("bytes", 1) => io::stdout().write_all(b"\xff\x1b[2J").unwrap(),
            _ => {}
        }
        println!("{moves} \r");
        previous = moves;
    }
}
