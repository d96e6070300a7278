//! Saved failures, while the code around them changes.

use std::collections::HashSet;
use std::fs;

use crosscheck::{Choices, Problem, Settings};

use crate::package::{Package, variable};

const TEST: &str = "saved::a_problem";

#[test]
#[ignore = "runs in a package of its own"]
fn a_problem() {
    let (step, limit) = (variable("STEP").parse().unwrap_or(1), variable("LIMIT").parse().unwrap());
    Problem::new(variable("NAME"), move |it| step * it.int(0..99_u32), |_| true)
        .solver("fast", move |&number| number < limit)
        .test();
}

#[test]
fn a_file_that_an_edit_has_disarmed_is_seen() {
    let package = Package::new();
    package.test(TEST, &[("NAME", "sum"), ("LIMIT", "50")]).fails();
    package.test(TEST, &[("NAME", "sum"), ("LIMIT", "999")]).passes().never_says("warning");
    let edited = [("NAME", "sum"), ("LIMIT", "999"), ("STEP", "2"), ("NEXTEST", "1")];
    package
        .test(TEST, &edited[..3])
        .passes()
        .says("001.choices")
        .says("now make another input: 100");
    package.test(TEST, &edited).fails().says("now make another input: 100");
}

#[test]
fn a_file_saved_by_an_editor_or_with_a_set_in_another_order_is_not_disarmed() {
    let folder = tempfile::tempdir().unwrap();
    let settings = Settings::default().save_in(folder.path());
    let set = |it: &mut Choices<'_>| (0..it.int(0..99)).collect::<HashSet<u8>>();
    let problem =
        |most| Problem::new("set", set, |_| true).solver("fast", move |set| set.len() < most);
    let path = problem(20).run(&settings).counterexample.unwrap().saved.unwrap();
    let saved = fs::read_to_string(&path).unwrap();
    let without_comment = saved.split('#').next().unwrap().to_owned();
    for text in [format!("\u{feff}{}\r\n", saved.replace('\n', " \r\n")), saved, without_comment] {
        fs::write(&path, text).unwrap();
        let report = problem(99).run(&settings);
        assert_eq!((report.replayed, report.warnings), (1, vec![]));
    }
}

#[test]
fn two_names_never_replay_each_others_failures() {
    let (package, names) = (Package::new(), ["a_b", "a b", "a-b", "a::b", "a/b"]);
    for name in names {
        package.test(TEST, &[("NAME", name), ("LIMIT", "50")]).fails().never_says("still fails");
    }
    for name in names {
        package.test(TEST, &[("NAME", name), ("LIMIT", "50")]).fails().says("still fails");
    }
    assert_eq!(fs::read_dir(package.path("")).unwrap().count(), names.len());
}

#[test]
fn a_folder_from_the_first_release_is_still_replayed() {
    let package = Package::new();
    fs::create_dir_all(package.path("Largest_run")).unwrap();
    fs::write(package.path("Largest_run/001.choices"), "crosscheck choices 1\n77\n# 77\n").unwrap();
    let ran = package.test(TEST, &[("NAME", "Largest run"), ("LIMIT", "50")]);
    ran.fails().says("Largest_run/001.choices, which still fails");
}

#[cfg(unix)]
#[test]
fn a_save_that_fails_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    // The input can be written, and its answer cannot.
    std::os::unix::fs::symlink("no/such/folder", folder.path().join("001.ans")).unwrap();
    let problem = Problem::new("text", |it| it.int(0..9_u8), |_| 0).text(u8::to_string, str::parse);
    let report = problem.solver("fast", |&it| it).run(&Settings::default().save_in(folder.path()));
    assert!(report.warnings[0].starts_with("cannot save"), "{report}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_file_whose_input_prints_otherwise_still_fails() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("001.choices"), "crosscheck choices 1\n7919\n# Old(7919)\n")
        .unwrap();
    let problem = Problem::new("new", |it| Some(it.int::<u64>(..)), |_| true)
        .solver("fast", |&it| it != Some(7919));
    let report = problem.run(&Settings::default().save_in(folder.path()));
    assert_eq!(report.counterexample.unwrap().input, "Some(7919)");
}

#[test]
fn a_property_may_draw_more_or_reject_once_it_is_fixed() {
    for rejects in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let run = |limit| {
            let put = |(): &mut (), choices: &mut Choices<'_>| {
                let key = choices.int(0..9);
                assert!(key < limit);
                if choices.bool() != rejects && key == 3 {
                    choices.reject();
                }
            };
            let machine = |it: &mut Choices<'_>| {
                crosscheck::Machine::new(()).operation("put", put).run(it, ..3)
            };
            crosscheck::property(machine).run(&Settings::default().save_in(folder.path()))
        };
        assert_eq!(run(3).counterexample.unwrap().input, "put(3)");
        assert_eq!(run(9).warnings, [""; 0]);
    }
}
