//! A generator for proptest, and for `arbitrary`.

mod bytes;
mod remote;
mod strategy;

pub use bytes::arbitrary;
pub use strategy::strategy;
