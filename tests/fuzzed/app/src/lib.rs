#[cfg(feature = "broken")]
const BROKEN: u8 = "no number";

pub fn grade(score: u32) -> &'static str {
    if score > 100 {
        let verdict = "impossible";
        return verdict;
    }
    if u64::from(score) == magic::number!(a) % 100 {
        return "lucky";
    }
    "ordinary"
}

#[cfg(test)]
mod tests {
    use std::fs::File;
    use std::hint::black_box;
    use std::path::PathBuf;
    use std::time::Duration;

    use crosscheck::{Choices, Problem, property};

    /// Only a comparison leads to it.
    fn is_rare(choices: &mut Choices<'_>) -> bool {
        choices.bytes(..=20);
        choices.int::<u64>(..) == magic::number!(rare)
    }

    fn depth(steps: u64) -> u64 {
        if steps == 0 { 0 } else { black_box(depth(black_box(steps + 1)) ^ steps) }
    }

    #[test]
    fn fails_by_panic() {
        property(|choices| assert!(!is_rare(choices))).test();
    }

    #[test]
    fn fails_by_abort() {
        property(|choices| _ = is_rare(choices).then(std::process::abort)).test();
    }

    #[test]
    fn fails_by_overflow() {
        let problem = Problem::new("depth", is_rare, |_| 0);
        problem.solver("recursive", |&is_rare| depth(is_rare.into())).test();
    }

    #[test]
    fn fails_by_hang() {
        property(|choices| {
            let is_rare = is_rare(choices);
            while black_box(is_rare) {}
        })
        .test();
    }

    #[test]
    fn fails_in_a_dependency() {
        let letters = "abcdefghijklmnopqrstuvwxyz ";
        property(|_| ()).test();
        property(|it| assert!(!codec::is_doubled(&it.string(..=40, letters), env!("WORD")))).test();
    }

    /// The comparison sees only a hash, so nothing but the example leads to it.
    #[crosscheck::test]
    #[example(key = magic::number!(rare), list = vec![])]
    fn fails_near_an_example(key: u64, list: Vec<u8>) {
        let hash = |key: u64| black_box(key.rotate_left(9)).wrapping_mul(key | 1);
        assert!(hash(key) != hash(magic::number!(rare)) || list.len() < 3);
    }

    #[test]
    #[should_panic = "assertion failed"]
    fn fails_on_purpose() {
        property(|choices| assert!(choices.bool())).test();
    }

    #[test]
    fn passes_on_grades() {
        property(|choices| {
            let score = choices.int(0..=100);
            choices.target(score);
            assert_ne!(super::grade(score), "impossible");
        })
        .test();
    }

    /// It fails once it is told to, on an input that only its corpus has.
    #[test]
    fn passes_until_armed() {
        let is_armed = std::env::var_os("ARMED").is_some();
        property(|choices| {
            if is_rare(choices) {
                assert!(!black_box(is_armed));
            }
        })
        .test();
    }

    #[test]
    fn counts_on_cargo_and_an_earlier_check() {
        let mut calls = 0;
        property(|_| calls += 1).test();
        assert!(calls > 0);
        property(|_| assert!(calls > 0 && std::env::var("CARGO_PKG_VERSION_MAJOR").is_ok())).test();
    }

    #[test]
    fn counts_on_few_answers() {
        let reference = |&number: &u64| (number == 0).then_some(());
        let problem = Problem::with_partial_reference("few", |it| it.int(..), reference);
        problem.solver("none", |_| ()).test();
    }

    /// The reference declines its example. A mutant of that stalls, unless the file is there already.
    #[test]
    fn outlasts_what_the_reference_declines() {
        let reference = |&number: &u8| (!(60..=61).contains(&number)).then_some(());
        let stall = |&number: &u8| {
            if number == 61
                && std::env::var_os("STALL").is_some_and(|it| File::create_new(it).is_ok())
            {
                std::thread::sleep(Duration::MAX);
            }
        };
        let problem = Problem::with_partial_reference("declines", |it| it.any(), reference);
        problem.solver("stalls", stall).example(|| 60_u8).test();
    }

    /// One process stalls. Just after, another hangs on an input that is hard to find again.
    #[test]
    fn hangs_while_another_stalls() {
        let Some(folder) = std::env::var_os("TURNS").map(PathBuf::from) else {
            return;
        };
        let is_first = |name: &str| File::create_new(folder.join(name)).is_ok();
        property(|choices| {
            let number = choices.int::<u64>(..).to_string();
            if is_first("stalls") {
                std::thread::sleep(Duration::MAX);
            }
            if number.len() > 18 && is_first("hangs") {
                File::create(folder.join(&number)).unwrap();
            }
            while folder.join(&number).exists() {}
        })
        .test();
    }

    #[test]
    fn checks_elsewhere() {
        std::thread::spawn(|| property(|_| ()).test()).join().unwrap();
    }

    #[test]
    fn flags_apply() {
        property(|choices| assert!(!black_box(cfg!(flagged)) || choices.bool())).test();
    }
}
