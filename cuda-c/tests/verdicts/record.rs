//! Asks nvcc for the verdicts.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use ptxplay_ptx::Module;

use crate::{Case, FILES};

const OPTIONS: &str = "-cubin -keep -w -Xcudafe --error_limit=1000 -Xptxas -O0";
/// The flags of the `flag` verdict. Before sm_60 there is no `atomicAdd` for doubles.
const FLAGS: &str =
    "--expt-relaxed-constexpr -include cstdint -include cfloat -include cinttypes -arch=sm_52";

/// `VERDICTS` may name one file. Without it, all are recorded.
#[test]
#[ignore = "needs nvcc"]
fn record() {
    let only = std::env::var("VERDICTS").ok();
    for (file, text) in FILES.iter().filter(|(file, _)| only.as_ref().is_none_or(|it| it == file)) {
        eprintln!("{file}");
        let cases: Vec<_> = text.lines().filter_map(|line| Case::of(file, line)).collect();
        let size = if *file == "alone" { 1 } else { cases.len() };
        let mut verdicts = cases.chunks(size).flat_map(verdicts);
        let line = |line: &str| match Case::of(file, line) {
            Some(case) => format!("{} {}\n", verdicts.next().unwrap(), case.text),
            None => format!("{line}\n"),
        };
        let recorded: String = text.lines().map(line).collect();
        std::fs::write(format!("tests/verdicts/cases/{file}.txt"), recorded).unwrap();
    }
}

fn verdicts(cases: &[Case]) -> Vec<String> {
    let mut found = HashMap::new();
    sift(cases.iter().collect(), "-arch=sm_80", &mut |case, module| {
        let verdict = match case.verdict {
            "lacking" | "mistake" => case.verdict.to_owned(),
            _ => case.run(module),
        };
        found.insert(case.text, verdict.replace(' ', ""));
    });
    let refused = cases.iter().filter(|case| !found.contains_key(case.text)).collect();
    sift(refused, FLAGS, &mut |case, _| _ = found.insert(case.text, "flag".to_owned()));
    cases
        .iter()
        .map(|case| found.get(case.text).map_or("error", String::as_str).to_owned())
        .collect()
}

/// Calls `accept` for each case that nvcc compiles. It finds some errors only once others are gone.
fn sift<'a>(mut cases: Vec<&'a Case>, flags: &str, accept: &mut dyn FnMut(&'a Case, &Module)) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    while let Some(frame) = cases.first().map(|case| case.frame()) {
        let source: String = cases.iter().map(|case| case.source()).collect();
        std::fs::write(folder.join("verdicts.cu"), format!("{frame}{source}")).unwrap();
        let mut command = Command::new("nvcc");
        command.current_dir(folder).args(OPTIONS.split(' ')).args(flags.split(' '));
        let output = command.arg("verdicts.cu").output().unwrap();
        if output.status.success() {
            let ptx = std::fs::read_to_string(folder.join("verdicts.ptx")).unwrap();
            let module = ptxplay_ptx::parse(&ptx).unwrap().remove(0);
            return cases.into_iter().for_each(|case| accept(case, &module));
        }
        let (errors, before) = (String::from_utf8_lossy(&output.stderr), cases.len());
        if before == 1 {
            return;
        }
        let mut lines = frame.lines().count() + 1..;
        cases.retain(|case| {
            let place = format!("verdicts.cu({}): ", lines.next().unwrap());
            let is_named = case.namespace.as_ref().is_some_and(|name| errors.contains(name));
            !is_named && !errors.lines().any(|error| error.starts_with(&place))
        });
        if cases.len() == before {
            eprintln!("this names no case, so its cause is better in alone.txt: {errors}");
            sift(cases.split_off(before / 2), flags, accept);
        }
    }
}
