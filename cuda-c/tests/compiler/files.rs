//! Headers, include folders and macros from the command line.

use ptxplay_cuda_c::{Compiled, Failure, Headers, Options, compile, limits};
use ptxplay_source::{FileId, SourceFile};

use crate::support::fault_of_ptx;

const KERNEL: &str = "__global__ void test(int one) {}";

/// The first file is the main one. A flag begins with `-I` or `-D`.
fn build(files: &[(&str, &str)], flags: &[&str]) -> Result<Compiled, Failure> {
    let files: Vec<_> = files.iter().map(|(name, text)| SourceFile::new(name, text)).collect();
    let with = |prefix| {
        flags.iter().filter_map(|flag| flag.strip_prefix(prefix)).map(str::to_owned).collect()
    };
    compile(files[0].clone(), &Options { include_dirs: with("-I"), defines: with("-D") }, &files)
}

fn passes(files: &[(&str, &str)], flags: &[&str]) {
    assert_eq!(fault_of_ptx(&build(files, flags).unwrap().ptx), None);
}

/// The first error, as `file:line: message`.
fn error(files: &[(&str, &str)], flags: &[&str]) -> String {
    let Failure { errors, sources } = build(files, flags).unwrap_err();
    format!("{}:{}: {}", sources[errors[0].span.file].name, errors[0].span.line, errors[0].message)
}

#[test]
fn quotes_look_beside_the_including_file_then_in_the_folders_in_order() {
    let main = "#include \"sub/a.h\"\n#include \"c.h\"\n#include <d.h>\n#include <limits>
        __global__ void test(int one) { assert(B == 1 && C == 2 && D == 3 && OWN_LIMITS); }";
    let files = [
        ("src/main.cu", main),
        ("src/sub/a.h", "#include \"b.h\""),
        ("src/sub/b.h", "#define B 1"),
        ("src/b.h", "#define B 0"),
        ("first/c.h", "#define C 2"),
        ("second/c.h", "#define C 0"),
        ("src/d.h", "#define D 0"),
        ("second/d.h", "#define D 3"),
        ("second/limits", "#define OWN_LIMITS 1"),
    ];
    passes(&files, &["-Ifirst/", "-I./second"]);
}

