//! Programs find the user's files, and change none of them.

use crate::any_problem::stress;
use crate::scratch::{Scratch, assert_mentions};

#[test]
fn named_files_stay_apart_from_the_users() {
    let scratch = Scratch::new()
        .with("add.in", "1 2\n")
        .with("add.out", "mine")
        .with_script("right", "cat <add.in >add.out")
        .with_script("wrong", "tr 1 2 <add.in >add.out");
    let line = "--reference right --gen ./constant --cases 2 --shrink-time 1ms";
    assert_mentions(&stress(&scratch, &format!("wrong {line}"), 2)["error"], "--input-file");

    let line = format!("{line} --input-file add.in --output-file add.out");
    stress(&scratch, &format!("right {line}"), 0);
    stress(&scratch, "sh~right --gen ./constant --cases 1 --input-file add.in", 0);
    stress(&scratch, &format!("cat {line}"), 0);
    assert_eq!(stress(&scratch, &format!("wrong {line}"), 1)["actual"], "2\n2\n2\n");
    assert_eq!([scratch.read("add.in"), scratch.read("add.out")], ["1 2\n", "mine"]);
}

#[test]
fn helpers_read_the_current_folder_and_write_only_to_copies() {
    let scratch = Scratch::new()
        .with("data/words", "one\n")
        .with("table.txt", "one\n")
        .with("last", "mine")
        .with_script("gen", "cat data/words; name=la; echo $1 | tee ${name}st data/words new")
        .with_script("ref", "read word; cat table.txt -");
    stress(&scratch, "cat --reference ref --gen gen --cases 4", 0);
    assert_eq!([scratch.read("last"), scratch.read("data/words")], ["mine", "one\n"]);
    assert!(!scratch.path("new").exists());
}

#[test]
fn a_file_that_a_program_prefers_to_stdin_is_kept_from_it() {
    let local = "[ -e input.txt ] && exec <input.txt >output.txt; cat";
    let scratch = Scratch::new()
        .with("input.txt", "stale")
        .with("output.txt", "mine")
        .with_script("local", local);
    stress(&scratch, "cat --reference local --gen ./generator --cases 3", 0);
    stress(&scratch, "sh~local --reference cat --gen ./generator --cases 3", 0);
    assert_eq!(scratch.read("output.txt"), "mine");
    let report =
        stress(&scratch.with_script("ref", "cat input.txt"), "cat --reference ref --gen echo", 2);
    assert_mentions(&report["error"], "ref reads a file of this folder");
}
