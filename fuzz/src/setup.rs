//! What surrounds a generated body. Only what the body mentions is set up and stored, so that a
//! shrunk case is short.
//!
//! A body computes on a pool of registers: `%r0`.. of 32 bits, `%d0`.. of 64, `%h0`.. of 16, `%f0`..
//! for f32, `%g0`.. for f64 and predicates `%p0`... Each thread owns a slice of global, of shared
//! and of local memory, and some single bytes beside its neighbours'.

use crate::Case;

/// The size of a thread's slices.
pub const SLICE_BYTES: u32 = 16;

/// Each pool's letter and size.
pub const POOLS: [(char, u32); 6] = [('r', 6), ('d', 3), ('h', 2), ('f', 3), ('g', 2), ('p', 3)];

/// The kernel's buffers: name, type, elements for each thread, and further elements.
pub const BUFFERS: [(&str, &str, u32, u32); 8] = [
    ("input", "u32", 0, 1024),
    ("slices", "u32", SLICE_BYTES / 4, 0),
    ("narrow", "u8", 3, 0),
    ("board", "u32", 1, 0),
    ("totals", "u32", 0, 32),
    ("words", "u32", 18, 0),
    ("singles", "f32", 3, 0),
    ("doubles", "f64", 2, 0),
];

/// What a call passes, and from which registers.
pub const PARAMETERS: [(&str, &str, &str); 9] = [
    ("input", "b64", "%input"),
    ("slices", "b64", "%slices"),
    ("narrow", "b64", "%narrow"),
    ("totals", "b64", "%totals"),
    ("pointer", "b64", "%pointer"),
    ("key", "b32", "%key"),
    ("depth", "b32", "%t0"),
    ("x", "b32", "$R"),
    ("y", "b64", "$D"),
];

#[derive(Clone, Copy)]
pub enum Scope {
    Kernel { ballast: u32 },
    Function,
}

