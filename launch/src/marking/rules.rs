//! Judges an answer's runs by the exercise's rules.

use super::measures::{Wording, rounded};
use super::trial::Trial;
use super::{Check, Problem, Verdict};
use crate::Rules;
use crate::launch_file::{Bug, Feature, Measure};

#[derive(Clone, Copy)]
pub(super) enum Rule<'a> {
    /// The checker finds nothing, but for these.
    Clean(&'a [Bug]),
    Require(Feature),
    Forbid(Feature),
    AtMost(Measure, f64),
}

/// Each with its kind as the checker spells it, and its name in a title.
const BUGS: [(Bug, &str, &str); 12] = [
    (Bug::Race, "race", "races"),
    (Bug::Uninitialised, "uninitialised", "uninitialised values"),
    (Bug::DivergentBarrier, "divergent-barrier", "divergent barriers"),
    (Bug::WarpMask, "warp-mask", "wrong masks"),
    (Bug::MissingLane, "missing-lane", "missing lanes"),
    (Bug::MissingWait, "missing-wait", "missing waits"),
    (Bug::MatrixAlignment, "matrix-alignment", "misaligned matrices"),
    (Bug::DanglingPointer, "dangling-pointer", "dangling pointers"),
    (Bug::ForeignPointer, "foreign-pointer", "foreign pointers"),
    (Bug::AddressSpace, "address-space", "wrong state spaces"),
    (Bug::PastRow, "past-row", "indices past their row"),
    (Bug::DivisionByZero, "division-by-zero", "divisions by zero"),
];

impl Feature {
    fn noun(self) -> &'static str {
        match self {
            Self::SharedMemory => "shared memory",
            Self::Barrier => "barriers",
            Self::Atomic => "atomics",
            Self::Shuffle => "warp shuffles",
            Self::Vote => "warp votes",
        }
    }
}

impl<'a> Rule<'a> {
    pub fn all(rules: &'a Rules) -> Vec<Self> {
        let checks = BUGS.iter().any(|(bug, ..)| !rules.allow.contains(bug));
        let clean = checks.then_some(Self::Clean(&rules.allow)).into_iter();
        let required = rules.require.iter().copied().map(Self::Require);
        let forbidden = rules.forbid.iter().copied().map(Self::Forbid);
        let bounds = rules.at_most.iter().map(|(&measure, &bound)| Self::AtMost(measure, bound));
        clean.chain(required).chain(forbidden).chain(bounds).collect()
    }

    pub fn title(self) -> String {
        match self {
            Self::Clean([]) => "No races or other findings".to_owned(),
            Self::Clean(allowed) => {
                let names = BUGS.iter().filter(|(bug, ..)| allowed.contains(bug)).map(|it| it.2);
                format!("No findings but {}", Vec::from_iter(names).join(" or "))
            }
            Self::Require(feature) => format!("Uses {}", feature.noun()),
            Self::Forbid(feature) => format!("Uses no {}", feature.noun()),
            Self::AtMost(measure, 0.0) => format!("No {}", measure.wording().noun[1]),
            Self::AtMost(measure, bound) => format!("At most {}", amount(measure, bound)),
        }
    }

    pub fn check(self, trials: &[Trial]) -> Check {
        let is_right = trials.iter().all(|trial| trial.problem.is_none());
        let verdict = match self.breach(trials) {
            Some(problem) => Verdict::Failed(problem),
            None if is_right => Verdict::Passed,
            None => Verdict::Open,
        };
        Check { title: self.title(), verdict }
    }

    fn breach(self, trials: &[Trial]) -> Option<Problem> {
        let first = |find: &dyn Fn(&Trial) -> Option<Problem>| {
            let mut trials = trials.iter().enumerate();
            trials.find_map(|(index, trial)| Some(Problem { input: Some(index), ..find(trial)? }))
        };
        match self {
            Self::Clean(allowed) => first(&|trial| {
                let is_allowed =
                    |kind| BUGS.iter().any(|(bug, name, _)| *name == kind && allowed.contains(bug));
                let mut findings = trial.findings.iter();
                findings.find(|(kind, _)| !is_allowed(*kind)).map(|(_, problem)| problem.clone())
            }),
            Self::Require(feature) => {
                let lacks = |trial: &Trial| {
                    trial.profile.as_ref().is_some_and(|it| it.use_of(feature).is_none())
                };
                let text = format!("no thread used {}", feature.noun());
                trials.iter().all(lacks).then(|| Problem::new(text))
            }
            Self::Forbid(feature) => first(&|trial| {
                let line = trial.profile.as_ref()?.use_of(feature)?;
                Some(Problem { line, ..Problem::new(format!("this uses {}", feature.noun())) })
            }),
            Self::AtMost(measure, bound) => first(&|trial| {
                let reading = trial.profile.as_ref()?.read(measure);
                let text = format!("it takes {}", amount(measure, rounded(reading.value)));
                let problem = Problem::new(text).advising(measure.wording().advice);
                (reading.value > bound).then_some(Problem { line: reading.line, ..problem })
            }),
        }
    }
}

/// Such as "4 sectors per request".
fn amount(measure: Measure, value: f64) -> String {
    let Wording { noun, per, .. } = measure.wording();
    format!("{value} {} per {per}", noun[usize::from(value != 1.0)])
}
