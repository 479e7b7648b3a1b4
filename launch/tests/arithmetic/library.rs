//! The math functions of our CUDA C compiler stay within their documented errors, on both engines.
//! With `--nocapture`, the test prints the greatest errors that it met.

use std::f64::consts::FRAC_PI_2;

use ptxplay_runtime::{Engine, Options};

use crate::harness::{native, run_job};
use crate::operands::{Random, row_count};
use crate::precise::{LN2, Real, real};

struct Function {
    name: &'static str,
    /// The most steps allowed from the correctly rounded result.
    ulps: u32,
    /// Gives the result where it or an operand is zero or not finite, and otherwise any other number.
    edge: fn(f64, f64) -> f64,
    inside: fn(Real, Real) -> Real,
}

const BINARY: [&str; 5] = ["fmod", "pow", "atan2", "hypot", "rhypot"];

macro_rules! functions {
    (|$x:ident, $y:ident| $($name:ident, $ulps:literal, $edge:expr, $inside:expr;)*) => {
        #[allow(unused_variables)]
        const FUNCTIONS: &[Function] = &[$(Function {
            name: stringify!($name),
            ulps: $ulps,
            edge: |$x, $y| $edge,
            inside: |$x, $y| $inside,
        }),*];
    };
}

functions! { |x, y|
    exp, 1, x.exp(), x.exp();
    exp2, 1, x.exp2(), (x * *LN2).exp();
    exp10, 1, 10f64.powf(x), real(10.).pow(x);
    expm1, 1, x.exp_m1(), x.expm1();
    log, 1, x.ln(), x.ln();
    log2, 1, x.log2(), x.ln() / *LN2;
    log10, 1, x.log10(), x.ln() / real(10.).ln();
    log1p, 1, x.ln_1p(), x.ln1p();
    pow, 1, x.powf(y), x.abs().pow(y).signed(real(x.near().powf(y.near())));
    fmod, 0, x % y, real(x.near() % y.near());
    rsqrt, 1, x.sqrt().recip(), x.pow(real(-0.5));
    cbrt, 1, x.cbrt(), x.abs().pow(real(1.) / 3.).signed(x);
    rcbrt, 1, x.cbrt().recip(), x.abs().pow(real(-1.) / 3.).signed(x);
    hypot, 1, x.hypot(y), (x * x + y * y).sqrt();
    rhypot, 1, 1. / if x.is_finite() && y.is_finite() { x.abs().max(y.abs()) } else { x.hypot(y) }, (x * x + y * y).pow(real(-0.5));
    sin, 1, x.sin(), x.sin_cos().0;
    cos, 1, x.cos(), x.sin_cos().1;
    tan, 2, x.tan(), x.sin_cos().0 / x.sin_cos().1;
    sinpi, 1, (x % 1.).copysign(x), x.sin_cos_pi().0;
    cospi, 1, 2. * ((x % 1.).abs() - 0.5).abs(), x.sin_cos_pi().1;
    asin, 1, x.asin(), x.atan2((-x * x + 1.).sqrt());
    acos, 1, x.acos(), (-x * x + 1.).sqrt().atan2(x);
    atan, 1, x.atan(), x.atan2(real(1.));
    atan2, 2, x.atan2(y), x.atan2(y);
    sinh, 1, x.sinh(), (x.expm1() - (-x).expm1()) / 2.;
    cosh, 1, x.cosh(), (x.exp() + (-x).exp()) / 2.;
    tanh, 1, x.tanh(), (x * 2.).expm1() / ((x * 2.).exp() + 1.);
    asinh, 2, x, (x.abs() + x * x / ((x * x + 1.).sqrt() + 1.)).ln1p().signed(x);
    acosh, 2, (x - 1.).sqrt(), (x + (x * x - 1.).sqrt()).ln();
    atanh, 2, x.atanh(), (x.ln1p() - (-x).ln1p()) / 2.;
    erf, 1, x.tanh(), x.erf();
    erfc, 2, 2. / (1. + x.exp()), x.erfc();
    erfcx, 2, if x > 0. { 1. / x.sqrt() } else { (x * x).exp() }, x.erfcx();
    normcdf, 2, 1. / (1. + (-x).exp()), (-x / real(2.).sqrt()).erfc() / 2.;
    erfinv, 2, x.atanh(), x.erfinv();
    erfcinv, 2, (2. - x).ln() - x.ln(), x.erfcinv();
    normcdfinv, 2, x.ln() - (1. - x).ln(), -(x * 2.).erfcinv() * real(2.).sqrt();
    lgamma, 3, if is_pole(x) { f64::INFINITY } else if x == 1. || x == 2. { 0. } else { x.abs() }, x.lgamma();
    tgamma, 2, if x < 0. && is_pole(x) { f64::NAN } else if x == 0. { 1. / x } else { x }, x.lgamma().exp() * gamma_sign(x.near());
}

