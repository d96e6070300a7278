//! A data structure against a simple model, both driven by one sequence of operations. The ring
//! has a mistake for the harness to find.
//!
//!     cargo run --example ring_buffer

use std::collections::VecDeque;

use crosscheck::{Choices, Problem, Settings};

/// A queue that doubles its storage when it is full.
struct Ring {
    slots: Vec<u8>,
    head: usize,
    len: usize,
}

impl Ring {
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

#[derive(Debug, Clone, Copy)]
enum Operation {
    Pop,
    Push(u8),
}

fn operation(choices: &mut Choices<'_>) -> Operation {
    if choices.bool() { Operation::Push(choices.int(..)) } else { Operation::Pop }
}

/// The answer is everything that a caller can see: what each `pop` returns.
fn observe<Q>(
    operations: &[Operation],
    mut queue: Q,
    push: fn(&mut Q, u8),
    pop: fn(&mut Q) -> Option<u8>,
) -> Vec<Option<u8>> {
    let mut popped = Vec::new();
    for &operation in operations {
        match operation {
            Operation::Push(value) => push(&mut queue, value),
            Operation::Pop => popped.push(pop(&mut queue)),
        }
    }
    popped
}

fn main() {
    let problem = Problem::new(
        "queue",
        |choices| choices.vec(0..=100, operation),
        |operations| observe(operations, VecDeque::new(), VecDeque::push_back, VecDeque::pop_front),
    )
    .solver("ring", |operations| {
        observe(operations, Ring { slots: vec![0; 2], head: 0, len: 0 }, Ring::push, Ring::pop)
    });
    print!("{}", problem.run(&Settings::default()));
}
