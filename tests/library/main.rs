//! The harness as a Rust developer meets it, one module for each feature.

mod finding;
mod fuzzing;
mod problem;
mod strategy;
#[path = "../support/mod.rs"]
mod support;
