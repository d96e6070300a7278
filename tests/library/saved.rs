//! Saved failures, while the code around them changes.

use std::collections::HashSet;
use std::fs;

use crosscheck::{Choices, Machine, Problem, Report, Settings, Verdict, property};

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
fn a_file_that_an_edit_has_disarmed_fails_the_test_until_it_is_deleted() {
    let package = Package::new();
    package.test(TEST, &[("NAME", "sum"), ("LIMIT", "50")]).fails();
    package.test(TEST, &[("NAME", "sum"), ("LIMIT", "999")]).passes().never_says("warning");
    let (edited, file) =
        ([("NAME", "sum"), ("LIMIT", "999"), ("STEP", "3")], package.path("sum/001.choices"));
    let ran = package.test(TEST, &edited).fails().says("now make another input: 150");
    ran.says(&format!("To accept that, delete {}", file.display()));
    fs::write(&file, "crosscheck choices 1\n<<<<<<< HEAD\n").unwrap();
    package.test(TEST, &edited).fails().says("word 1 is no integer").says("To accept that");
    fs::remove_file(file).unwrap();
    package.test(TEST, &edited).passes();
}

/// The report on `new` with what `old` has saved. Only that file can find the bug.
fn after_an_edit(old: impl FnMut(&mut Choices<'_>), new: impl FnMut(&mut Choices<'_>)) -> Report {
    let folder = tempfile::tempdir().unwrap();
    let settings = Settings::default().save_in(folder.path());
    assert!(property(old).run(&settings).counterexample.is_some());
    property(new).run(&settings.cases(1))
}

#[test]
fn reordered_options_and_operations_are_recovered() {
    let picks = |options: [char; 7]| {
        move |it: &mut Choices<'_>| assert_ne!(it.vec(..=3, |it| it.pick(&options)), ['f', 'b'])
    };
    let (old, new) = (['a', 'b', 'c', 'd', 'e', 'f', 'g'], ['f', 'a', 'g', 'e', 'c', 'd', 'b']);
    assert_eq!(after_an_edit(picks(old), picks(new)).verdict(), Verdict::RunTimeError);

    let steps = |names: [&'static str; 3], limit: u32| {
        move |choices: &mut Choices<'_>| {
            let add = |machine: Machine<'static, u32>, name| {
                machine.operation(name, move |sum, choices| match name {
                    "add" => *sum += choices.int(0..=500_u32),
                    "check" => assert!(*sum < limit),
                    _ => *sum = 0,
                })
            };
            names.into_iter().fold(Machine::new(0), add).run(choices, ..=9);
        }
    };
    let (old, new) = (["add", "clear", "check"], ["check", "add", "clear"]);
    assert_eq!(after_an_edit(steps(old, 990), steps(new, 990)).verdict(), Verdict::RunTimeError);
    let mended = after_an_edit(steps(old, 990), steps(new, 9_999));
    assert_eq!((mended.verdict(), mended.replayed), (Verdict::Agreed, 1), "{mended}");
}

#[test]
fn a_constant_that_becomes_a_draw_is_recovered() {
    let old = |it: &mut Choices<'_>| assert!(it.int(0..=1000) <= 990);
    let after = |it: &mut Choices<'_>| assert!(it.int(0..=1000) <= 990 || it.int(0..=99) != 42);
    let before = |it: &mut Choices<'_>| {
        let (level, size) = (it.int(0..=9), it.int(0..=1000));
        assert!(size <= 990 || level != 4);
    };
    assert_eq!(after_an_edit(old, after).counterexample.unwrap().input, "991\n42");
    assert_eq!(after_an_edit(old, before).counterexample.unwrap().input, "4\n991");
}

