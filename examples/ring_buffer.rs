//! A data structure against a simple model, both driven by one sequence of operations. The ring
//! has a mistake for the harness to find.
//!
//!     cargo run --example ring_buffer

use std::collections::VecDeque;

use crosscheck::{Machine, Settings};

/// A queue that doubles its storage when it is full.
struct Ring {
    slots: Vec<u8>,
    head: usize,
    len: usize,
}

impl Ring {
    fn new() -> Self {
        Self { slots: vec![0; 2], head: 0, len: 0 }
    }

    fn push(&mut self, value: u8) {
        if self.len == self.slots.len() {
            // The mistake: items that have wrapped round are not moved.
            self.slots.resize(2 * self.len, 0);
        }
        let tail = (self.head + self.len) % self.slots.len();
        self.slots[tail] = value;
        self.len += 1;
    }

    fn pop(&mut self) -> Option<u8> {
        self.len = self.len.checked_sub(1)?;
        let value = self.slots[self.head];
        self.head = (self.head + 1) % self.slots.len();
        Some(value)
    }
}

fn main() {
    let queue = crosscheck::property(|choices| {
        Machine::new((Ring::new(), VecDeque::new()))
            .operation("push", |(ring, model), choices| {
                let value = choices.int(..);
                ring.push(value);
                model.push_back(value);
            })
            .operation("pop", |(ring, model), choices| {
                choices.compare(|| model.pop_front(), || ring.pop());
            })
            .invariant("the lengths agree", |(ring, model)| ring.len == model.len())
            .run(choices, 0..=100);
    });
    print!("{}", queue.named("queue").run(&Settings::default()));
}
