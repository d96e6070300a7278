//! Adapters that let proptest and `arbitrary` use a generator.

mod bytes;
mod remote;
mod strategy;

pub use bytes::arbitrary;
pub use strategy::strategy;
