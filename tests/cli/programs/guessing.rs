//! Both sides of a game: find a number from 1 to 100, with ten guesses.
//!
//! It plays the role that its file is named after.

use std::io::{self, BufRead};
use std::time::Duration;
use std::{env, fs, process, thread};

fn hear() -> Option<String> {
    io::stdin().lock().lines().next().map(Result::unwrap)
}

/// Returns why it rejects the solution.
fn interact(secret: u32, flaw: &str) -> Result<(), &'static str> {
    for left in (0..10).rev() {
        let guess: u32 = hear().ok_or("no guess")?.parse().map_err(|_| "not a number")?;
        let reply = ["higher", "right", "lower"][(guess.cmp(&secret) as i32 + 1) as usize];
        match flaw {
            "crashes" => process::abort(),
            "fails" => process::exit(3),
            "slow" => thread::sleep(Duration::from_millis(30)),
            "buffers" => drop(hear()),
            _ => {}
        }
        // A reply would let one more guess race with the verdict.
        if guess != secret && left == 0 {
            break;
        }
        println!("{reply}");
        if guess == secret {
            return Ok(());
        }
    }
    Err("too many guesses")
}

fn guess(flaw: &str) {
    let (mut low, mut high) = (1, 100);
    loop {
        let middle = (low + high) / 2;
        match flaw {
            "buffers" => {}
            "aborts" => process::abort(),
            "rambles" => println!("what"),
            "loses" => return eprintln!("Exception in thread"),
            "grumbles" => {
                eprintln!("Exception in thread");
                println!("what");
            }
            "spins" => loop {
                std::hint::spin_loop();
            },
            _ => println!("{middle}"),
        }
        assert_ne!(flaw, "rambles");
        match hear().unwrap().as_str() {
            "higher" => low = middle + u32::from(flaw != "stuck"),
            "lower" => high = middle - 1,
            _ => process::exit(i32::from(flaw == "late")),
        }
    }
}

fn main() {
    let arguments: Vec<String> = env::args().collect();
    let name = arguments[0].rsplit('/').next().unwrap();
    let (role, flaw) = name.split_once('-').unwrap_or((name, ""));
    if role == "guesser" {
        return guess(flaw);
    }
    let secret = fs::read_to_string(&arguments[1]).unwrap().trim().parse().unwrap();
    match (role, interact(secret, flaw)) {
        ("testlib", Ok(())) if flaw == "notes" => fs::write(&arguments[2], "found").unwrap(),
        ("testlib", Ok(())) => {}
        ("testlib", Err(why)) => {
            eprintln!("{why}");
            process::exit(1);
        }
        (_, Ok(())) => process::exit(42),
        (_, Err(why)) => {
            fs::write(format!("{}judgemessage.txt", arguments[3]), why).unwrap();
            process::exit(43);
        }
    }
}
