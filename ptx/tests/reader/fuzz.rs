//! Mutated texts never panic, and what loads keeps the promises that engines rely on.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for a longer or another run.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use ptxplay_ptx::report::{self, Architecture, Resources};
use ptxplay_ptx::*;
use ptxplay_source::Diagnostic;

use crate::SAMPLE;
use crate::reports::{BUILD_LOG, LISTING};

pub fn config(cases: u32) -> ProptestConfig {
    let seeded = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    proptest::test_runner::contextualize_config(seeded)
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "{", "}", "[", "]", "(", ")", "<", ">", ",", ";", "|", "!", "_", "-", "+", ":", "@", "=", "\"",
    "/*", "*/", "//", "\n", "\r", "\0", "é", "\u{feff}", "\u{a0}", "#", "0", "-1", "16", "1.5", "[]",
    "4294967295", "9223372036854775808", "18446744073709551615", ".v2", ".v4", ".pred", ".b8",
    ".f64", ".b128", ".extern", ".reg", ".param", ".x", ".b3", ".h10", "%tid", "%clock64",
    "\n.version 1.4\n", "\n- ", "\n7\n", "\nFatbin ptx code:\n", "\n.alias twice, twice;\n",
];

/// An action, a place, and a place to copy from.
type Edit = (u8, Index, Index);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec((0..16u8, any::<Index>(), any::<Index>()), 1..4)
}

fn mutate(text: &str, edits: &[Edit]) -> String {
    let is_word =
        |byte: &u8| byte.is_ascii_alphanumeric() || b"_%".contains(byte) || !byte.is_ascii();
    let words = text.as_bytes().chunk_by(|a, b| (is_word(a) || *a == b'.') && is_word(b));
    let mut words: Vec<_> = words.map(|word| std::str::from_utf8(word).unwrap()).collect();
    for (action, place, other) in edits {
        let (at, from) = (place.index(words.len()), other.index(words.len()));
        match action {
            0..3 => words[at] = "",
            3..6 => words[at] = *other.get(PIECES),
            6..9 => words.insert(at, *other.get(PIECES)),
            9..13 => words[at] = words[from],
            13..15 => drop(
                words.splice(at..at, words[from..].iter().take(30).copied().collect::<Vec<_>>()),
            ),
            _ => words.truncate(at + 1),
        }
    }
    words.concat()
}

fn check_operand(module: &Module, function: &Function, operand: &Operand) {
    let check = |operand| check_operand(module, function, operand);
    match operand {
        Operand::Register(id) | Operand::Not(id) | Operand::Selected { register: id, .. } => {
            assert!((id.0 as usize) < function.registers.len());
        }
        Operand::Variable { id, .. } => assert!((id.0 as usize) < module.variables.len()),
        Operand::Function(id) => assert!(module[*id].address_taken),
        Operand::Label(target) => assert!((*target as usize) < function.body.len()),
        Operand::Labels(list) => {
            assert!(list.iter().all(|&at| (at as usize) < function.body.len()))
        }
        Operand::Address { base, .. } => check(base),
        Operand::Texture { handle, coordinates } => {
            coordinates.iter().chain([&**handle]).for_each(check)
        }
        Operand::Vector(parts) => parts.iter().for_each(check),
        Operand::Pair(pair) => pair.iter().for_each(check),
        Operand::Call(call) => {
            call.results.iter().chain(&call.arguments).for_each(check);
            if let Callee::Direct(id) = call.callee {
                assert_eq!(call.arguments.len(), module[id].parameters.len());
                assert_eq!(call.results.len(), module[id].results.len());
            }
        }
        Operand::Immediate(_) | Operand::Special(_) | Operand::Sink => {}
    }
}

fn check_message(message: &Diagnostic, text: &str) {
    assert!(
        text.get(message.span.start as usize..message.span.end as usize).is_some(),
        "{message:?}"
    );
    assert!(!message.render("fuzz", text).is_empty());
}

fn check_ptx(text: &str) {
    let modules = match parse(text) {
        Ok(modules) => modules,
        Err(errors) => return errors.iter().for_each(|error| check_message(error, text)),
    };
    for module in &modules {
        module.notes.iter().for_each(|note| check_message(note, text));
        for kernel in module.kernels() {
            let refusals = module.refusals(kernel);
            refusals.iter().for_each(|refusal| check_message(refusal, text));
            assert!(Resources::of_kernel(module, kernel).barriers <= Some(16));
            let _ = module[kernel].source_types();
            for function in module
                .reachable(kernel)
                .into_iter()
                .map(|id| &module[id])
                .filter(|_| refusals.is_empty())
            {
                assert!(
                    function.builtin.is_some() || function.body.last().unwrap().guard.is_none()
                );
                let operands = function.body.iter().flat_map(|instruction| &instruction.operands);
                operands.for_each(|operand| check_operand(module, function, operand));
            }
        }
        for variable in &module.variables {
            let Some(initialiser) = &variable.initialiser else { continue };
            assert!(initialiser.bytes.len() as u64 <= variable.bytes);
            assert!(
                initialiser
                    .relocations
                    .iter()
                    .all(|r| r.offset + u64::from(r.bytes) <= variable.bytes)
            );
        }
    }
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn ptx(edits in edits(), margin in prop::sample::select(&["", "", "", "- ", "1: "][..])) {
        let text = mutate(&SAMPLE.replace('\n', &format!("\n{margin}")), &edits);
        check_ptx(&text);
        text.split_whitespace().filter(|word| !SAMPLE.contains(word)).for_each(|word| drop(explain(word)));
    }

    #[test]
    fn reports(edits in edits(), text in prop::sample::select(&[BUILD_LOG, LISTING][..])) {
        for kernel in report::read(&mutate(text, &edits)).map_or(vec![], |report| report.kernels) {
            let _ = kernel.template();
            let occupancy = kernel.usage(256).map(|usage| Architecture::ALL[14].occupancy(usage));
            prop_assert!(occupancy.is_none_or(|occupancy| (0.0..=1.0).contains(&occupancy.fraction)));
        }
    }

    #[test]
    fn mangled_names(name in "_Z(N|E|I|P|K|F|R|S_|S0_|T_|A4_|Li1E|Dp|J|v|f|i|1k|2ns|6float4){1,24}") {
        check_ptx(&SAMPLE.replace("_Z6samplePfi", &name));
    }
}
