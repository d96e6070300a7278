//! A red-black tree with Okasaki's insertion and Kahrs's deletion, and fifteen ways to be wrong.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::rc::Rc;

use Colour::{Black, Red};

use crate::properties::{Map, Pairs};

type Pair = (i32, i32);

#[derive(Clone, Copy, PartialEq)]
enum Colour {
    Red,
    Black,
}

#[derive(Clone, Default, PartialEq)]
pub struct Tree(Option<Rc<(Colour, Tree, Pair, Tree)>>);

/// The name of the mutant. Any other name is the right code.
#[derive(Clone, Copy)]
pub struct Rbt(pub &'static str);

fn node(colour: Colour, left: Tree, pair: Pair, right: Tree) -> Tree {
    Tree(Some(Rc::new((colour, left, pair, right))))
}

impl Tree {
    fn parts(&self) -> Option<(Colour, Self, Pair, Self)> {
        self.0.as_deref().cloned()
    }

    fn is(&self, colour: Colour) -> bool {
        self.0.as_ref().is_some_and(|parts| parts.0 == colour)
    }

    /// The rest of the root, if it has this colour.
    fn if_coloured(&self, colour: Colour) -> Option<(Self, Pair, Self)> {
        self.is(colour)
            .then(|| self.parts())
            .flatten()
            .map(|(_, left, pair, right)| (left, pair, right))
    }

    fn painted(&self, colour: Colour) -> Self {
        self.parts().map_or(Self(None), |(_, left, pair, right)| node(colour, left, pair, right))
    }

    fn reddened(&self) -> Option<Self> {
        self.is(Black).then(|| self.painted(Red))
    }

    /// `None` if the colours break a rule.
    fn black_height(&self) -> Option<u32> {
        let Some((colour, left, _, right)) = self.0.as_deref() else { return Some(0) };
        let height = left.black_height().filter(|&height| Some(height) == right.black_height())?;
        match colour {
            Black => Some(height + 1),
            Red => (!left.is(Red) && !right.is(Red)).then_some(height),
        }
    }

    fn list(&self, pairs: &mut Pairs) {
        if let Some((_, left, pair, right)) = self.0.as_deref() {
            left.list(pairs);
            pairs.push(*pair);
            right.list(pairs);
        }
    }
}

impl Rbt {
    fn balance(self, colour: Colour, left: Tree, top: Pair, right: Tree) -> Tree {
        let rotated = |[a, b, c, d]: [Tree; 4], [x, y, z]: [Pair; 3]| {
            node(Red, node(Black, a, x, b), y, node(Black, c, z, d))
        };
        if let (Black, Some((outer, pair, inner))) = (colour, left.if_coloured(Red)) {
            if let Some((a, x, b)) = outer.if_coloured(Red) {
                let (c, d) = if self.0 == "swap_cd" { (right, inner) } else { (inner, right) };
                return rotated([a, b, c, d], [x, pair, top]);
            }
            if let Some((b, y, c)) = inner.if_coloured(Red) {
                return rotated([outer, b, c, right], [pair, y, top]);
            }
        }
        if let (Black, Some((inner, pair, outer))) = (colour, right.if_coloured(Red)) {
            if let Some((b, y, c)) = inner.if_coloured(Red) {
                let (b, c) = if self.0 == "swap_bc" { (c, b) } else { (b, c) };
                return rotated([left, b, c, outer], [top, y, pair]);
            }
            if let Some((c, z, d)) = outer.if_coloured(Red) {
                return rotated([left, inner, c, d], [top, pair, z]);
            }
        }
        node(colour, left, top, right)
    }

    fn descend(self, tree: &Tree, new: Pair) -> Tree {
        let Some((colour, left, pair, right)) = tree.parts().filter(|_| self.0 != "insert_1")
        else {
            let colour = if self.0 == "miscolor_insert" { Black } else { Red };
            return node(colour, Tree(None), new, Tree(None));
        };
        match (self.0, new.0.cmp(&pair.0)) {
            ("no_balance_insert_1", Less) => node(colour, self.descend(&left, new), pair, right),
            (_, Less) => self.balance(colour, self.descend(&left, new), pair, right),
            ("insert_3", Equal) => tree.clone(),
            ("insert_2", _) | (_, Equal) => node(colour, left, (pair.0, new.1), right),
            ("no_balance_insert_2", Greater) => node(colour, left, pair, self.insert(&right, new)),
            (_, Greater) => self.balance(colour, left, pair, self.descend(&right, new)),
        }
    }

    fn remove(self, tree: &Tree, key: i32) -> Option<Tree> {
        let Some((_, left, pair, right)) = tree.parts() else { return Some(Tree(None)) };
        let order = if self.0 == "delete_5" { pair.0.cmp(&key) } else { key.cmp(&pair.0) };
        match (self.0, order) {
            (_, Equal) => self.join(&left, &right),
            ("delete_4", Less) => self.remove(&left, key),
            ("delete_4", Greater) => self.remove(&right, key),
            (_, Less) if left.is(Black) => self.repair_left(self.remove(&left, key)?, pair, right),
            (_, Less) => Some(node(Red, self.remove(&left, key)?, pair, right)),
            (_, Greater) if right.is(Black) => {
                self.repair_right(left, pair, self.remove(&right, key)?)
            }
            (_, Greater) => Some(node(Red, left, pair, self.remove(&right, key)?)),
        }
    }

    fn repair_left(self, left: Tree, x: Pair, right: Tree) -> Option<Tree> {
        if left.is(Red) {
            return Some(node(Red, left.painted(Black), x, right));
        }
        if right.is(Black) {
            return Some(self.balance(Black, left, x, right.painted(Red)));
        }
        let (inner, z, c) = right.if_coloured(Red)?;
        let (a, y, b) = inner.if_coloured(Black)?;
        let c = if self.0 == "miscolor_balLeft" { c } else { c.reddened()? };
        Some(node(Red, node(Black, left, x, a), y, self.balance(Black, b, z, c)))
    }

    fn repair_right(self, left: Tree, z: Pair, right: Tree) -> Option<Tree> {
        if right.is(Red) {
            return Some(node(Red, left, z, right.painted(Black)));
        }
        if left.is(Black) {
            return Some(self.balance(Black, left.painted(Red), z, right));
        }
        let (a, x, inner) = left.if_coloured(Red)?;
        let (b, y, c) = inner.if_coloured(Black)?;
        let a = if self.0 == "miscolor_balRight" { a } else { a.reddened()? };
        Some(node(Red, self.balance(Black, a, x, b), y, node(Black, c, z, right)))
    }

    fn join(self, one: &Tree, other: &Tree) -> Option<Tree> {
        let ((colour, a, x, b), (other_colour, c, y, d)) = match (one.parts(), other.parts()) {
            (Some(one), Some(other)) => (one, other),
            (None, _) => return Some(other.clone()),
            (_, None) => return Some(one.clone()),
        };
        match (colour, other_colour) {
            (Black, Red) => return Some(node(Red, self.join(one, &c)?, y, d)),
            (Red, Black) => return Some(node(Red, a, x, self.join(&b, other)?)),
            _ => {}
        }
        let middle = self.join(&b, &c)?;
        let children = match (self.0, colour) {
            ("miscolor_join_1", Red) => Black,
            ("miscolor_join_2", Black) => Red,
            _ => colour,
        };
        match (middle.if_coloured(Red), colour) {
            (Some((p, z, q)), _) => {
                Some(node(Red, node(children, a, x, p), z, node(children, q, y, d)))
            }
            (None, Red) => Some(node(Red, a, x, node(Red, middle, y, d))),
            (None, Black) => self.repair_left(a, x, node(Black, middle, y, d)),
        }
    }
}

impl Map for Rbt {
    type Tree = Tree;
    const RIGHT: Self = Self("");

    fn insert(self, tree: &Tree, new: Pair) -> Tree {
        self.descend(tree, new).painted(Black)
    }

    fn delete(self, tree: &Tree, key: i32) -> Option<Tree> {
        let rest = self.remove(tree, key)?;
        Some(if self.0 == "miscolor_delete" { rest } else { rest.painted(Black) })
    }

    fn union(self, _: &Tree, _: &Tree) -> Tree {
        unreachable!("no task unites red-black trees")
    }

    fn find(tree: &Tree, key: i32) -> Option<i32> {
        let (_, left, pair, right) = tree.0.as_deref()?;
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

    fn is_balanced(tree: &Tree) -> bool {
        !tree.is(Red) && tree.black_height().is_some()
    }
}
