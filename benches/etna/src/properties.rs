//! What must hold of a map, after John Hughes's "How to Specify It!".

use std::collections::BTreeMap;

pub type Pairs = Vec<(i32, i32)>;

/// A kind of tree, and which of its mutants to run.
pub trait Map: Copy {
    type Tree: Default + PartialEq;
    const RIGHT: Self;

    fn insert(self, tree: &Self::Tree, pair: (i32, i32)) -> Self::Tree;
    /// `None` is an error, which fails any property.
    fn delete(self, tree: &Self::Tree, key: i32) -> Option<Self::Tree>;
    fn union(self, one: &Self::Tree, other: &Self::Tree) -> Self::Tree;
    fn find(tree: &Self::Tree, key: i32) -> Option<i32>;
    fn pairs(tree: &Self::Tree) -> Pairs;
    fn is_balanced(tree: &Self::Tree) -> bool;
}

/// What a property does not use is left empty or zero, and is not drawn.
#[derive(Debug, Default)]
pub struct Input {
    pub trees: [Pairs; 3],
    pub numbers: [i32; 4],
}

/// How many trees and numbers `property` takes.
pub fn arity(property: &str) -> (usize, usize) {
    match property {
        "DeleteValid" | "DeleteModel" => (1, 1),
        "InsertValid" | "InsertModel" | "DeletePost" | "DeleteDelete" => (1, 2),
        "InsertPost" | "InsertDelete" | "DeleteInsert" => (1, 3),
        "InsertInsert" => (1, 4),
        "UnionValid" | "UnionModel" => (2, 0),
        "UnionPost" | "DeleteUnion" => (2, 1),
        "InsertUnion" | "UnionDeleteInsert" => (2, 2),
        "UnionUnionAssoc" => (3, 0),
        _ => panic!("there is no property {property}"),
    }
}

pub fn holds<M: Map>(map: M, property: &str, input: &Input) -> bool {
    check(map, property, input).unwrap_or(false)
}

fn check<M: Map>(map: M, property: &str, input: &Input) -> Option<bool> {
    let build = |pairs: &Pairs| {
        pairs.iter().fold(M::Tree::default(), |tree, &pair| M::RIGHT.insert(&tree, pair))
    };
    let [a, b, c] = &input.trees.each_ref().map(build);
    let [k, j, v, w] = input.numbers;
    let insert = |tree: &M::Tree, key, value| map.insert(tree, (key, value));
    let agree = |one: &M::Tree, other: &M::Tree| M::pairs(one) == M::pairs(other);
    let is_valid = |tree: &M::Tree| {
        M::is_balanced(tree) && M::pairs(tree).is_sorted_by(|one, next| one.0 < next.0)
    };
    let is_model =
        |tree: &M::Tree, pairs: Pairs| M::pairs(tree).into_iter().eq(BTreeMap::from_iter(pairs));
    Some(match property {
        "InsertValid" => is_valid(&insert(a, k, j)),
        "DeleteValid" => is_valid(&map.delete(a, k)?),
        "UnionValid" => is_valid(&map.union(a, b)),
        "InsertPost" => {
            M::find(&insert(a, k, v), j) == if j == k { Some(v) } else { M::find(a, j) }
        }
        "DeletePost" => M::find(&map.delete(a, k)?, j) == M::find(a, j).filter(|_| j != k),
        "UnionPost" => M::find(&map.union(a, b), k) == M::find(a, k).or(M::find(b, k)),
        "InsertModel" => is_model(&insert(a, k, j), [M::pairs(a), vec![(k, j)]].concat()),
        "DeleteModel" => {
            is_model(&map.delete(a, k)?, M::pairs(a).into_iter().filter(|it| it.0 != k).collect())
        }
        "UnionModel" => is_model(&map.union(a, b), [M::pairs(b), M::pairs(a)].concat()),
        "InsertInsert" => {
            let other = if k == j { insert(a, k, v) } else { insert(&insert(a, k, v), j, w) };
            agree(&insert(&insert(a, j, w), k, v), &other)
        }
        "InsertDelete" => {
            let other = if k == j { insert(a, k, v) } else { map.delete(&insert(a, k, v), j)? };
            agree(&insert(&map.delete(a, j)?, k, v), &other)
        }
        "DeleteInsert" => {
            let other = if k == j { map.delete(a, k)? } else { insert(&map.delete(a, k)?, j, v) };
            agree(&map.delete(&insert(a, j, v), k)?, &other)
        }
        "DeleteDelete" => {
            agree(&map.delete(&map.delete(a, j)?, k)?, &map.delete(&map.delete(a, k)?, j)?)
        }
        "InsertUnion" => agree(&insert(&map.union(a, b), k, j), &map.union(&insert(a, k, j), b)),
        "DeleteUnion" => agree(
            &map.delete(&map.union(a, b), k)?,
            &map.union(&map.delete(a, k)?, &map.delete(b, k)?),
        ),
        "UnionDeleteInsert" => {
            agree(&map.union(&map.delete(a, k)?, &insert(b, k, j)), &insert(&map.union(a, b), k, j))
        }
        "UnionUnionAssoc" => map.union(&map.union(a, b), c) == map.union(a, &map.union(b, c)),
        _ => panic!("there is no property {property}"),
    })
}
