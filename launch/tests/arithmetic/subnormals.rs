//! Native math keeps subnormal numbers, in careful shaders and by watching for them.

use ptxplay_launch::{Job, MemoryFiles};
use ptxplay_runtime::{Control, Engine, Options};
use ptxplay_translator::{Math, Subnormals};

use crate::harness::{ROUTES, RUNNER, compare, launch_job, native};
use crate::operands::{F32, Random, Row, row_count};

/// A number of this exponent field. Below 1 it is subnormal.
fn number(random: &mut Random, field: i64) -> u64 {
    let significand = random.pattern(23) | 1 << 23;
    let magnitude = match field {
        ..=0 => significand.unbounded_shr((1 - field) as u32),
        _ => ((field.min(254) as u64 - 1) << 23) + significand,
    };
    random.below(2) << 31 | magnitude
}

/// Products and addends near the subnormals, which often cancel.
fn underflowing_rows() -> Vec<Row> {
    let mut random = Random(3);
    let mut row = || {
        let product = random.below(60) as i64 - 28;
        let first = random.below(150) as i64 - 22;
        let [a, b] = [first, product + 127 - first].map(|field| number(&mut random, field));
        let rounded = f32::from_bits(a as u32) * f32::from_bits(b as u32);
        let c = match random.below(3) {
            0 => u64::from((-rounded).to_bits()) ^ random.below(4) << random.below(23),
            _ => {
                let field = random.below(30) as i64 - 24;
                number(&mut random, field)
            }
        };
        [a, b, c]
    };
    (0..row_count()).map(|_| row()).collect()
}

#[test]
fn results_round_to_subnormals() {
    let forms = [
        "{add|sub}.rn.f32 d32, a32, c32",
        "mul.rn.f32 d32, a32, b32",
        "fma.{rn|rz|rm|rp}.f32 d32, a32, b32, c32",
        "div.rn.f32 d32, c32, {a32|b32}",
        "{sqrt.rn|rcp.rn|cvt.rmi.f32|cvt.rpi.f32}.f32 d32, c32",
        // A driver must not take a test of a subnormal's bits for a comparison of floats.
        "mul.rn.f32 t32, a32, b32; {div.rn.f32 d32, t32, 3.0|setp.eq.f32 p, t32, 0.0}",
        "mul.rn.f32 t32, a32, b32; fma.{rn|rp}.f32 d32, t32, 1e30, 1.0",
        "add.rn.f32 t32, a32, c32; and.b32 t32, t32, 0x7fffffff; setp.eq.u32 p, t32, 0",
        "cvt.sat.f32.f32 t32, c32; fma.{rm|rp}.f32 d32, t32, -252.0, 0f4B400001",
    ];
    for routes in ROUTES {
        compare(&forms, &underflowing_rows(), "", &native(routes), |a, b| F32.both_nan(a, b));
    }
}

#[test]
fn approximations_take_and_give_subnormals() {
    let rows: Vec<Row> =
        underflowing_rows().into_iter().map(|[.., c]| [c & !(1 << 31), 0, 0]).collect();
    let forms = [
        "{lg2|rsqrt|sqrt}.approx.f32 d32, a32",
        "div.{approx|full}.f32 d32, a32, 3.0",
        "rem.u32 w32, a32, 1000; cvt.rn.f32.u32 t32, w32; fma.rn.f32 t32, t32, -0.03, -121.0; ex2.approx.f32 d32, t32",
    ];
    compare(&forms, &rows, "", &native(&[]), |a, b| a.abs_diff(b) <= 3);
}

#[test]
fn atomic_sums_flush_in_global_memory_alone() {
    let sum = |address: &str| {
        format!("{address}; st.f32 [w64], a32; red.add.f32 [w64], c32; ld.f32 d32, [w64]")
    };
    let shared = sum(
        ".shared .f32 slots0[32]; mov.u32 w32, %tid.x; cvta.shared.u64 w64, slots0; mad.wide.u32 w64, w32, 4, w64",
    );
    for form in [shared, sum("mov.u64 w64, to")] {
        compare(&[&form], &underflowing_rows(), "", &native(&[]), |_, _| false);
    }
}

