//! Runs snippets of PTX on rows of operands.
//!
//! A snippet reads the operands `a16`, `a32`, `a64`, `b16` and so on to `c64`, and leaves its
//! result in one of `d16`, `d32`, `d64` and `p`. It may use `t`, `v` and `w` of each size, `q` and the address `cell`.

use std::sync::LazyLock;

use ptxplay_launch::{Array, Element, Job, MemoryFiles, Outcome, Runner};
use ptxplay_runtime::{Control, Engine, Options};
use ptxplay_translator::{Math, Routes};

use crate::operands::Row;

pub static RUNNER: LazyLock<Runner> = LazyLock::new(Runner::new);

/// The device as it is, as a GPU with rough division, and as one with no fused `fma` either.
pub const ROUTES: [&[&str]; 3] = [&[], &["rough-floats"], &["rough-floats", "soft-fma"]];

pub fn exact() -> Options {
    let mut options = Options::on(Engine::Gpu);
    options.math = Some(Math::Exact);
    options
}

/// Native math, with the routes of these names forced.
pub fn native(routes: &[&str]) -> Options {
    let mut options = Options::on(Engine::Gpu);
    options.force = routes.iter().fold(Routes::default(), |all, name| all.with(name).unwrap());
    options
}

/// Each pattern, written out with every choice in its `{x|y}` groups.
pub fn forms(patterns: &[&str]) -> Vec<String> {
    let expand = |pattern: &&str| {
        let group = pattern
            .split_once('{')
            .and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
        let Some((before, (choices, after))) = group else { return vec![pattern.to_string()] };
        choices
            .split('|')
            .flat_map(|choice| forms(&[&format!("{before}{choice}{after}")]))
            .collect()
    };
    patterns.iter().flat_map(expand).collect()
}

/// Runs a kernel `k(in, out)` in blocks of 32, and gives `out`. `keys` go in the launch file.
pub fn launch(
    body: &str,
    input: &[u64],
    outputs: usize,
    threads: usize,
    keys: &str,
    options: &Options,
) -> Vec<u64> {
    output(&launch_job(body, input, outputs, threads, keys, options))
}

pub fn launch_job(
    body: &str,
    input: &[u64],
    outputs: usize,
    threads: usize,
    keys: &str,
    options: &Options,
) -> Outcome {
    let ptx = format!(
        ".version 8.1\n.target sm_90\n.address_size 64
        .entry k(.param .u64 in, .param .u64 out) {{
            .reg .b32 index, block;
            .reg .b64 from, to;
            mov.u32 index, %tid.x;
            mov.u32 block, %ctaid.x;
            mad.lo.u32 index, block, 32, index;
            ld.param.u64 from, [in];
            ld.param.u64 to, [out];
            {body}
        }}"
    );
    let toml = format!(
        "format = 1\nptx = 'k.ptx'\n{keys}
        buffers.in = {{ type = 'u64', file = 'in.npy' }}
        buffers.out = {{ type = 'u64', shape = [{outputs}] }}
        launches = [{{ kernel = 'k', grid = [{}], block = [32], args = ['in', 'out'] }}]",
        threads / 32
    );
    outcome(&toml, ptx, input, options)
}

/// Runs a launch file on its PTX and the buffer `in`, and gives `out`.
pub fn run_job(toml: &str, ptx: String, input: &[u64], options: &Options) -> Vec<u64> {
    output(&outcome(toml, ptx, input, options))
}

fn outcome(toml: &str, ptx: String, input: &[u64], options: &Options) -> Outcome {
    let bytes = input.iter().flat_map(|word| word.to_le_bytes()).collect();
    let mut files = MemoryFiles::default();
    files.insert("k.ptx", ptx);
    files
        .insert("in.npy", Array::new(Element::U64, &[input.len() as u64], bytes).unwrap().to_npy());
    Job::from_toml("k.toml", toml, &files)
        .and_then(|job| Ok(pollster::block_on(RUNNER.run(job, options, &Control::new()))?))
        .unwrap_or_else(|error| panic!("{error}"))
}

fn output(outcome: &Outcome) -> Vec<u64> {
    let words = outcome.buffer("out").unwrap().bytes().as_chunks().0;
    words.iter().map(|&word| u64::from_le_bytes(word)).collect()
}

/// The result of each snippet on each row.
pub fn run(snippets: &[String], rows: &[Row], keys: &str, options: &Options) -> Vec<Vec<u64>> {
    let mut body = String::from(
        ".reg .pred p, q;
        .reg .b64 cell;
        .local .align 8 .b8 scratch[32];
        mov.u64 cell, scratch;
        mad.wide.u32 from, index, 24, from;
        mad.wide.u32 to, index, 8, to;\n",
    );
    for bits in [16, 32, 64] {
        body += &format!(
            ".reg .b{bits} a{bits}, b{bits}, c{bits}, d{bits}, t{bits}, v{bits}, w{bits};\n"
        );
    }
    for (at, name) in ["a", "b", "c"].into_iter().enumerate() {
        body += &format!("ld.global.b64 {name}64, [from+{}];\n", 8 * at);
        body += &format!("cvt.u32.u64 {name}32, {name}64;\ncvt.u16.u64 {name}16, {name}64;\n");
    }
    for (at, snippet) in snippets.iter().enumerate() {
        let result = ["d64", "d32", "d16"].into_iter().find(|name| snippet.contains(name));
        let store = match result {
            Some(name) => format!("cvt.u64.u{} d64, {name}", &name[1..]),
            None => "selp.u64 d64, 1, 0, p".into(),
        };
        body +=
            &format!("{snippet};\n{store};\nst.global.b64 [to+{}], d64;\n", 8 * at * rows.len());
    }
    let results =
        launch(&body, rows.as_flattened(), snippets.len() * rows.len(), rows.len(), keys, options);
    results.chunks(rows.len()).map(<[u64]>::to_vec).collect()
}

/// Checks that `accepts` takes the GPU's result, then the simulator's, for every snippet and row.
pub fn compare(
    patterns: &[&str],
    rows: &[Row],
    keys: &str,
    options: &Options,
    accepts: impl Fn(u64, u64) -> bool,
) {
    let mut failures = Vec::new();
    // Drivers take more than twice as long over a kernel of twice the length.
    for snippets in forms(patterns).chunks(12) {
        let found = run(snippets, rows, keys, options);
        let wanted = run(snippets, rows, keys, &Options::on(Engine::Sim));
        for (snippet, (found, wanted)) in snippets.iter().zip(found.iter().zip(&wanted)) {
            let mut wrong = (0..rows.len())
                .filter(|&at| found[at] != wanted[at] && !accepts(found[at], wanted[at]));
            if let Some(at) = wrong.next() {
                let (row, found, wanted, more) = (rows[at], found[at], wanted[at], wrong.count());
                failures.push(format!(
                    "{snippet} on {row:x?}: {found:x}, not {wanted:x} ({more} more)"
                ));
            }
        }
    }
    assert!(failures.is_empty(), "with {:?} {keys}\n{}", options.force, failures.join("\n"));
}

pub fn identical(patterns: &[&str], rows: &[Row], options: &Options) {
    compare(patterns, rows, "", options, |_, _| false);
}
