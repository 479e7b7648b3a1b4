//! Each limit, from both sides.

use ptxplay_ptx::{demangle, limits, parse};

use crate::{HEADER, kernel_text};

#[track_caller]
fn holds(most: usize, phrase: &str, text: impl Fn(usize) -> String) {
    assert_eq!(parse(&text(most)).err(), None);
    let errors = parse(&text(most + 1)).unwrap_err();
    assert!(errors[0].message.contains(phrase), "{}", errors[0]);
}

#[test]
fn text() {
    holds(limits::TEXT_BYTES, "64 MiB", |bytes| {
        [HEADER, &" ".repeat(bytes - HEADER.len())].concat()
    });
}

#[test]
fn nesting() {
    let nested = |open: &str, middle: &str, close: &str, depth| {
        [&open.repeat(depth), middle, &close.repeat(depth)].concat()
    };
    let texts: [&dyn Fn(usize) -> String; 5] = [
        &|depth| kernel_text(&nested("{", "ret;", "}", depth)),
        &|depth| kernel_text(&format!("mov.u32 r0, {};", nested("(", "1", ")", depth))),
        &|depth| kernel_text(&format!("mov.u32 r0, {};", nested("~", "1", "", depth))),
        &|depth| kernel_text(&format!("mov.u32 r0, {};", nested("0 ? 0 : ", "1", "", depth))),
        &|depth| {
            format!(
                "{HEADER}.global .u8 a{} = {};",
                "[1]".repeat(depth),
                nested("{", "1", "}", depth)
            )
        },
    ];
    for text in texts {
        holds(limits::NESTING, "128 deep", text);
        assert!(parse(&text(100_000)).is_err());
    }
}

#[test]
fn variables() {
    for (space, most) in [
        ("global", limits::GLOBAL_VARIABLE_BYTES),
        ("const", limits::CONST_BYTES),
        ("shared", limits::SHARED_BYTES),
        ("local", limits::LOCAL_BYTES),
        ("param", limits::LOCAL_BYTES),
    ] {
        holds(most as usize, "at most", |bytes| kernel_text(&format!(".{space} .b8 a[{bytes}];")));
    }
    assert!(parse(&kernel_text(".global .b64 a[1 << 61][8];")).is_err());
    let power = limits::ALIGNMENT.ilog2() as usize;
    holds(power, "alignment", |power| {
        kernel_text(&format!(".shared .align {} .b8 a;", 1 << power))
    });
}

#[test]
fn jump_tables() {
    let table = vec!["l"; 4096].join(",");
    holds(limits::JUMP_TARGETS / 4096, "jump tables", |jumps| {
        kernel_text(&format!("t: .branchtargets {table}; l: {}", "brx.idx r0, t;".repeat(jumps)))
    });
}

#[test]
fn errors() {
    let errors = |count| parse(&kernel_text(&"mov.u32 r0;\n".repeat(count))).unwrap_err();
    assert_eq!(errors(limits::ERRORS - 1).len(), limits::ERRORS - 1);
    assert_eq!(errors(limits::ERRORS * 2)[limits::ERRORS].message, "stopped after 200 errors");
}

#[test]
fn demangled_names() {
    let name = |bytes: usize| format!("_Z{bytes}{}", "k".repeat(bytes));
    assert_eq!(demangle(&name(limits::DEMANGLED_BYTES)).len(), limits::DEMANGLED_BYTES);
    assert!(demangle(&name(limits::DEMANGLED_BYTES + 1)).starts_with("_Z"));
    // Each parameter is a pair of the one before.
    let doubling =
        "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ".chars().map(|n| format!("S_IS{n}_S{n}_E"));
    let name = format!("_Z1k1PIiiE{}", doubling.collect::<String>());
    assert_eq!(
        demangle(&name[..30]),
        "k(P<int, int>, P<P<int, int>, P<int, int> >, P<P<P<int, int>, P<int, int> >, P<P<int, int>, P<int, int> > >)"
    );
    assert_eq!(demangle(&name), name);
}
