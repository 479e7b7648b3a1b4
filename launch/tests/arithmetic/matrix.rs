//! Every shape of matrix instruction gives what the simulator gives.

use half::{bf16, f16};
use ptxplay_runtime::{Engine, Options};

use crate::harness::{exact, forms, launch, native};
use crate::operands::Random;

/// How many 64-bit words of input each matrix has. `from` points at A's, then come B's and C's.
const WORDS: usize = 512;

/// A word of elements. Small whole numbers make every order of summing exact.
fn word(ty: &str, whole: bool, random: &mut Random) -> u64 {
    let mut pack = |bits: usize, encode: fn(f32) -> u64| {
        (0..64).step_by(bits).fold(0, |word, at| {
            let size = if whole { 1.0 } else { (random.below(4000) as f32 / 500.0 - 6.0).exp2() };
            word | encode((random.below(9) as f32 - 4.0) * size) << at
        })
    };
    match ty {
        "f16" => pack(16, |x| f16::from_f32(x).to_bits().into()),
        "bf16" => pack(16, |x| bf16::from_f32(x).to_bits().into()),
        "f32" | "tf32" => pack(32, |x| x.to_bits().into()),
        "f64" => pack(64, |x| (f64::from(x) / 3.0).to_bits()),
        _ => random.next(),
    }
}

fn bits(ty: &str) -> usize {
    ty.trim_start_matches(char::is_alphabetic).parse().unwrap()
}

/// The names of the registers that hold so many elements.
fn registers(name: &str, elements: usize, ty: &str) -> Vec<String> {
    let size = bits(ty).max(32);
    (0..elements * bits(ty) / size).map(|at| format!("{name}{size}_{at}")).collect()
}

fn list(registers: &[String]) -> String {
    format!("{{{}}}", registers.join(", "))
}

/// Loads or stores each lane's registers, from word number `first` of the input or output.
fn transfer(loads: bool, registers: &[String], first: usize) -> String {
    let lines = registers.iter().enumerate().map(|(at, name)| {
        let (size, offset) = (&name[1..3], 8 * (first + 32 * at));
        match loads {
            true => format!("ld.global.b{size} {name}, [mine+{offset}];\n"),
            false => format!("st.global.b{size} [result+{offset}], {name};\n"),
        }
    });
    lines.collect()
}

/// Compares the engines on `body`, given input of these types for A, B and C.
fn check(body: &str, types: [&str; 3]) {
    let body = format!(
        ".reg .b32 a32_<8>, b32_<8>, c32_<8>, d32_<8>;
        .reg .b64 a64_<8>, b64_<8>, c64_<8>, d64_<8>, mine, result;
        .shared .align 16 .b8 tile[1024];
        mad.wide.u32 mine, index, 8, from;
        mad.wide.u32 result, index, 8, to;
        {body}"
    );
    let floats = matches!(types[0], "f16" | "bf16" | "tf32");
    for (options, whole) in
        [(exact(), false), (native(&[]), true)].into_iter().take(1 + usize::from(floats))
    {
        let mut random = Random(5);
        let input: Vec<_> =
            (0..3 * WORDS).map(|at| word(types[at / WORDS], whole, &mut random)).collect();
        let [found, wanted] = [options, Options::on(Engine::Sim)]
            .map(|options| launch(&body, &input, WORDS, 32, "", &options));
        assert!(wanted.iter().any(|&word| word != 0));
        assert!(found == wanted, "{body}\n{found:x?}\n{wanted:x?}");
    }
}

/// The shape and the types, of D, A, B and C, in a form.
fn parse(form: &str) -> ([usize; 3], [&str; 4]) {
    let mut sizes = form.split(['m', 'n', 'k', '.']).filter_map(|size| size.parse().ok());
    let mut types =
        form.split('.').filter(|word| !word.starts_with('m') && word.ends_with(char::is_numeric));
    ([(); 3].map(|()| sizes.next().unwrap()), [(); 4].map(|()| types.next().unwrap()))
}

