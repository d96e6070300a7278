//! Ways in which a wrong program could be passed, or a right one blamed.

use std::fs;

use crate::any_problem::stress;
use crate::scratch::{Scratch, assert_mentions, needs};

fn one_test(input: &str, answer: &str) -> Scratch {
    Scratch::new().with("t/1.in", input).with("t/1.ans", answer)
}

#[test]
fn empty_outputs_are_no_agreement() {
    let report = stress(&Scratch::new(), "true --reference true --gen ./generator --cases 3", 2);
    assert_mentions(&report["error"], "every output was empty");
}

#[test]
fn a_program_that_does_not_read_its_input_is_called_so() {
    let scratch = one_test("1\n", "1\n");
    assert_mentions(&scratch.json("stress echo~1 --tests t", 0)["warnings"], "did not read");
    assert_mentions(&scratch.json("stress echo~2 --tests t", 1)["detail"], "did not read");
}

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
fn the_standard_streams_are_files() {
    let script = "[ -f /dev/stdin ] && [ -f /dev/stdout ] && cat";
    one_test("1", "1").with_script("sol", script).json("stress sol --tests t", 0);
}

#[test]
fn without_a_reference_only_crashes_and_the_checker_count() {
    let scratch = Scratch::new().with_script("check", "grep -q '^3 ' \"$2\"");
    let run =
        |line, status| stress(&scratch, &format!("{line} --gen ./constant --cases 2"), status);
    assert_mentions(&run("./sum=1", 0)["warnings"], "only crashes and limits");
    assert_eq!(run("./exit=3", 1)["verdict"], "run_time_error");
    assert_mentions(&run("./sum --checker check", 0)["warnings"], "only the checker");
    assert_eq!(run("./sum=1 --checker check", 1)["verdict"], "wrong_answer");
    assert_mentions(&run("./sum --checker ./testlib", 2)["error"], "there is no --reference");
}

#[test]
fn an_input_saved_for_another_problem_is_not_blamed_on_this_one() {
    let scratch = Scratch::new();
    let run = |line, status| stress(&scratch, &format!("{line} --save s --cases 3"), status);
    scratch.write("other.sh", "echo 950");
    scratch.write("none.sh", "echo none");
    run("./sum --reference sh~none.sh --gen sh~other.sh --shrink-time 1ms", 1);
    let report = run("./wrong-from=900 --reference ./sum --gen ./constant", 0);
    assert_mentions(&report["warnings"], "001.in seems to belong to another problem");

    // A folder from before origins were recorded is judged by its answers.
    fs::remove_file(scratch.path("s/001.origin")).unwrap();
    run("./wrong-from=900 --reference ./sum --gen ./constant", 0);
    scratch.write("s/001.ans", "950 yes\n");
    assert_eq!(run("./wrong-from=900 --reference ./sum --gen ./constant", 1)["input"], "950\n");
}

#[test]
fn tolerance_is_testlibs_and_exact_on_long_integers() {
    let run = |actual: &str, answer: &str, tolerance, status| {
        one_test(actual, answer)
            .json(&format!("stress cat --tests t --tolerance {tolerance}"), status)
    };
    run("0.300001", "0.300000", "1e-6", 0);
    run("0.300002", "0.300000", "1e-6", 1);
    run("1000000000000000001", "1000000000000000000", "0", 1);
    let [long, short] = ["0.500000000000000 ", "0.5 "].map(|it| it.repeat(200_000));
    run(&long, &short, "1e-6", 0);
}

#[test]
fn the_jurys_programs_take_arguments_and_their_mistakes_are_explained() {
    let scratch = one_test("1\n", "1\n")
        .with_script("check", "[ \"$4\" = --lax ]")
        .with_script("valid", "[ \"$1\" = -n ]")
        .with_script("fails", "echo no such case >\"$3/judgemessage.txt\"; exit 1");
    let run = |flags, status| stress(&scratch, &format!("cat --tests t {flags}"), status);
    run("--checker check --checker-arg --lax", 0);
    run("--checker check", 1);
    assert_mentions(&run("--checker ./exit=7", 2)["error"], "gives points");
    assert_mentions(&run("--checker fails --protocol kattis", 2)["error"], "no such case");
    run("--gen ./constant --cases 1 --validator valid --validator-arg -n", 0);
    assert_mentions(
        &run("--gen ./constant --validator ./exit=42", 2)["error"],
        "--protocol kattis",
    );
}

#[test]
fn steering_never_blames_a_generator_for_what_chance_would_not_give() {
    needs!("python3");
    let script = "import math, random\nprint(int(-math.log(random.random())))";
    assert_eq!(crate::generators::run(script, 90, "--cases 100", 0)["cases"], 100);
}

#[test]
fn steering_never_blames_a_solution_for_what_chance_would_not_give() {
    needs!("python3");
    let script = "import math, random
print(90 * (math.ceil(random.random() * 9) == 0), 90 * (int(random.uniform(1, 5)) == 5))";
    crate::generators::run(script, 90, "--cases 100", 0);
}

#[test]
fn the_reproduce_line_works_as_printed() {
    // The folder cannot be made, so the input has to be found again.
    let scratch = Scratch::new().with("taken", "").with_script("my gen's", "echo $1");
    let line = "./wrong-from=90 --reference ./sum --gen my~gen's --save taken --time 1h";
    let first = stress(&scratch, &format!("{line} --shrink-time 1ms"), 1);
    let again = scratch.finish(&mut scratch.shell(first["reproduce"].as_str().unwrap())).json(1);
    assert_eq!(again["cases"], first["cases"]);
}
