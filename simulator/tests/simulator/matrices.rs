//! Matrix shapes that no recorded case has, against products worked out here.

use half::{bf16, f16};

use crate::support::Kernel;

fn a(row: usize, k: usize) -> i32 {
    ((row * 5 + k * 3 + row * k) % 7) as i32 - 3
}

fn b(k: usize, column: usize) -> i32 {
    ((k * 2 + column * 7 + k * column / 2) % 5) as i32 - 2
}

fn c(row: usize, column: usize) -> i32 {
    (row * 8 + column) as i32
}

fn product(depth: usize) -> impl Fn(usize, usize) -> i32 {
    move |row, column| (0..depth).map(|k| a(row, k) * b(k, column)).sum::<i32>() + c(row, column)
}

fn bits(ty: &str) -> usize {
    ty.trim_start_matches(char::is_alphabetic).parse().unwrap()
}

/// The values as elements of `ty`, one after another.
fn pack(ty: &str, values: impl Iterator<Item = i32>) -> Vec<u32> {
    let encode = |value: i32| match ty {
        "f16" => f16::from_f32(value as f32).to_bits().into(),
        "bf16" => bf16::from_f32(value as f32).to_bits().into(),
        "f32" | "tf32" => (value as f32).to_bits().into(),
        "f64" => f64::from(value).to_bits(),
        _ => value as u64,
    };
    let stream: Vec<_> =
        values.flat_map(|v| (0..bits(ty)).map(move |n| encode(v) >> n & 1)).collect();
    stream
        .chunks(32)
        .map(|word| word.iter().rev().fold(0, |word, &bit| word << 1 | bit as u32))
        .collect()
}

/// Four parts of 1024 words: A, B, C, and room for D.
fn run(body: &str, parts: [Vec<u32>; 3]) -> Vec<u32> {
    let words = parts.map(|part| part.into_iter().chain(std::iter::repeat(0)).take(1024));
    let words: Vec<_> = words.into_iter().flatten().collect();
    Kernel::new(1, 32, body).run_sliced(&words, u64::MAX).unwrap().0[3072..].to_vec()
}

fn registers(ty: &str, first: usize, count: usize) -> Vec<String> {
    let name =
        |n| if ty == "f64" { format!("%d{}", first / 2 + n) } else { format!("%r{}", first + n) };
    (0..count).map(name).collect()
}

#[test]
fn wmma_multiplies_in_every_shape_type_and_layout() {
    let tiles = [[16, 16, 16], [32, 8, 16], [8, 32, 16]];
    let types = [("f16", "f16"), ("f16", "f32"), ("bf16", "f32"), ("s8", "s32")];
    let forms = tiles.into_iter().flat_map(|shape| types.map(|types| (shape, types)));
    for ([m, n, k], (ty, sum)) in
        forms.chain([([16, 16, 8], ("tf32", "f32")), ([8, 8, 4], ("f64", "f64"))])
    {
        for (one, other) in [("row", "col"), ("col", "row")] {
            let lay =
                |ty, layout, [rows, columns]: [usize; 2], value: &dyn Fn(usize, usize) -> i32| {
                    let element = |i| {
                        if layout == "row" {
                            value(i / columns, i % columns)
                        } else {
                            value(i % rows, i / rows)
                        }
                    };
                    pack(ty, (0..rows * columns).map(element))
                };
            let count = |ty: &str, elements: usize| elements * bits(ty).min(32) / 1024;
            let factor = |first, elements| {
                registers(ty, first, if ty == "f16" { 8 } else { count(ty, elements) }).join(", ")
            };
            let (x, y, z) = (
                factor(0, m * k),
                factor(8, n * k),
                registers(sum, 16, count(sum, m * n)).join(", "),
            );
            let types =
                if ty == "f16" { format!("{sum}.{sum}") } else { format!("{sum}.{ty}.{ty}.{sum}") };
            let shape = format!("m{m}n{n}k{k}");
            let body = format!(
                "wmma.load.a.sync.aligned.{one}.{shape}.{ty} {{{x}}}, [%out];
                 wmma.load.b.sync.aligned.{other}.{shape}.{ty} {{{y}}}, [%out+4096];
                 wmma.load.c.sync.aligned.{one}.{shape}.{sum} {{{z}}}, [%out+8192];
                 wmma.mma.sync.aligned.{one}.{other}.{shape}.{types} {{{z}}}, {{{x}}}, {{{y}}}, {{{z}}};
                 wmma.store.d.sync.aligned.{other}.{shape}.{sum} [%out+12288], {{{z}}};"
            );
            let parts =
                [lay(ty, one, [m, k], &a), lay(ty, other, [k, n], &b), lay(sum, one, [m, n], &c)];
            let want = lay(sum, other, [m, n], &product(k));
            assert_eq!(run(&body, parts)[..want.len()], want, "{body}");
        }
    }
}

