//! The harness as a Rust developer meets it, one module for each feature.

mod draws;
mod finding;
mod foreign;
mod fuzzing;
mod machine;

mod package;
mod problem;
mod property;
mod readme;
mod released;
mod reports;
mod saved;
mod shrinking;
mod strategy;
mod supervision;
#[path = "../support/mod.rs"]
mod support;
mod table;