/// A loop of random operations on three numbers, some of which pass through shared memory.
fn random_kernel(random: &mut Random) -> String {
    const STEPS: [&str; 14] = [
        "add.rn.f32 R, R, X",
        "sub.rn.f32 R, R, R",
        "mul.rn.f32 R, R, X",
        "fma.rn.f32 R, R, X, X",
        "fma.rn.f32 R, R, R, R",
        "fma.rn.f32 R, X, R, R",
        "min.f32 R, R, X",
        "neg.f32 R, R",
        "setp.lt.f32 q, R, X; selp.f32 R, R, X, q",
        "cvt.rmi.f32.f32 R, R",
        "abs.f32 f0, R; sqrt.rn.f32 R, f0",
        "div.rn.f32 R, R, 3.0",
        "st.shared.f32 [own], R; bar.sync 0; ld.shared.f32 R, [other]; bar.sync 0",
        "ld.global.f32 R, [from+8]",
    ];
    const CONSTANTS: [&str; 5] = ["0.3", "1e-9", "0.0", "-1e-20", "1.5"];
    let mut steps = String::new();
    for _ in 0..3 + random.below(6) {
        for letter in STEPS[random.below(14) as usize].chars().chain([';', '\n']) {
            match letter {
                'X' if random.below(3) == 0 => steps += CONSTANTS[random.below(5) as usize],
                'X' | 'R' => steps += &format!("f{}", random.below(3)),
                _ => steps.push(letter),
            }
        }
    }
    format!(
        ".reg .f32 f<3>; .reg .pred q; .reg .u32 own, other, n;
        .shared .f32 slots[32];
        mov.u32 own, slots; mov.u32 n, %tid.x; mad.lo.u32 own, n, 4, own; xor.b32 other, own, 4;
        mad.wide.u32 from, index, 16, from; mad.wide.u32 to, index, 16, to;
        ld.global.f32 f0, [from]; ld.global.f32 f1, [from+4]; ld.global.f32 f2, [from+12];
        mov.u32 n, 0;
        again: {steps} add.u32 n, n, 1; setp.lt.u32 q, n, 2; @q bra again;
        st.global.f32 [to], f0; st.global.f32 [to+4], f1; st.global.f32 [to+8], f2;"
    )
}

/// Each launch has numbers of a few sizes only, so that many stay on the watching shader, some
/// close to its limits.
#[test]
fn a_watching_shader_misses_no_subnormal() {
    let mut random = Random(11);
    let (mut watched, mut kept) = (0, 0);
    for number_of_kernel in 0..row_count() / 128 {
        let body = random_kernel(&mut random);
        let options = native(ROUTES[number_of_kernel % ROUTES.len()]);
        for _ in 0..24 {
            let fields = [(); 4]
                .map(|()| [127, 127, 107, 88, 86, 64, 25, 23, 1, -5][random.below(10) as usize]);
            let pair = |at: usize| {
                let [low, high] = [0, 1].map(|half| number(&mut random, fields[at % 2 * 2 + half]));
                low | high << 32
            };
            let input: Vec<_> = (0..64).map(pair).collect();
            let [found, wanted] = [&options, &Options::on(Engine::Sim)]
                .map(|options| launch_job(&body, &input, 64, 32, "", options));
            let words = |outcome: &ptxplay_launch::Outcome| -> Vec<u64> {
                let bytes = outcome.buffer("out").unwrap().bytes();
                bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word).into()).collect()
            };
            let agrees = |(a, b): (u64, u64)| a == b || F32.both_nan(a, b);
            assert!(
                words(&found).into_iter().zip(words(&wanted)).all(agrees),
                "{body}\n{fields:?}"
            );
            match found.launches[0].shader.as_ref().unwrap().subnormals {
                Subnormals::Kept => kept += 1,
                Subnormals::Watched { .. } => watched += 1,
            }
        }
    }
    assert!(watched > 50 && kept > 50, "{watched} watched, {kept} careful");
}

