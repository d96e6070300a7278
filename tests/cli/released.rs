//! The released flags and JSON fields. These lists only ever grow.

use serde_json::Value;

use crate::scratch::Scratch;

const SEARCH: &str = "--time --cases --seed --jobs -j, --shrink-time --json --save";

#[test]
fn every_flag_is_still_there() {
    let stress = "--problem --reference --gen --gen-arg --validator --from --checker --protocol \
        --tolerance --ignore-case --time-limit --memory-limit --reference-time-limit \
        --tests --input-file --output-file --sanitize --checker-arg --validator-arg \
        --interactor --interactor-arg";
    for (command, flags) in [
        ("", "--version completions".to_owned()),
        ("verify", format!("{SEARCH} --exhaustive --shard")),
        ("stress", format!("{SEARCH} {stress}")),
        ("solve", "--reference --explain".to_owned()),
        ("generate", "--cases --size --seed".to_owned()),
    ] {
        let help = Scratch::new().run(&format!("{command} --help")).stdout;
        for flag in flags.split_whitespace() {
            assert!(help.split_whitespace().any(|word| word == flag), "{command} {flag}");
        }
    }
}

#[track_caller]
fn assert_fields(report: &Value, verdict: &str, fields: &str) {
    let always = "problem:string cases:number skipped:number labels:object seed:number \
        replayed:number exhaustive:bool interrupted:bool seconds:number warnings:array";
    assert_eq!(report["verdict"], verdict);
    for field in always.split_whitespace().chain(fields.split_whitespace()) {
        let (name, kind) = field.split_once(':').unwrap();
        let found = match report.get(name).unwrap_or_else(|| panic!("no {name} in {report}")) {
            Value::Null => "null",
            Value::Bool(_) => "bool",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(_) => "array",
            Value::Object(_) => "object",
        };
        assert_eq!(found, kind, "{name}");
    }
}

#[test]
fn every_json_field_keeps_its_name_and_type() {
    let agreed = Scratch::new().json("verify cannon --exhaustive 3", 0);
    assert_fields(&agreed, "agreed", "exhaustive_up_to:number");
    let unchecked = Scratch::new().json("verify cannon --exhaustive 1", 2);
    assert_fields(&unchecked, "could_not_check", "exhaustive_up_to:null error:string input:null");
    let wrong = crate::stress::stress(&crate::stress::contestant(), "tenth", "--cases 5000", 1);
    let fields = "solver:string input:string expected:string actual:string detail:null \
        minimality:string deterministic:bool saved:string reproduce:string";
    assert_fields(&wrong, "wrong_answer", fields);
}
