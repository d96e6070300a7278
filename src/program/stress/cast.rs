//! Builds every program that has a role, side by side.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock};
use std::{fs, thread};

use sha2::{Digest, Sha256};

use super::{Named, Stress};
use crate::harness::Fault;
use crate::harness::store::Origin;
use crate::program::build::Builder;
use crate::program::judge::{Checker, Comparison, Jury, Reference, Solution, Solver, Validator};
use crate::program::{Host, Limits, Program, Runner};

pub(super) struct Cast<'a> {
    pub solution: Runner<'a>,
    pub reference: Option<Runner<'a>>,
    pub generator: Option<Runner<'a>>,
    pub validator: Option<Runner<'a>>,
    pub checker: Option<Runner<'a>>,
}

impl<'a> Cast<'a> {
    pub fn build(
        stress: &Stress<'_>,
        host: &'a Host,
        variables: &Mutex<BTreeSet<&'static str>>,
    ) -> Result<Self, Fault> {
        let helper = Builder { host, memory: Limits::HELPER.memory, sanitize: false, variables };
        let reference = Builder { sanitize: stress.sanitize, ..helper };
        let roles = [
            (Some(stress.solution), Builder { memory: stress.memory_limit, ..reference }),
            (stress.reference, reference),
            (stress.generator, helper),
            (stress.validator, helper),
            (stress.checker, helper),
        ];
        let build = |named: Named<'_>, builder: Builder<'_>| {
            let later_arguments = named.arguments.to_vec();
            Runner::new(host, Program { later_arguments, ..builder.build(named.program)? })
        };
        let [solution, reference, generator, validator, checker] = thread::scope(|scope| {
            roles
                .map(|(named, builder)| named.map(|it| scope.spawn(move || build(it, builder))))
                .map(|it| it.map(|thread| thread.join().expect("no thread panics")).transpose())
        });
        Ok(Self {
            solution: solution?.expect("it was named"),
            reference: reference?,
            generator: generator?,
            validator: validator?,
            checker: checker?,
        })
    }

    pub fn into_jury_and_generator(self, stress: &'a Stress<'_>) -> (Jury<'a>, Option<Runner<'a>>) {
        let Stress { protocol, ref files, time_limit, memory_limit, .. } = *stress;
        let checker = self.checker.map(|it| Box::new(Checker(it, protocol)));
        let comparison = checker.map_or(Comparison::Tokens(stress.tokens), Comparison::Checker);
        let solver = Solver::solution(self.solution, files);
        let reference = self.reference.map(|it| Solver::reference(it, files));
        let jury = Jury {
            solution: Solution::new(solver, comparison, time_limit, memory_limit),
            reference: reference.map(|it| Reference::new(it, stress.reference_time_limit)),
            validator: self.validator.map(|it| Validator(it, protocol)),
            test: OnceLock::new(),
        };
        (jury, self.generator)
    }

    pub fn starts_slowly(&self) -> bool {
        let helpers = [&self.reference, &self.generator, &self.validator, &self.checker];
        helpers.into_iter().flatten().chain([&self.solution]).any(Runner::starts_slowly)
    }

    pub fn warnings(&self, stress: &Stress<'_>) -> Vec<String> {
        let Program { name, is_sanitized, .. } = &self.solution.program;
        let warning = format!("--sanitize is for sources in C, C++ and Rust, and not for {name}");
        Vec::from_iter((stress.sanitize && !is_sanitized).then_some(warning))
    }

    /// What tells this problem from the next one whose solution has the same name.
    pub fn origin(&self) -> Option<Origin> {
        let roles = [("reference", &self.reference), ("generator", &self.generator)];
        let mark = |(role, runner): (&str, &Option<Runner<'_>>)| {
            Some(format!("{role} {}", fingerprint(&runner.as_ref()?.program)))
        };
        let marks: Vec<String> = roles.into_iter().filter_map(mark).collect();
        (!marks.is_empty()).then_some(Origin { marks, is_validated: self.validator.is_some() })
    }
}

fn fingerprint(program: &Program) -> String {
    let mut hash = Sha256::new();
    if program.files.is_empty() {
        hash.update(&program.name);
    }
    program.files.iter().for_each(|file| hash.update(fs::read(file).unwrap_or_default()));
    for word in program.arguments_around(&[]) {
        hash.update([word.as_encoded_bytes(), b"\0"].concat());
    }
    hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
