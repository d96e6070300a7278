//! An unbalanced search tree, with eight ways to be wrong.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::rc::Rc;

use crate::properties::{Map, Pairs};

#[derive(Clone, Default, PartialEq)]
pub struct Tree(Option<Rc<Node>>);

type Node = (Tree, (i32, i32), Tree);

/// The name of the mutant. Any other name is the right code.
#[derive(Clone, Copy)]
pub struct Bst(pub &'static str);

fn node(left: Tree, pair: (i32, i32), right: Tree) -> Tree {
    Tree(Some(Rc::new((left, pair, right))))
}

impl Tree {
    fn parts(&self) -> Option<(Self, (i32, i32), Self)> {
        self.0.as_deref().cloned()
    }

    fn below(&self, key: i32) -> Self {
        match self.parts() {
            Some((left, pair, _)) if pair.0 >= key => left.below(key),
            Some((left, pair, right)) => node(left, pair, right.below(key)),
            None => Self(None),
        }
    }

    fn above(&self, key: i32) -> Self {
        match self.parts() {
            Some((_, pair, right)) if pair.0 <= key => right.above(key),
            Some((left, pair, right)) => node(left.above(key), pair, right),
            None => Self(None),
        }
    }

    fn join(&self, other: &Self) -> Self {
        match (self.parts(), other.parts()) {
            (Some((a, x, b)), Some((c, y, d))) => node(a, x, node(b.join(&c), y, d)),
            (None, _) => other.clone(),
            (_, None) => self.clone(),
        }
    }

    fn list(&self, pairs: &mut Pairs) {
        if let Some((left, pair, right)) = self.0.as_deref() {
            left.list(pairs);
            pairs.push(*pair);
            right.list(pairs);
        }
    }
}

impl Bst {
    /// Gives up at a depth that only a mutant reaches.
    fn unite(self, one: &Tree, other: &Tree, depth: u32) -> Tree {
        let unite = |one: &Tree, other: &Tree| self.unite(one, other, depth + 1);
        let ((a, x, b), (c, y, d)) = match (one.parts(), other.parts()) {
            _ if depth > 10_000 => return Tree(None),
            (Some(one), Some(other)) => (one, other),
            (None, _) => return other.clone(),
            (_, None) => return one.clone(),
        };
        match (self.0, x.0.cmp(&y.0)) {
            ("union_6", _) | ("union_7", Less) => node(a, x, node(unite(&b, &c), y, d)),
            ("union_7" | "union_8", Equal) => node(unite(&a, &c), x, unite(&b, &d)),
            ("union_7" | "union_8", Greater) => unite(other, one),
            ("union_8", Less) => {
                node(unite(&a, &c.below(x.0)), x, unite(&b, &node(c.above(x.0), y, d)))
            }
            _ => node(unite(&a, &other.below(x.0)), x, unite(&b, &other.above(x.0))),
        }
    }
}

impl Map for Bst {
    type Tree = Tree;
    const RIGHT: Self = Self("");

    fn insert(self, tree: &Tree, new: (i32, i32)) -> Tree {
        let Some((left, pair, right)) = tree.parts().filter(|_| self.0 != "insert_1") else {
            return node(Tree(None), new, Tree(None));
        };
        match (self.0, new.0.cmp(&pair.0)) {
            (_, Less) => node(self.insert(&left, new), pair, right),
            ("insert_3", Equal) => tree.clone(),
            ("insert_2", _) | (_, Equal) => node(left, (pair.0, new.1), right),
            (_, Greater) => node(left, pair, self.insert(&right, new)),
        }
    }

    fn delete(self, tree: &Tree, key: i32) -> Option<Tree> {
        let Some((left, pair, right)) = tree.parts() else { return Some(Tree(None)) };
        let order = if self.0 == "delete_5" { pair.0.cmp(&key) } else { key.cmp(&pair.0) };
        Some(match (self.0, order) {
            (_, Equal) => left.join(&right),
            ("delete_4", Less) => self.delete(&left, key)?,
            ("delete_4", Greater) => self.delete(&right, key)?,
            (_, Less) => node(self.delete(&left, key)?, pair, right),
            (_, Greater) => node(left, pair, self.delete(&right, key)?),
        })
    }

    fn union(self, one: &Tree, other: &Tree) -> Tree {
        self.unite(one, other, 0)
    }

    fn find(tree: &Tree, key: i32) -> Option<i32> {
        let (left, pair, right) = tree.0.as_deref()?;
        match key.cmp(&pair.0) {
            Less => Self::find(left, key),
            Equal => Some(pair.1),
            Greater => Self::find(right, key),
        }
    }

    fn pairs(tree: &Tree) -> Pairs {
        let mut pairs = Vec::new();
        tree.list(&mut pairs);
        pairs
    }

    fn is_balanced(_: &Tree) -> bool {
        true
    }
}
