//! The checker and the simulator's counts bear out what the entries say.

use std::collections::BTreeSet;

use libtest_mimic::Failed;
use ptxplay_kernels::{CUDA, Entry, find};
use ptxplay_runtime::{Control, Options};
use ptxplay_simulator::{Counts, Profiler};

use crate::{Checked, job, launch_file};

/// A faulty entry gives the finding that it declares, and any other entry gives none.
/// `is_compiled` takes its CUDA through our own compiler.
pub fn findings(entry: &Entry, is_compiled: bool) -> Checked {
    let mut file = launch_file(entry)?;
    if is_compiled {
        file.set_cuda(file.cuda.clone().ok_or("there is no CUDA")?);
    }
    let job = job(entry, &file)?;
    let report = pollster::block_on(job.sanitize(&Options::default(), &Control::new()))?;
    let kinds: BTreeSet<_> = report.findings.iter().map(|finding| finding.kind).collect();
    assert_eq!(kinds, entry.finding.into_iter().collect());
    Ok(())
}

pub fn quoted_counts() -> Checked {
    for (name, sectors) in [("strided", 32.0), ("coalesced", 4.0)] {
        assert_eq!(line(name, "output[i] =")?.sectors_per_request(), Some(sectors), "{name}");
    }
    for (name, conflicts) in [("bank-conflicts", 31.0), ("padded-tile", 0.0)] {
        let counts = line(name, "= tile[x][y]")?;
        assert_eq!(counts.conflicts_per_request(), Some(conflicts), "{name}");
    }
    for (name, additions) in [("divergent-reduction", 47), ("sequential-reduction", 12)] {
        // There are 16 blocks, and an addition makes two loads and a store.
        let counts = line(name, "sums[t] +=")?;
        assert_eq!(counts.shared_requests, 16 * 3 * additions, "{name}");
    }
    Ok(())
}

/// The profile of the CUDA line that holds `code`.
fn line(name: &str, code: &str) -> Result<Counts, Failed> {
    let entry = find(name).ok_or("there is no such entry")?;
    let job = job(entry, &launch_file(entry)?)?;
    let mut profiler = Profiler::new(job.timeline(&Options::default())?);
    while !profiler.run(u64::MAX) {}
    let mut lines = (1..).zip(entry.text(CUDA).unwrap_or_default().lines());
    let (number, _) = lines.find(|(_, line)| line.contains(code)).ok_or("there is no such line")?;
    let mut profile = profiler.source_lines(job.source_file().ok_or("there is no line info")?);
    Ok(profile.remove(&number).ok_or("the line never ran")?.0)
}
