//! What the targets of `benches/fuzzing.rs` share. Each hunts the bug that `BUG` names.

pub mod deep;

use std::sync::LazyLock;

pub static BUG: LazyLock<String> = LazyLock::new(|| std::env::var("BUG").expect("BUG is not set"));