#[test]
fn mma() {
    for form in forms(&[
        "m8n8k4.{row|col}.{row|col}.f32.f16.f16.f32",
        "m8n8k4.row.col.{f16|f32}.f16.f16.f16",
        "{m16n8k8|m16n8k16}.row.col.{f32.f16.f16.f32|f16.f16.f16.f16|f32.bf16.bf16.f32}",
        "{m16n8k4|m16n8k8}.row.col.f32.tf32.tf32.f32",
        "{m8n8k4|m16n8k8}.row.col.f64.f64.f64.f64",
        "{m8n8k16|m16n8k16|m16n8k32}.row.col.s32.s8.u8.s32",
        "{m8n8k32|m16n8k64}.row.col.satfinite.s32.u4.s4.s32",
        "{m8n8k128|m16n8k256}.row.col.s32.b1.b1.s32.{xor|and}.popc",
    ]) {
        let ([m, n, k], types) = parse(&form);
        let lanes = if form.starts_with("m8n8k4") && types[1] == "f16" { 8 } else { 32 };
        let sizes = [("d", m * n), ("a", m * k), ("b", n * k), ("c", m * n)];
        let [d, a, b, c] =
            [0, 1, 2, 3].map(|at| registers(sizes[at].0, sizes[at].1 / lanes, types[at]));
        let loads =
            transfer(true, &a, 0) + &transfer(true, &b, WORDS) + &transfer(true, &c, 2 * WORDS);
        let operands = [&d, &a, &b, &c].map(|it| list(it)).join(", ");
        let body =
            format!("{loads}mma.sync.aligned.{form} {operands};\n{}", transfer(false, &d, 0));
        check(&body, [types[1], types[2], types[3]]);
    }
}

#[test]
fn wmma() {
    let forms = forms(&[
        "{m16n16k16|m8n32k16|m32n8k16}.{f32.f16.f16.f32|f16.f16.f16.f16|s32.u8.u8.s32}",
        "m8n32k16.f32.bf16.bf16.f32",
        "m16n16k8.f32.tf32.tf32.f32",
        "m8n8k4.f64.f64.f64.f64",
    ]);
    for (number, form) in forms.iter().enumerate() {
        let ([m, n, k], types) = parse(form);
        let shape = form.split('.').next().unwrap();
        let order = |at: usize| ["row", "col"][number >> at & 1];
        let mut body = String::new();
        let fragments = [("a", m * k), ("b", n * k), ("c", m * n)].into_iter().enumerate().map(|(at, (name, size))| {
            // An f16 factor always has eight registers.
            let ty = types[at + 1];
            let held = list(&registers(name, if ty == "f16" && at < 2 { 16 } else { size / 32 }, ty));
            let (order, offset) = (order(at), 8 * WORDS * at);
            body += &format!("wmma.load.{name}.sync.aligned.{order}.{shape}.global.{ty} {held}, [from+{offset}], 32;\n");
            held
        });
        let fragments = fragments.collect::<Vec<_>>().join(", ");
        let d = list(&registers("d", m * n / 32, types[0]));
        let named =
            if types[1] == "f16" { [types[0], types[3]].join(".") } else { types.join(".") };
        body += &format!(
            "wmma.mma.sync.aligned.{}.{}.{shape}.{named} {d}, {fragments};\n",
            order(0),
            order(1)
        );
        body += &format!("wmma.store.d.sync.aligned.{}.{shape}.{} [to], {d};", order(0), types[0]);
        check(&body, [types[1], types[2], types[3]]);
    }
}

#[test]
fn tiles_move() {
    let input = registers("a", 4, "b32");
    let prelude = transfer(true, &input, 0)
        + "mov.u32 c32_0, tile; mad.lo.u32 c32_1, index, 16, c32_0; xor.b32 c32_2, index, 5; mad.lo.u32 c32_2, c32_2, 16, c32_0;\n";
    for count in [1, 2, 4] {
        for trans in ["", ".trans"] {
            let form = format!("sync.aligned.m8n8.x{count}{trans}.shared.b16");
            let output = registers("d", 4, "b32");
            let (all, some) = (list(&input), list(&output[..count]));
            let fill = format!("{prelude}st.shared.v4.b32 [c32_1], {all}; bar.sync 0;\n");
            let load = format!("{fill}ldmatrix.{form} {some}, [c32_2];\n");
            check(&(load + &transfer(false, &output[..count], 0)), ["b32"; 3]);
            let (some, all) = (list(&input[..count]), list(&output));
            let store = format!(
                "{fill}stmatrix.{form} [c32_2], {some}; bar.sync 0; ld.shared.v4.b32 {all}, [c32_1];\n"
            );
            check(&(store + &transfer(false, &output, 0)), ["b32"; 3]);
        }
    }
    let transpose = prelude + "movmatrix.sync.aligned.m8n8.trans.b16 d32_0, a32_0;\n";
    check(&(transpose + &transfer(false, &["d32_0".into()], 0)), ["b32"; 3]);
}
