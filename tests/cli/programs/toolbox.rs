//! The programs of a made-up problem: print the sum of the numbers in the input.
//!
//! It plays the role that its file is named after.

use std::io;
use std::time::Duration;
use std::{env, fs, process, thread};

fn numbers(text: &str) -> Vec<i128> {
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

/// Cases of a count, then that many numbers from 1 to 1000 on one line.
fn is_valid(text: &str) -> bool {
    let lines: Vec<Vec<i128>> = text.lines().map(numbers).collect();
    let is_case = |case: &[Vec<i128>]| {
        case[0] == [case[1].len() as i128] && !case[1].is_empty() && case[1].iter().all(|it| (1..=1000).contains(it))
    };
    lines.len() >= 3 && lines.len() % 2 == 1 && lines[0] == [lines.len() as i128 / 2] && lines[1..].chunks(2).all(is_case)
}

/// A header whose number in `column` counts the lines below. Each starts with its own width.
fn has_its_rows(text: &str, column: usize) -> bool {
    let lines: Vec<Vec<i128>> = text.lines().map(numbers).collect();
    let is_whole = |line: &Vec<i128>| line.first() == Some(&(line.len() as i128)) && line.len() > 1;
    let Some((header, rows)) = lines.split_first() else { return false };
    header.len() == column + 2 && header[column] == rows.len() as i128 && !rows.is_empty() && rows.iter().all(is_whole)
}

fn generate(mut seed: u64) {
    let mut draw = |most: u64| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) % most + 1
    };
    println!("3");
    for _ in 0..3 {
        let values: Vec<String> = (0..10 + draw(30)).map(|_| draw(1000).to_string()).collect();
        println!("{}\n{}", values.len(), values.join(" "));
    }
}

fn main() {
    let arguments: Vec<String> = env::args().collect();
    let input = io::read_to_string(io::stdin()).unwrap();
    let sum = numbers(&input).iter().fold(0_i128, |sum, &value| sum.wrapping_add(value));
    let file = |index: usize| numbers(&fs::read_to_string(&arguments[index]).unwrap());
    let is_near = |one: Vec<i128>, other: Vec<i128>| (one[0] - other[0]).abs() <= 1;
    let name = arguments[0].rsplit('/').next().unwrap();
    let (role, argument) = name.split_once('=').unwrap_or((name, "0"));
    let argument: i128 = argument.parse().unwrap();
    match role {
        "sum" => println!("{} yes", sum + argument),
        "sloppy" => println!("{sum}.0000001 YES"),
        "wrong-from" => println!("{} yes", sum + i128::from(numbers(&input).iter().any(|&it| it >= argument))),
        "slow-over" if input.len() as i128 > argument => thread::sleep(Duration::from_secs(600)),
        "slow-over" => println!("{sum} yes"),
        "naps" => {
            thread::sleep(Duration::from_millis(sum as u64));
            println!("{sum} yes");
        }
        "slow-on" if numbers(&input).contains(&argument) => thread::sleep(Duration::from_secs(600)),
        "slow-on" => println!("{sum} yes"),
        "wrong-on" => println!("{} yes", sum + i128::from(numbers(&input).contains(&argument))),
        "wrong-length" => println!("{} yes", sum + i128::from(numbers(&input).len() as i128 == argument)),
        "rows" => process::exit(if has_its_rows(&input, argument as usize) { 0 } else { 3 }),
        "exit" => {
            eprintln!("it broke");
            process::exit(argument as i32);
        }
        "generator" => generate(arguments[1].parse().unwrap()),
        "constant" => println!("1\n1\n1"),
        "validator" => process::exit(if is_valid(&input) { argument as i32 } else { 3 }),
        "testlib" if is_near(file(2), file(3)) && file(1).len() > 1 => {}
        "testlib" => {
            eprintln!("too far off");
            process::exit(1);
        }
        "kattis" if is_near(numbers(&input), file(2)) && file(1).len() > 1 => process::exit(42),
        "kattis" => {
            fs::write(format!("{}judgemessage.txt", arguments[3]), "too far off").unwrap();
            process::exit(43);
        }
        _ => panic!("no such role"),
    }
}