#[test]
fn edits_that_leave_the_text_alone_are_undone() {
    type Body = fn(&mut Choices<'_>);
    fn arms(choices: &mut Choices<'_>, options: [bool; 2]) {
        match choices.pick(&options) {
            true => assert!(choices.int(0..9_999) < 7_777),
            false => _ = choices.int(0..9),
        }
    }
    fn twice(choices: &mut Choices<'_>, options: [u8; 4]) {
        let first = choices.pick(&options);
        assert_ne!((first, choices.pick(&options)), (1, 2));
    }
    let plain: Body = |it| assert!(it.int(0..9_999) < 7_777);
    let edits: [(Body, Body); 5] = [
        (plain, |it| assert!((it.int::<u64>(..), it.int(0..9_999)).1 < 7_777)),
        (plain, |it| assert!(it.int(0..9_999) < 7_777 || (it.int(1..7), it.int(1..7)) != (4, 3))),
        (
            |it| assert!([it.int(0..999), it.int(0..999)][0] < 777),
            |it| assert!([it.int(0..999), it.int(0..999)][1] < 777),
        ),
        (|it| arms(it, [false, true]), |it| arms(it, [true, false])),
        (|it| twice(it, [0, 1, 2, 3]), |it| twice(it, [2, 3, 0, 1])),
    ];
    for (index, (old, new)) in edits.into_iter().enumerate() {
        assert_eq!(after_an_edit(old, new).verdict(), Verdict::RunTimeError, "edit {index}");
    }
}

#[test]
fn a_fix_alone_disarms_nothing() {
    let bodies: [fn(&mut Choices<'_>, u8); 3] = [
        |it, limit| {
            assert!(it.int(0..99) < limit);
            (it.int(0..99) == 0 || it.int(0..99) == 0).then(|| it.reject());
        },
        |it, limit| drop(it.vec(..=5, |it| (assert!(it.int(0..99) < limit), it.bool()))),
        |it, limit| drop(it.vec(..=5, |it| it.option(|it| assert!(it.int(0..99) < limit)))),
    ];
    for body in bodies {
        let report = after_an_edit(|it| body(it, 7), |it| body(it, 99));
        assert_eq!((report.verdict(), report.replayed), (Verdict::Agreed, 1), "{report}");
    }
}

#[test]
fn a_problems_input_is_recovered_from_its_debug_form() {
    let folder = tempfile::tempdir().unwrap();
    let file = "crosscheck choices 1\n2 104 105 7919\n# (31337, \"hi\", 7919)\n";
    fs::write(folder.path().join("001.choices"), file).unwrap();
    let generate = |it: &mut Choices<'_>| {
        let (last, first) = (1 + it.int(0..99_999), it.int(0..99_999));
        (first, it.string(..9, ..), last)
    };
    let problem = Problem::new("moved", generate, |_| false)
        .solver("fast", |it| *it == (31337, "hi".into(), 7919));
    let report = problem.run(&Settings::default().cases(1).save_in(folder.path()));
    assert_eq!(report.verdict(), Verdict::WrongAnswer, "{report}");
}

#[test]
fn one_that_is_now_rejected_is_no_agreement() {
    let new = |it: &mut Choices<'_>| _ = (it.int(0..=1000) % 2 == 1).then(|| it.reject());
    let report = after_an_edit(|it| assert!(it.int(0..=1000) <= 990), new);
    assert!(report.fault.unwrap().message.contains("To accept that, delete"));
    let later =
        |it: &mut Choices<'_>| _ = ((it.int(0..=1000), it.bool()).0 % 2 == 1).then(|| it.reject());
    assert!(after_an_edit(|it| assert!(it.int(0..=1000) <= 990), later).fault.is_some());
}

#[test]
#[ignore = "runs in a package of its own"]
fn some_properties() {
    for kind in variable("KINDS").chars() {
        property(|it| match kind {
            'n' => _ = it.int(0..=1000),
            's' => _ = it.string(..3, "ab"),
            _ => assert!(it.int(0..=1000) <= 990),
        })
        .test();
    }
}

#[test]
fn it_follows_its_property_when_others_come_and_go() {
    let after = |kinds| {
        let (package, test) = (Package::new(), "saved::some_properties");
        package.test(test, &[("KINDS", "nx")]).fails();
        package.test(test, &[("KINDS", kinds), ("PROPTEST_CASES", "1")]).fails()
    };
    for kinds in ["x", "nnx", "snx", "xs"] {
        after(kinds).says("some_properties-2/001.choices, which still fails");
    }
    after("ssx").says("move it to counterexamples/library.saved.some_properties-3");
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
            let machine =
                |it: &mut Choices<'_>| Machine::new(()).operation("put", put).run(it, ..3);
            property(machine).run(&Settings::default().save_in(folder.path()))
        };
        assert_eq!(run(3).counterexample.unwrap().input, "put(3)");
        assert_eq!(run(9).warnings, [""; 0]);
    }
}
