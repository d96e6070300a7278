//! Checks fast code against obviously right code.

pub mod cannon;
pub mod chess;
pub mod contest;
mod harness;
mod text;

pub use harness::{
    Choices, Counterexample, Fault, Integer, Minimality, Problem, Report, Settings, Verdict,
    arbitrary, strategy,
};
