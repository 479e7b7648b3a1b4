//! The checker finds each mistake in `checker/`, and nothing in the correct kernels beside it.
//!
//! Every kernel takes a buffer of zeros and the number 5. `// N threads` or `// B x N threads` after
//! its heading gives its launch, and `// finds KIND` marks the line to be named. Where that goes on
//! `, not in nvcc's` or `, not in nvcc's -O`, those builds no longer show the mistake.
//!
//! `NAME.nvcc.ptx` and `NAME.debug.ptx` are what `checker/build.sh` made with nvcc 12.9.

use ptxplay_ptx::{AddressMap, FunctionId, Module};
use ptxplay_simulator::{Checker, Launch, Memory, Program, Stage, Timeline};

use crate::support::ptx;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Build {
    Ours,
    Nvcc,
    Debug,
}

/// The kind and the line of each finding.
fn findings(
    module: &Module,
    kernel: FunctionId,
    [blocks, threads]: [u32; 2],
) -> Vec<(String, u32)> {
    let addresses = AddressMap::new(module, 1).unwrap();
    let program = Program::new(module, kernel, &addresses).unwrap();
    let buffer = addresses.buffer(0);
    let arguments =
        vec![addresses.address(buffer).to_le_bytes().into(), 5_i32.to_le_bytes().into()];
    let launch = Launch::new([blocks, 1, 1], [threads, 1, 1], arguments);
    let mut memory = Memory::new(module, addresses);
    memory.set(buffer, vec![0; 1 << 14]);
    let mut checker =
        Checker::new(Timeline::new(memory, vec![Stage::new(&program, launch, 1).unwrap()]));
    assert!(checker.run(1 << 20));
    let issues = checker.issues().filter(|issue| !issue.kind.is_note());
    let fault = checker.timeline().fault_visit().filter(|_| !checker.explains_fault());
    let all = issues
        .map(|it| (format!("{:?}", it.kind), it.visit))
        .chain(fault.map(|it| ("a fault".to_owned(), it)));
    all.map(|(kind, visit)| (kind, visit.site.source.map_or(0, |source| source.line))).collect()
}

fn check(source: &str, ptx: &str, build: Build) {
    let module = ptxplay_ptx::parse(ptx).unwrap().remove(0);
    let lines = Vec::from_iter((1..).zip(source.lines()));
    let mut wrong = Vec::new();
    for text in lines.split(|(_, line)| line.is_empty()) {
        let Some((_, heading)) = text.iter().find(|(_, line)| line.starts_with("KERNEL(")) else {
            continue;
        };
        let name = heading.split(['(', ')']).nth(1).unwrap();
        let sizes =
            heading.rsplit("// ").next().unwrap().split(' ').filter_map(|word| word.parse().ok());
        let sizes = Vec::from_iter([1].into_iter().chain(sizes));
        let marked =
            text.iter().find_map(|(number, line)| Some((line.split_once("// finds ")?.1, *number)));
        let found =
            findings(&module, module.find_kernel(name).unwrap(), *sizes.last_chunk().unwrap());
        let is_right = match marked
            .map(|(mark, line)| (mark.split_once(", not in ").unwrap_or((mark, "")), line))
        {
            None => found.is_empty(),
            Some(((kind, _), line)) if build == Build::Ours => found == [(kind.to_owned(), line)],
            Some(((_, "nvcc's"), _)) => true,
            Some(((_, "nvcc's -O"), _)) if build == Build::Nvcc => true,
            // nvcc gives some instructions no line, and those of `-G`'s calls a header's.
            Some(((kind, _), _)) => !found.is_empty() && found.iter().all(|(it, _)| it == kind),
        };
        wrong.extend((!is_right).then(|| format!("{name}: {found:?}, and not {marked:?}")));
    }
    assert!(wrong.is_empty(), "{build:?}:\n{}", wrong.join("\n"));
}

macro_rules! sources {
    ($($name:ident)*) => {$(
        mod $name {
            use super::*;

            const SOURCE: &str = include_str!(concat!("checker/", stringify!($name), ".cu"));

            fn built(suffix: &str) -> String {
                let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compiler/checker");
                std::fs::read_to_string(format!("{folder}/{}.{suffix}.ptx", stringify!($name))).unwrap()
            }

            #[test]
            fn in_our_build() {
                check(SOURCE, &ptx(SOURCE), Build::Ours);
            }

            #[test]
            fn in_nvccs_build() {
                check(SOURCE, &built("nvcc"), Build::Nvcc);
            }

            #[test]
            fn in_nvccs_debug_build() {
                check(SOURCE, &built("debug"), Build::Debug);
            }
        }
    )*};
}

sources!(barriers copies lanes matrices pointers ranges unset);
