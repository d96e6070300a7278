//! A task is one mutant with one property that can expose it.

use crate::bst::Bst;
use crate::properties::{self, Input};
use crate::rbt::Rbt;

#[derive(Debug, Clone, Copy)]
pub struct Task {
    pub workload: &'static str,
    pub mutant: &'static str,
    pub property: &'static str,
}

impl Task {
    pub fn holds(self, input: &Input) -> bool {
        match self.workload {
            "BST" => properties::holds(Bst(self.mutant), self.property, input),
            _ => properties::holds(Rbt(self.mutant), self.property, input),
        }
    }
}

const INSERT: &str = "InsertPost InsertModel InsertInsert";
const DELETE: &str = "DeleteModel DeletePost DeleteDelete DeleteInsert";
const UNION: &str =
    "UnionPost UnionModel DeleteUnion InsertUnion UnionDeleteInsert UnionUnionAssoc";
const TWO_WAYS: &str = "DeleteInsert InsertDelete";
const ALL_BUT_THOSE: &str = "InsertValid DeleteValid InsertDelete";

const TABLE: [(&str, &str, &[&str]); 23] = [
    ("BST", "insert_1", &[INSERT, "DeleteInsert InsertUnion UnionDeleteInsert"]),
    ("BST", "insert_2", &[INSERT, TWO_WAYS, "InsertUnion UnionDeleteInsert"]),
    ("BST", "insert_3", &[INSERT, "InsertDelete InsertUnion UnionDeleteInsert"]),
    ("BST", "delete_4", &[DELETE, "DeleteUnion UnionDeleteInsert InsertDelete"]),
    ("BST", "delete_5", &[DELETE, "DeleteUnion UnionDeleteInsert"]),
    ("BST", "union_6", &[UNION, "UnionValid"]),
    ("BST", "union_7", &[UNION, "UnionValid"]),
    ("BST", "union_8", &[UNION]),
    ("RBT", "insert_1", &[INSERT, "DeleteInsert"]),
    ("RBT", "insert_2", &[INSERT, TWO_WAYS]),
    ("RBT", "insert_3", &[INSERT, "InsertDelete"]),
    ("RBT", "delete_4", &[DELETE, "InsertDelete"]),
    ("RBT", "delete_5", &[DELETE]),
    ("RBT", "miscolor_insert", &["InsertValid DeleteInsert"]),
    ("RBT", "miscolor_delete", &["DeleteValid"]),
    ("RBT", "miscolor_balLeft", &["DeleteValid DeleteDelete"]),
    ("RBT", "miscolor_balRight", &["DeleteValid DeleteDelete"]),
    ("RBT", "miscolor_join_1", &["DeleteValid"]),
    ("RBT", "miscolor_join_2", &["DeleteValid DeleteDelete"]),
    ("RBT", "no_balance_insert_1", &[TWO_WAYS, "InsertValid"]),
    ("RBT", "no_balance_insert_2", &[TWO_WAYS, "InsertValid"]),
    ("RBT", "swap_cd", &[INSERT, DELETE, ALL_BUT_THOSE]),
    ("RBT", "swap_bc", &[INSERT, DELETE, ALL_BUT_THOSE]),
];

pub fn all() -> Vec<Task> {
    let tasks = TABLE.iter().flat_map(|&(workload, mutant, lists)| {
        let properties = lists.iter().flat_map(|list| list.split(' '));
        properties.map(move |property| Task { workload, mutant, property })
    });
    tasks.collect()
}
