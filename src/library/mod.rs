//! What a Rust developer calls: a [`Problem`], the draws of a generator, and the ways to run them.

mod bridges;
mod draws;
mod engines;
mod float;
mod fuzz;
mod oracle;
mod panics;
mod problem;
mod subject;

pub use bridges::{arbitrary, strategy};
pub use draws::Integer;
pub use fuzz::FuzzTarget;
pub(crate) use problem::Presentation;
pub use problem::Problem;