/// A name, its type, and how it gets its value. An entry uses only those above it.
#[rustfmt::skip]
const VALUES: &[(&str, &str, &str)] = &[
    ("%key", "b32", "ld.param.u32 %key, [key];"),
    ("%lane", "b32", "mov.u32 %lane, %laneid;"),
    ("%count", "b32", "mov.u32 %t0, %ntid.x; mov.u32 %t1, %ntid.y; mul.lo.u32 %t0, %t0, %t1;
        mov.u32 %t1, %ntid.z; mul.lo.u32 %count, %t0, %t1;"),
    ("%thread", "b32", "mov.u32 %t0, %tid.z; mov.u32 %t1, %ntid.y; mov.u32 %t2, %tid.y;
        mad.lo.u32 %t0, %t0, %t1, %t2; mov.u32 %t1, %ntid.x; mov.u32 %t2, %tid.x;
        mad.lo.u32 %thread, %t0, %t1, %t2;"),
    ("%block", "b32", "mov.u32 %t0, %ctaid.y; mov.u32 %t1, %nctaid.x; mov.u32 %t2, %ctaid.x;
        mad.lo.u32 %block, %t0, %t1, %t2;"),
    ("%index", "b32", "mad.lo.u32 %index, %block, %count, %thread;"),
    ("%input", "b64", "ld.param.u64 %input, [input];"),
    ("%slices", "b64", "ld.param.u64 %slices, [slices];"),
    ("%narrow", "b64", "ld.param.u64 %narrow, [narrow];"),
    ("%board", "b64", "ld.param.u64 %board, [board];"),
    ("%totals", "b64", "ld.param.u64 %totals, [totals];"),
    ("%seeds", "b64", "mul.lo.u32 %t0, %index, 7; rem.u32 %t0, %t0, 1000; mad.wide.u32 %seeds, %t0, 4, %input;"),
    ("%in_global", "b64", "cvta.to.global.u64 %a0, %slices; mul.wide.u32 %a1, %index, 16; add.u64 %in_global, %a0, %a1;"),
    ("%in_shared", "b32", "mov.u32 %t0, tiles; mad.lo.u32 %in_shared, %thread, 16, %t0;"),
    ("%in_local", "b64", ".local .align 16 .b8 depot[16]; mov.u64 %in_local, depot;
        st.local.v4.u32 [%in_local], {1, 2, 3, 4};"),
    ("%byte_global", "b64", "mad.wide.u32 %byte_global, %index, 3, %narrow;"),
    ("%byte_shared", "b32", "mov.u32 %t0, crumbs; mad.lo.u32 %byte_shared, %thread, 3, %t0;"),
    ("%cell", "b32", "mov.u32 %t0, cells; mad.lo.u32 %cell, %thread, 4, %t0;"),
    ("%stash", "b64", ".local .align 8 .b8 stash[16]; mov.u64 %stash, stash;"),
];

/// A shared variable's name, its bytes for each thread and further bytes, and how it is filled.
#[rustfmt::skip]
const SHARED: [(&str, u32, u32, &str); 4] = [
    ("tiles", SLICE_BYTES, 0, "st.shared.v4.u32 [%in_shared], {%thread, 5, 6, 7};"),
    ("crumbs", 3, 0, "st.shared.u8 [%byte_shared], %thread; st.shared.u8 [%byte_shared+1], 8;
        st.shared.u8 [%byte_shared+2], 9;"),
    ("cells", 4, 0, "st.shared.u32 [%cell], %index; bar.sync 0;"),
    ("sums", 0, 32, "setp.eq.u32 %q0, %thread, 0; @%q0 st.shared.v4.u32 [sums], {0, 0, 0, 0};
        @%q0 st.shared.v4.u32 [sums+16], {0, 0, 0, 0}; bar.sync 0;"),
];

const TEMPORARIES: &str =
    ".reg .b32 %r<6>, %t<4>, %c<8>, %m<8>; .reg .b64 %d<3>, %a<3>; .reg .b16 %h<2>, %s<2>;
    .reg .f32 %f<3>, %ft; .reg .f64 %g<2>; .reg .pred %p<3>, %q<3>;";

pub fn signature(number: usize) -> String {
    let parameters = PARAMETERS.map(|(name, ty, _)| format!(".param .{ty} {name}")).join(", ");
    format!(".func (.param .align 8 .b8 result[16]) f{number}({parameters})")
}

/// The module's shared variables that `text` mentions.
pub fn variables(case: &Case, text: &str) -> String {
    let declare = |&(name, each, fixed, _): &(&str, u32, u32, &str)| match name {
        "tiles" if case.dynamic_shared => ".extern .shared .align 16 .b8 tiles[];\n".to_owned(),
        _ => format!(".shared .align 16 .b8 {name}[{}];\n", each * case.threads() + fixed),
    };
    let mut lines: String =
        SHARED.iter().filter(|(name, ..)| text.contains(name)).map(declare).collect();
    if case.ballast > 0 {
        lines += &format!(".shared .align 4 .b8 ballast[{}];\n", case.ballast);
    }
    lines + "\n"
}

/// The whole text of a function. `module` is the text of all functions that the kernel calls.
pub fn complete(body: &str, scope: Scope, module: &str) -> String {
    let mut text = match scope {
        Scope::Kernel { ballast } => kernel(body, ballast, module),
        Scope::Function => format!(
            "{body} RETURN: xor.b32 %r0, %r0, %r1; add.u32 %r0, %r0, %r2; st.param.b32 [result], %r0;
             st.param.b64 [result+8], %d0; ret;"
        ),
    };
    let pointer = match scope {
        Scope::Kernel { .. } => "cvta.global.u64 %pointer, %in_global;",
        Scope::Function => "ld.param.u64 %pointer, [pointer];",
    };
    let own = [("%pointer", "b64", pointer), ("%depth", "b32", "ld.param.u32 %depth, [depth];")];
    for (name, value) in
        pool().map(|(letter, n)| (format!("%{letter}{n}"), first_value(letter, n, scope)))
    {
        if text.contains(&name) {
            text = value + &text;
        }
    }
    let mut declarations = TEMPORARIES.to_owned();
    for (name, ty, value) in VALUES.iter().chain(&own).rev() {
        if text.contains(name) {
            declarations += &format!(".reg .{ty} {name};");
            text = [value, text.as_str()].concat();
        }
    }
    declarations + &text
}

fn pool() -> impl Iterator<Item = (char, u32)> {
    POOLS.into_iter().flat_map(|(letter, count)| (0..count).map(move |n| (letter, n)))
}

/// Some registers start alike in all threads, or small, as real ones do.
fn first_value(letter: char, n: u32, scope: Scope) -> String {
    let load = |word: u32| format!("ld.global.u32 %t0, [%seeds+{}];", 4 * word);
    match (letter, n, scope) {
        ('r', 0, Scope::Function) => "ld.param.u32 %r0, [x];".to_owned(),
        ('d', 0, Scope::Function) => "ld.param.u64 %d0, [y];".to_owned(),
        ('r', 4, _) => "mov.u32 %r4, %thread;".to_owned(),
        ('r', 5, _) => "mov.u32 %r5, %key;".to_owned(),
        ('d', 2, _) => "cvt.u64.u32 %d2, %index;".to_owned(),
        ('r', ..) => format!("{} mov.u32 %r{n}, %t0;", load(n)),
        ('d', ..) => format!(
            "{} ld.global.u32 %t1, [%seeds+{}]; mov.b64 %d{n}, {{%t0, %t1}};",
            load(4 + n),
            24 + 4 * n
        ),
        ('h', ..) => format!("{} cvt.u16.u32 %h{n}, %t0;", load(8 + n)),
        ('f', ..) => format!(
            "{} cvt.rn.f32.s32 %f{n}, %t0; mul.rn.f32 %f{n}, %f{n}, 0f33000000;",
            load(10 + n)
        ),
        ('g', ..) => format!(
            "{} cvt.rn.f64.s32 %g{n}, %t0; mul.rn.f64 %g{n}, %g{n}, 0d3E65555555555555;",
            load(13 + n)
        ),
        _ => format!("{} setp.lt.s32 %p{n}, %t0, 0;", load(15 + n)),
    }
}

fn kernel(body: &str, ballast: u32, module: &str) -> String {
    let uses = |name: &str| body.contains(name) || module.contains(name);
    let names =
        [["%in_shared", "tiles"], ["%byte_shared", "crumbs"], ["%cell", "cells"], ["sums", "sums"]];
    let fills = SHARED.iter().zip(names).filter(|(_, names)| names.iter().any(|name| uses(name)));
    let mut text: String = fills.map(|((.., fill), _)| *fill).collect();
    let last_of_ballast = format!(
        "mov.u32 %t0, ballast; mad.lo.u32 %t0, %thread, -4, %t0; add.u32 %t0, %t0, {};",
        ballast.saturating_sub(4)
    );
    if ballast > 0 {
        text += &format!("{last_of_ballast} st.shared.u32 [%t0], %index;");
    }
    text += body;
    if ballast > 0 {
        text += &format!("{last_of_ballast} ld.shared.u32 %t0, [%t0]; add.u32 %r0, %r0, %t0;");
    }
    if uses("sums") {
        text += "bar.sync 0;";
        text.extend(
            (0..8).map(|n| {
                format!("ld.shared.u32 %t0, [sums+{}]; mad.lo.u32 %r1, %r1, 3, %t0;", 4 * n)
            }),
        );
    }
    let mut based = None;
    for (letter, n) in
        pool().filter(|(letter, n)| text.contains(&format!("%{letter}{n}"))).collect::<Vec<_>>()
    {
        let (buffer, stride, store) = match letter {
            'r' => ("words", 72, format!("st.global.u32 [%a0+{}], %r{n};", 4 * n)),
            'd' => ("words", 72, format!("st.global.u64 [%a0+{}], %d{n};", 24 + 8 * n)),
            'h' => (
                "words",
                72,
                format!("cvt.u32.u16 %t0, %h{n}; st.global.u32 [%a0+{}], %t0;", 48 + 4 * n),
            ),
            'f' => ("singles", 12, format!("st.global.f32 [%a0+{}], %f{n};", 4 * n)),
            'g' => ("doubles", 16, format!("st.global.f64 [%a0+{}], %g{n};", 8 * n)),
            _ => (
                "words",
                72,
                format!("selp.u32 %t0, 1, 2, %p{n}; st.global.u32 [%a0+{}], %t0;", 56 + 4 * n),
            ),
        };
        if based.replace(buffer) != Some(buffer) {
            text +=
                &format!("ld.param.u64 %a0, [{buffer}]; mad.wide.u32 %a0, %index, {stride}, %a0;");
        }
        text += &store;
    }
    text + "ret;"
}
