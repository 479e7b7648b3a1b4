//! Resource reports and occupancy.

use ptxplay_ptx::report::{self, Architecture, Limit, Resources, Usage};

use crate::{SAMPLE, module};

pub const BUILD_LOG: &str = include_str!("data/build.log");

pub const LISTING: &str = "\t.headerflags @\"EF_CUDA_TEXMODE_UNIFIED EF_CUDA_SM80\"
id | .section .text._Z3dotPf,\"ax\",@progbits
.sectionflags @\"SHF_BARRIERS=1\"
.sectioninfo @\"SHI_REGISTERS=12\"
MOV R1,... | .section .text._ZL3dotPf,\"axG\",@progbits,_ZL3dotPf,comdat
.globl _ZL3dotPf ; -- Begin function _ZL3dotPf
\t.section\t.text._Z3dotPf,\"ax\",@progbits
\t.sectioninfo\t@\"SHI_REGISTERS=8\"
\t.section\t.nv.info,\"\",@\"SHT_CUDA_INFO\"
\tcode for sm_86
\t\tFunction : plain
";

/// Name, architecture, registers, barriers, textures; shared, constant, stack and spill bytes.
fn rows(text: &str) -> Vec<String> {
    let row = |k: &Resources| {
        let counts = [k.registers, k.barriers, k.textures].map(|count| count.map(u64::from));
        let bytes = [
            k.shared_bytes,
            k.constant_bytes,
            k.stack_bytes,
            k.spill_store_bytes,
            k.spill_load_bytes,
        ];
        let figures =
            counts.iter().chain(&bytes).map(|n| n.map_or(" -".into(), |n| format!(" {n}")));
        format!(
            "{} {}{}",
            k.template(),
            k.architecture.as_deref().unwrap_or("-"),
            figures.collect::<String>()
        )
    };
    report::read(text).unwrap().kernels.iter().map(row).collect()
}

#[test]
fn a_build_log_gives_its_kernels() {
    let expected = [
        "k sm_75 48 1 0 256 376 160 8 12",
        "k sm_90a 1 0 0 0 0 0 0 0",
        "old - 47 - 2 44 352 60 - -",
        "linked sm_80 22 2 0 20000 360 24 - -",
        "cut_short sm_75 - - - - - - - -",
    ];
    assert_eq!(rows(BUILD_LOG), expected);
    assert_eq!(rows(&format!("\u{feff}{}", BUILD_LOG.replace('\n', "\r\n"))), expected);
    assert_eq!(rows(&BUILD_LOG.replace('\n', "\r").replace(' ', "\u{a0}")), expected);
}

#[test]
fn a_listing_gives_what_its_headers_say() {
    let expected =
        ["dot sm_80 12 1 - - - - - -", "dot sm_80 8 0 - - - - - -", "plain sm_86 - - - - - - - -"];
    assert_eq!(rows(LISTING), expected);
    assert!(report::read(LISTING).unwrap().notes[0].message.contains("cannot be run"));
}

#[test]
fn cuobjdump_gives_its_kernels() {
    let text = "arch = sm_61\nResource usage:\n Common:\n  GLOBAL:0\n Function helper:\n  REG:4 STACK:0\n \
                Function _Z1kPf:\n  REG:32 STACK:208 SHARED:64 LOCAL:0 CONSTANT[2]:8 CONSTANT[0]:920 TEXTURE:0";
    assert_eq!(rows(text), ["k sm_61 32 - 0 64 928 208 - -"]);
}

#[test]
fn a_report_may_have_no_kernel_but_other_text_is_no_report() {
    let report = report::read("ptxas info    : 304 bytes gmem\n").unwrap();
    assert_eq!((report.kernels.len(), report.global_bytes), (0, Some(304)));
    assert!(report::read("hello").is_err());
    assert!(report::read("s_endpgm").unwrap_err().message.contains("AMD"));
}

#[test]
fn a_report_annotates_its_ptx() {
    let module = module(SAMPLE);
    let own = Resources::of_kernel(&module, module.find_kernel("sample").unwrap());
    let figures = (own.registers, own.shared_bytes, own.constant_bytes, own.barriers, own.textures);
    assert_eq!(figures, (None, Some(256), Some(16), Some(1), Some(1)));
    assert_eq!(own.usage(64), None);

    let row = |target, registers| {
        format!(
            "ptxas info : Compiling entry function '_Z6samplePfi' for '{target}'\nptxas info : Used {registers} registers, 20000 bytes smem\n"
        )
    };
    let report = report::read(&(row("sm_75", 20) + &row("sm_90", 24))).unwrap();
    let annotated = own.clone().annotated(report.find(&own.name, "sm_90").unwrap());
    assert_eq!(
        (annotated.registers, annotated.barriers, annotated.line),
        (Some(24), Some(1), own.line)
    );
    assert_eq!(own.webgpu_excesses(256), Some(vec![]));
    assert_eq!(annotated.webgpu_excesses(257).unwrap().len(), 2);
}

#[test]
fn occupancy_is_what_nvidia_computes() {
    let letter = |limit: &Limit| match limit {
        Limit::Barriers => "x".to_owned(),
        other => other.to_string()[..1].to_owned(),
    };
    let mut seen = std::collections::BTreeSet::new();
    for line in include_str!("data/occupancy.txt").lines().filter(|line| !line.starts_with('#')) {
        let fields: Vec<_> = line.split(' ').collect();
        let number = |index: usize| fields[index].parse::<u32>().unwrap();
        let mut usage = Usage::new(number(1), number(2), number(3).into());
        usage.barriers = number(4);
        let occupancy = Architecture::named(fields[0]).unwrap().occupancy(usage);
        let limits: String = occupancy.limits.iter().map(letter).collect();
        assert_eq!(occupancy.blocks, number(5), "{line}");
        // Where barriers allow fewer blocks than all else, the header also names the runner-up.
        assert!(limits == fields[6] || limits == "x" && fields[6].ends_with('x'), "{line}");
        seen.insert(number(0));
    }
    assert_eq!(seen.len(), Architecture::ALL.len());
}

#[test]
fn the_curve_covers_every_whole_number_of_warps() {
    let curve: Vec<_> =
        Architecture::named("sm_90a").unwrap().curve(Usage::new(0, 32, 0)).collect();
    let point = |index: usize| (curve[index].0, curve[index].1.fraction);
    assert_eq!(
        (curve.len(), point(0), point(23), point(31)),
        (32, (32, 0.5), (768, 0.75), (1024, 1.0))
    );
    let absurd = Usage::new(u32::MAX, u32::MAX, u64::MAX);
    assert_eq!(Architecture::ALL[0].occupancy(absurd).blocks, 0);
}