/// Runs `fill`, so that only the GPU has the buffers, and then `kernel`.
fn after_fill(kernel: &str, value: f32, math: Math) -> (Vec<f32>, Subnormals) {
    let source = format!(
        "__global__ void fill(float *x, float *y, float v) {{ x[threadIdx.x] = v; y[threadIdx.x] = 7; }}
        __global__ void k(float *x, float *y, int n) {{ int i = threadIdx.x; float v = x[i]; {kernel} }}"
    );
    let toml = format!(
        "format = 1\ncuda = 'k.cu'
        buffers.x = {{ type = 'f32', shape = [2] }}
        buffers.y = {{ type = 'f32', shape = [2] }}
        launches = [
            {{ kernel = 'fill', grid = [1], block = [2], args = ['x', 'y', {value:e}] }},
            {{ kernel = 'k', grid = [1], block = [2], args = ['x', 'y', 130] }},
        ]"
    );
    let files = MemoryFiles::from_iter([("k.cu", source.as_str())]);
    let job = Job::from_toml("k.toml", &toml, &files).unwrap();
    let mut options = Options::on(Engine::Gpu);
    options.math = Some(math);
    let outcome = pollster::block_on(RUNNER.run(job, &options, &Control::new())).unwrap();
    let firsts =
        ["x", "y"].map(|name| outcome.buffer(name).unwrap().bytes()[..4].try_into().unwrap());
    (
        firsts.map(f32::from_le_bytes).to_vec(),
        outcome.launches[1].shader.as_ref().unwrap().subnormals,
    )
}

const HALVE: &str = "for (int j = 0; j < n; j++) v = fmaf(v, 0.5f, v * 0.0f);";
/// 2^-130.
const HALVED: f32 = f32::from_bits(1 << 19);

#[test]
fn a_launch_in_place_runs_again_on_its_own_input() {
    let kernel = format!("{HALVE} x[i] = v;");
    assert_eq!(after_fill(&kernel, 1.0, Math::Native), (vec![HALVED, 7.0], Subnormals::Kept));
    let (large, watched) = (2f32.powi(120), Subnormals::Watched { needs_undo: true });
    assert_eq!(after_fill(&kernel, large, Math::Native), (vec![2f32.powi(-10), 7.0], watched));
}

#[test]
fn what_a_flush_made_a_launch_write_is_undone() {
    let kernel = format!("{HALVE} if (v == 0) y[i] = 1;");
    assert_eq!(after_fill(&kernel, 1.0, Math::Native).0, [1.0, 7.0]);
    let kernel = format!("{HALVE} y[v == 0 ? 0 : 1] = 1;");
    assert_eq!(after_fill(&kernel, 1.0, Math::Native).0, [1.0, 7.0]);
}

#[test]
fn a_launch_that_only_overwrites_needs_no_copy() {
    let kernel = format!("{HALVE} if (v > 3) v = sinf(v); y[i] = v;");
    assert_eq!(after_fill(&kernel, 1.0, Math::Native), (vec![1.0, HALVED], Subnormals::Kept));
    assert_eq!(after_fill(&kernel, 0.0, Math::Native).1, Subnormals::Watched { needs_undo: false });
}

#[test]
fn fast_math_watches_nothing() {
    let (found, subnormals) =
        after_fill(&format!("{HALVE} y[i] = v / 3;"), 3.0 * 2f32.powi(120), Math::Fast);
    assert_eq!(subnormals, Subnormals::Kept);
    assert!((found[1] * 1024.0 - 1.0).abs() < 1e-6);
}
