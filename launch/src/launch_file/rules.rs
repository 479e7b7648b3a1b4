//! `[exercise.rules]`: what an answer must do besides giving the right results.

use std::collections::BTreeMap;

use crate::limits;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// The checker's findings that fail no answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) allow: Vec<Bug>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) require: Vec<Feature>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) forbid: Vec<Feature>,
    #[serde(default, deserialize_with = "bounds", skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) at_most: BTreeMap<Measure, f64>,
    /// Instructions that warps may run on one input.
    #[serde(default, deserialize_with = "steps", skip_serializing_if = "Option::is_none")]
    pub(crate) steps: Option<u64>,
}

/// What the checker finds in a run that goes on to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Bug {
    Race,
    Uninitialised,
    DivergentBarrier,
    WarpMask,
    MissingLane,
    MissingWait,
    MatrixAlignment,
    DanglingPointer,
    ForeignPointer,
    AddressSpace,
    PastRow,
    DivisionByZero,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Feature {
    SharedMemory,
    Barrier,
    Atomic,
    Shuffle,
    Vote,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Measure {
    SectorsPerRequest,
    BankConflicts,
    GlobalReadsPerThread,
    SharedReadsPerThread,
    AtomicsPerBlock,
    GlobalAtomicsPerBlock,
    DivergentBranchesPerWarp,
}

fn bounds<'de, D: Deserializer<'de>>(keys: D) -> Result<BTreeMap<Measure, f64>, D::Error> {
    let bounds = BTreeMap::<Measure, f64>::deserialize(keys)?;
    match bounds.values().all(|&bound| bound >= 0.0) {
        true => Ok(bounds),
        false => Err(Error::custom("a bound must be 0 or more")),
    }
}

fn steps<'de, D: Deserializer<'de>>(key: D) -> Result<Option<u64>, D::Error> {
    match u64::deserialize(key)? {
        steps @ 1..=limits::MARKING_STEPS => Ok(Some(steps)),
        _ => Err(Error::custom(format!("`steps` is from 1 to {}", limits::MARKING_STEPS))),
    }
}
