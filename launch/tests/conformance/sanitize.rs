//! The checker finds each faulty kernel's bug, and nothing in a correct one.

use std::path::Path;

use libtest_mimic::Failed;
use ptxplay_launch::{Finding, Runner};
use ptxplay_runtime::{Control, Options};

fn findings(path: &Path, options: &Options) -> Result<Vec<Finding>, Failed> {
    let report = pollster::block_on(super::open(path)?.sanitize(options, &Control::new()))?;
    assert_eq!(report.gap, None);
    Ok(report.findings)
}

/// A case that records what hardware makes of a mistake names its finding, and has only that kind.
pub fn finds_nothing_false(_: &Runner, path: &Path, options: &Options) -> Result<(), Failed> {
    let (findings, declared) = (findings(path, options)?, super::finding(path));
    assert!(declared.is_none() || !findings.is_empty(), "no {declared:?}");
    let unexpected = findings.iter().find(|finding| Some(finding.kind) != declared.as_deref());
    unexpected.map_or(Ok(()), |finding| Err((&finding.message).into()))
}

pub fn finds_the_marked_bug(_: &Runner, path: &Path, options: &Options) -> Result<(), Failed> {
    let mut options = options.clone();
    options.loop_budget = 10_000;
    let [finding] = &findings(path, &options)?[..] else { return Err("not one finding".into()) };
    let line = finding.visit.site.source.map(|source| source.line);
    assert_eq!(
        (finding.kind, line),
        (super::finding(path).unwrap().as_str(), Some(super::marked_line(path)))
    );
    assert!(!finding.advice.is_empty() && finding.message.to_string().contains(&finding.advice));
    Ok(())
}