fn is_pole(x: f64) -> bool {
    x <= 0. && x == x.trunc()
}

fn gamma_sign(x: f64) -> f64 {
    if x < 0. && x.floor() % 2. != 0. { -1. } else { 1. }
}

struct Format {
    name: &'static str,
    suffix: &'static str,
    round: fn(f64) -> f64,
    digits: i32,
    least_normal: f64,
    greatest: f64,
}

const FLOAT: Format = Format {
    name: "float",
    suffix: "f",
    round: |x| (x as f32).into(),
    digits: 24,
    least_normal: f32::MIN_POSITIVE as f64,
    greatest: f32::MAX as f64,
};
const DOUBLE: Format = Format {
    name: "double",
    suffix: "",
    round: |x| x,
    digits: 53,
    least_normal: f64::MIN_POSITIVE,
    greatest: f64::MAX,
};

impl Format {
    fn ulp(&self, x: f64) -> f64 {
        let power = f64::from_bits(x.to_bits() & 0x7ff << 52);
        power.max(self.least_normal) / 2f64.powi(self.digits - 1)
    }

    fn edges(&self) -> Vec<f64> {
        // These two lie closer to a multiple of pi / 2 than any other float or double.
        let hard = [16367173. * 2f64.powi(72), 6381956970095103. * 2f64.powi(797)];
        let tiny = [self.ulp(0.), self.least_normal];
        let sizes = [0., 0.5, 1., 2., 3., self.greatest, f64::INFINITY, f64::NAN];
        sizes.into_iter().chain(hard).chain(tiny).flat_map(|x| [x, -x]).map(self.round).collect()
    }

    fn draw(&self, random: &mut Random) -> f64 {
        let (kind, even) = (random.below(8), random.next() as i64 as f64 / 2f64.powi(63));
        let other = random.next() as i64 as f64 / 2f64.powi(63);
        (self.round)(match kind {
            0 => even,
            1 => even * 4.,
            2 => even * 30.,
            3 => even * self.greatest.ln() * 1.1,
            4 => even * self.greatest.powf(other),
            5 => even * (other * 36.).exp2(),
            6 => 1. + even * (-24. * other.abs()).exp2(),
            _ => (even * (other.abs() * 34.).exp2()).round() * FRAC_PI_2,
        })
    }

    fn operands(&self, name: &str) -> Vec<[f64; 2]> {
        let (mut random, edges) = (Random(5), self.edges());
        let seconds = if BINARY.contains(&name) { &edges[..] } else { &[1.] };
        let mut rows: Vec<_> =
            edges.iter().flat_map(|&x| seconds.iter().map(move |&y| [x, y])).collect();
        for at in 0..row_count() / 16 {
            let (x, y) = (self.draw(&mut random), self.draw(&mut random));
            // Two unrelated numbers seldom meet these functions' hard cases.
            rows.push(match (name, at % 4) {
                ("pow", 0 | 1) => [x.abs(), (self.round)(y / x.abs().ln())],
                ("hypot" | "rhypot", 0 | 1) => [x, (self.round)(x * (y % 1.).powi(3))],
                ("fmod", 0) => [x, (self.round)(self.least_normal * y)],
                ("pow", 2) => [x, y.round()],
                _ => [x, if seconds.len() > 1 { y } else { 1. }],
            });
        }
        // Here lgamma crosses zero again and again, and CUDA states no bound either.
        rows.retain(|&[x, _]| name != "lgamma" || !(-10.001..-2.264).contains(&x));
        rows
    }

