//! Checks fast code against obviously right code.

pub mod cannon;
pub mod chess;
pub mod contest;
mod text;
