//! Ways in which a wrong program could be passed, or a right one blamed.

use crate::any_problem::stress;
use crate::scratch::{Scratch, assert_mentions, needs};

pub fn one_test(input: &str, answer: &str) -> Scratch {
    Scratch::new().with("t/1.in", input).with("t/1.ans", answer)
}

#[test]
fn a_program_that_does_not_read_its_input_is_called_so() {
    let scratch = one_test("1\n", "1\n");
    assert_mentions(&scratch.json("stress echo~1 --tests t", 0)["warnings"], "did not read");
    assert_mentions(&scratch.json("stress echo~2 --tests t", 1)["detail"], "did not read");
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
fn a_likely_cause_is_named() {
    for (actual, answer, flag) in [
        ("2 1", "1 2", "--checker"),
        ("Yes", "YES", "--ignore-case"),
        ("0.50001", "0.5", "--tolerance"),
    ] {
        assert_mentions(&one_test(actual, answer).json("stress cat --tests t", 1)["detail"], flag);
    }
    assert!(one_test("1 3", "1 2").json("stress cat --tests t", 1)["detail"].is_null());
    needs!("gcc");
    let source = "#include <stdio.h>\nint main() { printf(\"%I64d\", 1LL << 40); }";
    let scratch = one_test("", "1099511627776").with("sol.c", source);
    assert_mentions(&scratch.json("stress sol.c --tests t", 1)["notes"], "%lld");
}

#[test]
fn a_reference_that_contradicts_itself_blames_nobody() {
    let scratch = Scratch::new().with_script("pid", "read input; echo $$");
    let report = stress(&scratch, "./sum --reference pid --gen ./generator", 2);
    assert_mentions(&report["error"], "different answers to one input");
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
