//! Builds all the user's programs in parallel.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock};
use std::{fs, thread};

use sha2::{Digest, Sha256};

use super::{Named, Stress};
use crate::harness::{Fault, Origin};
use crate::program::build::{Builder, Shim};
use crate::program::generator::{FOR_GENERATORS, FOR_VALIDATORS, Maker};
use crate::program::judge::{
    Checker, Comparison, Interactor, Jury, Reference, Solution, Solver, Validator,
};
use crate::program::{Host, Language, Limits, Program, Runner};

/// The programs of one `stress` command, built, each in its role.
pub(super) struct Cast<'a> {
    pub solution: Runner<'a>,
    pub reference: Option<Runner<'a>>,
    pub generator: Option<Runner<'a>>,
    pub validator: Option<Runner<'a>>,
    pub checker: Option<Runner<'a>>,
    pub interactor: Option<Runner<'a>>,
    /// A second build, with a shim linked in, or why that failed. It is of the generator, or of the
    /// validator if that has to make the inputs.
    shimmed: Option<Result<Program, String>>,
}

impl<'a> Cast<'a> {
    pub fn build(
        stress: &Stress<'_>,
        host: &'a Host,
        variables: &Mutex<BTreeSet<&'static str>>,
    ) -> Result<Self, Fault> {
        let helper = Builder { host, memory: Limits::HELPER.memory, sanitize: false, variables };
        let reference = Builder { sanitize: stress.sanitize, ..helper };
        let has_inputs = stress.generator.is_some() || stress.given.is_some();
        let roles = [
            (Some(stress.solution), Builder { memory: stress.memory_limit, ..reference }, None),
            (stress.reference, reference, None),
            (stress.generator, helper, Some(FOR_GENERATORS)),
            (stress.validator, helper, (!has_inputs).then_some(FOR_VALIDATORS)),
            (stress.checker, helper, None),
            (stress.interactor, helper, None),
        ];
        let shimmed = OnceLock::new();
        let build = |named: Named<'_>, builder: Builder<'_>, shim: Option<Shim>| {
            let later_arguments = named.arguments.to_vec();
            let program = Program { later_arguments, ..builder.build(named.program)? };
            if let Some(shim) = shim {
                shimmed.get_or_init(|| builder.with_shim(&program, shim));
            }
            Runner::new(host, program)
        };
        let [solution, reference, generator, validator, checker, interactor] =
            thread::scope(|scope| {
                roles
                    .map(|(named, builder, shim)| {
                        named.map(|it| scope.spawn(move || build(it, builder, shim)))
                    })
                    .map(|it| it.map(|thread| thread.join().expect("no thread panics")).transpose())
            });
        Ok(Self {
            solution: solution?.expect("it was named"),
            reference: reference?,
            generator: generator?,
            validator: validator?,
            checker: checker?,
            interactor: interactor?,
            shimmed: shimmed.into_inner(),
        })
    }

    /// Splits the programs into those that judge and the one that makes inputs. A validator that
    /// cannot make inputs is a fault only if there are no tests to run either.
    pub fn into_jury_and_maker(
        self,
        stress: &'a Stress<'_>,
    ) -> Result<(Jury<'a>, Option<Maker<'a>>), Fault> {
        let Stress { protocol, ref files, time_limit, memory_limit, .. } = *stress;
        let validator = self.validator.map(|it| Arc::new(Validator(it, protocol)));
        let maker = match (self.generator, self.shimmed, validator.clone()) {
            (Some(generator), Some(shimmed), _) => {
                Some(Maker::Generator(Box::new(generator), shimmed))
            }
            (_, Some(Ok(backwards)), Some(validator)) => {
                Some(Maker::Validator(validator, backwards))
            }
            (_, Some(Err(why)), Some(validator)) if stress.tests.is_empty() => {
                return Err(Fault::new(format!(
                    "the validator {} cannot make inputs, since {why}. Give --gen, --tests or --from",
                    validator.0.program.name
                )));
            }
            _ => None,
        };
        let checker = self.checker.map(|it| Box::new(Checker(it, protocol)));
        let comparison = checker.map_or(Comparison::Tokens(stress.tokens), Comparison::Checker);
        let interactor = self.interactor.map(|it| Arc::new(Interactor(it, protocol)));
        let solver = Solver::solution(self.solution, files, interactor.clone());
        let reference = self.reference.map(|it| Solver::reference(it, files, interactor));
        let jury = Jury {
            solution: Solution::new(solver, comparison, time_limit, memory_limit),
            reference: reference.map(|it| Reference::new(it, stress.reference_time_limit)),
            validator,
            test: OnceLock::new(),
        };
        Ok((jury, maker))
    }

    pub fn starts_slowly(&self) -> bool {
        let helpers =
            [&self.reference, &self.generator, &self.validator, &self.checker, &self.interactor];
        // Interactive runs need pipes of their own, and so never start warm.
        let is_python = |it: &Runner<'_>| it.program.language == Language::Python;
        self.interactor.as_ref().is_some_and(|it| is_python(it) || is_python(&self.solution))
            || helpers.into_iter().flatten().chain([&self.solution]).any(Runner::starts_slowly)
    }

    pub fn warnings(&self, stress: &Stress<'_>) -> Vec<String> {
        let Program { name, is_sanitized, .. } = &self.solution.program;
        let warning = format!("--sanitize is for sources in C, C++ and Rust, and not for {name}");
        Vec::from_iter((stress.sanitize && !is_sanitized).then_some(warning))
    }

    /// Fingerprints that identify the problem, so that an input saved for another `sol.cpp` is not
    /// blamed on this one.
    pub fn origin(&self) -> Option<Origin> {
        let roles = [
            ("reference", &self.reference),
            ("generator", &self.generator),
            ("interactor", &self.interactor),
        ];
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