/// The row and column of a lane's element, from its group, its place in the group and the
/// element's number, as the PTX manual gives them.
type Layout = fn(usize, usize, usize) -> (usize, usize);

#[test]
fn mma_has_the_manuals_fragments() {
    let sums: Layout = |group, place, i| (group + i / 2 * 8, place * 2 + i % 2);
    #[rustfmt::skip]
    let forms: [(&str, &str, [usize; 3], Layout, Layout); 7] = [
        ("bf16", "f32", [16, 8, 8], |g, p, i| (g + i / 2 * 8, p * 2 + i % 2), |g, p, i| (p * 2 + i, g)),
        ("f16", "f16", [16, 8, 16], |g, p, i| (g + (i & 2) * 4, p * 2 + i % 2 + i / 4 * 8), |g, p, i| (p * 2 + i % 2 + i / 2 * 8, g)),
        ("tf32", "f32", [16, 8, 8], |g, p, i| (g + i % 2 * 8, p + i / 2 * 4), |g, p, i| (p + i * 4, g)),
        ("s8", "s32", [8, 8, 16], |g, p, i| (g, p * 4 + i), |g, p, i| (p * 4 + i, g)),
        ("s8", "s32", [16, 8, 32], |g, p, i| (g + (i & 4) * 2, p * 4 + i % 4 + i / 8 * 16), |g, p, i| (p * 4 + i % 4 + i / 4 * 16, g)),
        ("s4", "s32", [16, 8, 32], |g, p, i| (g + (i & 8), p * 8 + i % 8), |g, p, i| (p * 8 + i, g)),
        ("f64", "f64", [16, 8, 8], |g, p, i| (g + i % 2 * 8, p + i / 2 * 4), |g, p, i| (p + i * 4, g)),
    ];
    for (ty, sum, [m, n, k], of_a, of_b) in forms {
        let by_lane = |ty, elements: usize, layout: Layout, value: &dyn Fn(usize, usize) -> i32| {
            let places = (0..32)
                .flat_map(|lane| (0..elements / 32).map(move |i| layout(lane / 4, lane % 4, i)));
            pack(ty, places.map(|(row, column)| value(row, column)))
        };
        // Each lane moves its registers from or to its own run of a part.
        let transfer = |ty: &str, first, elements: usize, part: usize| {
            let (size, bytes) = (bits(ty).max(32) / 8, elements * bits(ty) / 256);
            let names = registers(ty, first, bytes / size);
            let line = |(i, name)| match (part, format!("[%d19+{}]", part * 4096 + i * size)) {
                (3, address) => format!("st.b{} {address}, {name};", size * 8),
                (_, address) => format!("ld.b{} {name}, {address};", size * 8),
            };
            let lines: String = names.iter().enumerate().map(line).collect();
            (format!("mad.wide.u32 %d19, %t, {bytes}, %out; {lines}"), names.join(", "))
        };
        let [(load_a, x), (load_b, y)] = [transfer(ty, 0, m * k, 0), transfer(ty, 8, n * k, 1)];
        let [(load_c, z), (store, _)] = [2, 3].map(|part| transfer(sum, 16, m * n, part));
        let body = format!(
            "{load_a} {load_b} {load_c}
             mma.sync.aligned.m{m}n{n}k{k}.row.col.{sum}.{ty}.{ty}.{sum} {{{z}}}, {{{x}}}, {{{y}}}, {{{z}}}; {store}"
        );
        let parts = [
            by_lane(ty, m * k, of_a, &a),
            by_lane(ty, n * k, of_b, &b),
            by_lane(sum, m * n, sums, &c),
        ];
        let want = by_lane(sum, m * n, sums, &product(k));
        assert_eq!(run(&body, parts)[..want.len()], want, "{body}");
    }
}

#[test]
fn tiles_are_stored_and_transposed() {
    let body = "ld.global.u32 %r0, [%own]; movmatrix.sync.aligned.m8n8.trans.b16 %r1, %r0;
        mad.lo.u32 %r2, %t, 12, %s; stmatrix.sync.aligned.m8n8.x2.shared.b16 [%r2], {%r0, %r1};
        ld.shared.u32 %r0, [%s]; st.global.u32 [%own+12288], %r0;
        ld.shared.u32 %r0, [%s+128]; st.global.u32 [%own+12416], %r0;";
    let (tile, transposed) = (pack("u16", 0..64), pack("u16", (0..64).map(|i| i % 8 * 8 + i / 8)));
    assert_eq!(
        run(body, [tile.clone(), Vec::new(), Vec::new()])[..64],
        [tile, transposed].concat()
    );
}