    /// In ulps of the true result. Zeros, infinities, NaN and signs must be right.
    fn error(&self, found: f64, wanted: Real) -> f64 {
        let near = (self.round)(wanted.near());
        if near.is_nan() || found.is_nan() {
            if near.is_nan() == found.is_nan() { 0. } else { f64::INFINITY }
        } else if near.is_sign_negative() != found.is_sign_negative() {
            f64::INFINITY
        } else if near.is_infinite() {
            if found == near { 0. } else { f64::INFINITY }
        } else {
            ((wanted - found) / self.ulp(wanted.near())).near().abs()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Machine {
    Simulator,
    /// The simulator, flushing subnormal floats as `fast` math may.
    Flushing,
    Gpu,
}

/// The value of an expression on each row's `x` and `y`.
fn run(format: &Format, expression: &str, rows: &[[f64; 2]], machine: Machine) -> Vec<f64> {
    let (real, count) = (format.name, rows.len());
    let source = format!(
        "__global__ void k(const double2* in, double* out) {{
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i >= {count}) return;
            {real} x = in[i].x, y = in[i].y;
            out[i] = {expression};
        }}"
    );
    let mut ptx = ptxplay_cuda_c::compile(
        ptxplay_source::SourceFile::new("k.cu", &source),
        &Default::default(),
        &ptxplay_cuda_c::NoHeaders,
    )
    .unwrap()
    .ptx;
    if machine == Machine::Flushing {
        for op in ["add", "sub", "mul", "mul.rn", "fma.rn", "div.rn", "sqrt.rn"] {
            ptx = ptx.replace(&format!("{op}.f32"), &format!("{op}.ftz.f32"));
        }
    }
    let toml = format!(
        "format = 1\nptx = 'k.ptx'
        buffers.in = {{ type = 'u64', file = 'in.npy' }}
        buffers.out = {{ type = 'u64', shape = [{count}] }}
        launches = [{{ kernel = 'k', grid = [{}], block = [32], args = ['in', 'out'] }}]",
        count.div_ceil(32)
    );
    let options = if machine == Machine::Gpu { native(&[]) } else { Options::on(Engine::Sim) };
    let input: Vec<_> = rows.as_flattened().iter().map(|x| x.to_bits()).collect();
    run_job(&toml, ptx, &input, &options).into_iter().map(f64::from_bits).collect()
}

fn check(format: &Format, machines: &[Machine]) {
    let is_float = format.name == "float";
    let (mut report, mut failures) = (String::new(), Vec::new());
    for &Function { name, ulps, edge, inside } in FUNCTIONS {
        let rows = format.operands(name);
        let is_inside = |x: f64| x != 0. && x.is_finite();
        let truth = |&[x, y]: &[f64; 2]| match edge(x, y) {
            result if [x, y, result].into_iter().all(is_inside) => inside(real(x), real(y)),
            result => real(result),
        };
        let wanted: Vec<_> = rows.iter().map(truth).collect();
        let operands = if BINARY.contains(&name) { "x, y" } else { "x" };
        let call = format!("{name}{}({operands})", format.suffix);
        // Each is one approximate instruction, as with nvcc.
        let ulps = if is_float && ["exp2", "rsqrt"].contains(&name) { 2 } else { ulps };
        report += &format!("\n{} {name}", format.name);
        for &machine in machines {
            let may_flush = is_float && machine == Machine::Flushing;
            let found = run(format, &call, &rows, machine);
            let is_subnormal = |x: f64| x != 0. && x.abs() < format.least_normal;
            let (error, at) = (0..rows.len())
                .filter(|&at| {
                    !(may_flush
                        && [rows[at][0], rows[at][1], wanted[at].near()]
                            .into_iter()
                            .any(is_subnormal))
                })
                .map(|at| (format.error(found[at], wanted[at]), at))
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .unwrap();
            report += &format!(" {error:.2}");
            if error >= f64::from(ulps) + 0.5 {
                let (row, found, wanted) = (rows[at], found[at], wanted[at].near());
                failures
                    .push(format!("{call} of {row:?} on {machine:?}: {found:e}, not {wanted:e}"));
            }
        }
    }
    println!("{report}");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn float_functions() {
    check(&FLOAT, &[Machine::Simulator, Machine::Flushing, Machine::Gpu]);
}

#[test]
fn double_functions() {
    check(&DOUBLE, &[Machine::Simulator, Machine::Gpu]);
}

/// Students compare these with `==`, and cast them to integers.
#[test]
fn results_that_a_type_can_hold_are_exact() {
    let whole = |n: i32| (1..=n).map(f64::from);
    let powers = |base: f64, n: i32| whole(n).map(move |y| ([base, y], base.powi(y as i32)));
    let logarithms = |base: f64, n: i32| powers(base, n).map(|([_, y], power)| ([power, 0.], y));
    let cases: [(_, Vec<_>); 7] = [
        ("pow(x, y)", whole(60).flat_map(|base| powers(-base, 4)).chain(powers(10., 10)).collect()),
        ("pow(x, (int)y)", powers(-3., 15).collect()),
        ("exp10(y)", powers(10., 10).collect()),
        ("log2(x)", logarithms(2., 127).collect()),
        ("log10(x)", logarithms(10., 10).collect()),
        ("cbrt(x)", whole(250).map(|n| ([n * n * n, 0.], n)).collect()),
        ("tgamma(x)", whole(13).map(|n| ([n + 1., 0.], whole(n as i32).product())).collect()),
    ];
    for (call, cases) in cases {
        let (rows, wanted): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
        for format in [FLOAT, DOUBLE] {
            assert_eq!(
                run(&format, call, &rows, Machine::Simulator),
                wanted,
                "{} {call}",
                format.name
            );
        }
    }
}
