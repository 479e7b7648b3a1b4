//! Mangled names, the types in them, and explanations.

use ptxplay_ptx::{Module, Type, demangle, explain, short_name};

use crate::{HEADER, SAMPLE, module};

fn kernels(names: &[&str], parameters: usize) -> Module {
    let list: Vec<_> = (0..parameters).map(|index| format!(".param .u64 p{index}")).collect();
    let entries = names.iter().map(|name| format!(".entry {name}({}) {{}}\n", list.join(", ")));
    module(&format!("{HEADER}{}", entries.collect::<String>()))
}

#[test]
fn names_are_demangled() {
    for (name, long, short) in [
        ("_Z4kAddPfS_i", "kAdd(float*, float*, int)", "kAdd"),
        ("_ZN2ns3sumILi64EEEvPKf", "ns::sum<64>(float const*)", "ns::sum<64>"),
        ("_ZN4demo5scale17h0123456789abcdefE", "demo::scale", "demo::scale"),
        ("f", "f", "f"),
        ("_Z9cut", "_Z9cut", "_Z9cut"),
    ] {
        assert_eq!((demangle(name).as_str(), short_name(name).as_str()), (long, short));
    }
}

#[test]
fn a_kernel_is_found_by_any_name_that_is_its_alone() {
    let module = kernels(&["_Z5scalePf", "_Z5scalePd", "_ZN2ns3sumILi64EEEvPKf", "plain"], 1);
    let find = |name| module.find_kernel(name).map(|id| id.0).map_err(|e| e.help.unwrap());
    for name in ["_ZN2ns3sumILi64EEEvPKf", "ns::sum<64>", "ns::sum", "sum"] {
        assert_eq!(find(name), Ok(2));
    }
    assert_eq!(find("scale(double *)"), Ok(1));
    assert_eq!(find("scale").unwrap_err(), "name one of `scale(float*)`, `scale(double*)`");
    assert_eq!(find("Plian").unwrap_err(), "did you mean `plain`?");
    assert!(find("other").unwrap_err().starts_with("the kernels are `scale`"));
}

#[test]
fn parameters_get_their_source_types() {
    let name = "_Z1kIdEvPKT_P6float4PPhjP6__halfP4PairIPfiEPA16_fPFffERKi";
    let types = kernels(&[name], 9).functions[0].source_types().unwrap();
    let facts: Vec<_> =
        types.iter().map(|t| (t.indirection, t.is_const, t.element, t.lanes)).collect();
    let expected = [
        (1, true, Some(Type::F64), 1),
        (1, false, Some(Type::F32), 4),
        (2, false, Some(Type::U8), 1),
        (0, false, Some(Type::U32), 1),
        (1, false, Some(Type::F16), 1),
        (1, false, None, 1),
        (1, false, Some(Type::F32), 1),
        (1, false, None, 1),
        (1, true, Some(Type::S32), 1),
    ];
    assert_eq!(facts, expected, "{types:#?}");
    assert_eq!(kernels(&["plain"], 1).functions[0].source_types(), None);
    assert_eq!(kernels(&["_Z1kPf"], 2).functions[0].source_types(), None);
}

#[test]
fn words_are_explained() {
    let mnemonics =
        SAMPLE.lines().filter_map(|line| line.strip_prefix("    ")?.split([' ', ';']).next());
    let words = mnemonics.chain(["%ctaid.y", "%laneid", "0f3FB8AA3B", ".f16", "cp.async.wait_all"]);
    let mut text = String::new();
    for word in std::collections::BTreeSet::from_iter(words) {
        let Some(explanation) = explain(word) else { continue };
        text += &format!("{word}: {}\n", explanation.summary);
        text.extend(
            explanation.suffixes.iter().map(|(suffix, meaning)| format!("  {suffix}: {meaning}\n")),
        );
    }
    insta::assert_snapshot!(text);
    assert_eq!(explain("%r1"), None);
}
