//! The harness as a Rust developer meets it, one module for each feature.

mod finding;
mod problem;
mod strategy;
#[path = "../support/mod.rs"]
mod support;
