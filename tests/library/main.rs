//! The harness as a Rust developer meets it, one module for each feature.

mod draws;
mod finding;
mod foreign;
mod fuzzing;
mod machine;
mod mishaps;
mod package;
mod problem;
mod property;
mod reports;
mod saved;
mod strategy;
#[path = "../support/mod.rs"]
mod support;
mod table;