#[test]
fn a_header_is_read_again_unless_it_says_otherwise() {
    let main = "#include \"once.h\"\n#include \"x/../once.h\"\n#include \"guard.h\"\n#include \"guard.h\"
        #define NAME \"again.h\"
        __global__ void test(int one) {\n#include NAME\n#include NAME\n assert(one + a + b == 6); }";
    let files = [
        ("main.cu", main),
        ("once.h", "#pragma once\n#include \"guard.h\"\nconst int a = 1;"),
        ("guard.h", "#ifndef G\n#define G\n#include \"once.h\"\nconst int b = 2;\n#endif"),
        ("again.h", "#ifndef SEEN\n#define SEEN\none++;\n#else\none++;\n#endif"),
    ];
    passes(&files, &[]);
}

#[test]
fn has_include_sees_own_and_built_in_headers() {
    let main = format!(
        "#if __has_include(\"a.h\") && __has_include(<cuda_fp16.h>) && __has_include(<b.h>) \
         && !__has_include(<a.h>) && !__has_include(\"none.h\")\n{KERNEL}\n#endif"
    );
    passes(&[("main.cu", &main), ("a.h", ""), ("inc/b.h", "")], &["-Iinc"]);
}

#[test]
fn lines_and_names_follow_the_file() {
    let header = "\n__device__ void check(int n) {\n static_assert(__LINE__ == 3, \"\");\n assert(n == 2); }";
    let main = "#include \"lib/check.h\"\n__global__ void test(int one) { check(one); }";
    let compiled = build(&[("/home/main.cu", main), ("/home/lib/check.h", header)], &[]).unwrap();
    assert!(compiled.ptx.contains(".file 1 \"main.cu\"\n.file 2 \"lib/check.h\"\n"));
    assert!(compiled.ptx.contains(".loc 2 4 ") && compiled.ptx.contains(".loc 1 2 "));
    assert!(compiled.ptx.contains("// \"lib/check.h\""), "{}", compiled.ptx);
    assert_eq!(compiled.sources[FileId(1)].name, "/home/lib/check.h");
}

#[test]
fn mistakes_are_shown_in_their_file() {
    let main = ("main.cu", &*format!("\n#include \"a.h\"\n{KERNEL}"));
    let with = |header| error(&[main, ("a.h", header)], &[]);
    assert_eq!(with("\n\n__device__ int f() { return y; }"), "a.h:3: `y` is not declared");
    assert_eq!(with("#if 1"), "a.h:1: this `#if` has no `#endif`");
    assert_eq!(with("#include \"a.h\""), "a.h:1: `a.h` includes itself without end");
    assert_eq!(error(&[main], &[]), "main.cu:2: cannot find the header `a.h`");
    passes(&[("main.cu", &format!("#include \"cuda_runtime.h\"\n{KERNEL}"))], &[]);
}

#[test]
fn a_header_that_cannot_be_read_is_an_error() {
    struct Locked;
    impl Headers for Locked {
        fn read(&self, _: &str) -> Result<Option<String>, String> {
            Err("permission denied".to_owned())
        }
    }
    let failure =
        compile(SourceFile::new("k.cu", "#include \"a.h\""), &Options::default(), &Locked);
    assert_eq!(failure.unwrap_err().errors[0].message, "cannot read `a.h`: permission denied");
}

#[test]
fn defines_are_written_as_for_nvcc() {
    let main = "__global__ void test(int one) {
        int list[] = {LIST};
        assert(ON == 1 && N == 16 && ADD(one, 2) == 3 && P + Q == 3 EMPTY && list[1] == 5 && sizeof TEXT == 4);
    }";
    let flags = [
        "-DON",
        "-DN=4*4",
        "-DADD(a,b)=((a)+(b))",
        "-DP,Q=2",
        "-DEMPTY=",
        "-DLIST=4\\,5",
        "-DTEXT=\"a,b\"",
    ];
    passes(&[("main.cu", main)], &flags);
    passes(&[("main.cu", "__global__ void test(int one) { assert(!one); }")], &["-DNDEBUG"]);
    assert_eq!(error(&[("main.cu", KERNEL)], &["-D1=2"]), "main.cu:0: `-D 1=2` names no macro");
    assert!(error(&[("main.cu", KERNEL)], &["-DF(1)=2"]).contains("in `-D F(1)=2`"));
}

#[test]
fn each_side_of_the_limits() {
    let run = |main: String, headers: Vec<String>| {
        let names: Vec<_> = (0..headers.len()).map(|n| format!("{n}.h")).collect();
        let main = format!("{main}\n{KERNEL}");
        let mut files = vec![("main.cu", &*main)];
        files.extend(names.iter().zip(&headers).map(|(name, text)| (&**name, &**text)));
        build(&files, &[]).map(drop).map_err(|failure| failure.errors[0].message.clone())
    };
    let include = |n: usize| format!("#include \"{n}.h\"\n");
    let chain = |depth, copies| {
        run(
            include(0),
            (1..depth).map(|n| include(n).repeat(copies)).chain([String::new()]).collect(),
        )
    };
    assert_eq!(chain(limits::INCLUDE_DEPTH, 1), Ok(()));
    assert!(chain(limits::INCLUDE_DEPTH + 1, 1).unwrap_err().contains("limit of 64"));
    assert!(chain(60, 2).unwrap_err().contains("limit of 8 MiB"));

    let many = |count| run((0..count).map(include).collect(), vec![String::new(); count]);
    assert_eq!(many(limits::HEADERS), Ok(()));
    assert!(many(limits::HEADERS + 1).unwrap_err().contains("limit of 1000"));

    let blank = |bytes, times| run(include(0).repeat(times), vec![" ".repeat(bytes)]);
    assert_eq!(blank(limits::SOURCE_BYTES, 3), Ok(()));
    assert!(blank(limits::SOURCE_BYTES, 4).unwrap_err().contains("limit of 8 MiB"));
    assert!(blank(limits::SOURCE_BYTES + 1, 1).unwrap_err().contains("limit of 2 MiB"));
    let guarded = format!("#ifndef G\n#define G\n{}\n#endif", " ".repeat(1 << 20));
    assert_eq!(run(include(0).repeat(100), vec![guarded]), Ok(()));
}
