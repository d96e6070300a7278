//! What programs and files from earlier releases rely on. These tests only ever grow.

mod api;
mod stored;
