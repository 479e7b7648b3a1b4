//! PTX as people save and paste it gives what the clean file gives.

use ptxplay_ptx::{Module, parse};

use crate::{HEADER, SAMPLE, module};

/// Each instruction with its line, counted from the first instruction's, and its text.
fn meaning(module: &Module, text: &str) -> Vec<String> {
    let instructions: Vec<_> =
        module.functions.iter().flat_map(|function| &function.body).collect();
    let describe = |i: &&ptxplay_ptx::Instruction| {
        let words = text[i.span.start as usize..i.span.end as usize].replace('\u{a0}', " ");
        let true_line =
            1 + text[..i.span.start as usize].replace("\r\n", "\n").matches(['\n', '\r']).count();
        assert_eq!(i.span.line as usize, true_line);
        format!("{words} {:?} {:?} {:?}", i.opcode, i.types, i.operands)
    };
    instructions.iter().map(describe).collect()
}

#[track_caller]
fn same_as_clean(text: &str, notes: &[&str]) {
    let pasted = module(text);
    assert_eq!(meaning(&pasted, text), meaning(&module(SAMPLE), SAMPLE));
    assert_eq!(pasted.notes.iter().map(|note| note.message.as_str()).collect::<Vec<_>>(), notes);
}

fn each_line(margin: impl Fn(usize) -> String) -> String {
    let lines = SAMPLE.lines().enumerate();
    lines
        .map(|(index, line)| format!("{}\n", format!("{}{line}", margin(index + 1)).trim_end()))
        .collect()
}

#[test]
fn as_editors_save_it() {
    same_as_clean(&format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")), &[]);
    same_as_clean(&SAMPLE.replace('\n', "\r"), &[]);
    same_as_clean(&SAMPLE.replace(' ', "\u{a0}"), &[]);
    same_as_clean(&format!("{SAMPLE}\0"), &[]);
    same_as_clean(&format!("/*\n.version 1.0\n*/\n{SAMPLE}// the end"), &[]);
}

#[test]
fn inside_a_page() {
    let page = format!("it's a \"page\" · 2 KB\n1\n2\n3\n{SAMPLE}\nFooter\n© Terms");
    same_as_clean(&page, &["ignored 5 lines above `.version`", "ignored 2 lines after the PTX"]);
    let fenced = format!("```ptx\n{SAMPLE}```\n");
    same_as_clean(&fenced, &["ignored 2 lines above `.version`", "ignored 1 line after the PTX"]);
}

#[test]
fn with_a_margin() {
    let above = "ignored 1 line above `.version`";
    for mark in ["- ", "+", "> > ", "• "] {
        let note = format!("ignored the `{}` before each line", mark.trim());
        same_as_clean(&each_line(|_| mark.to_owned()), &[above, &note]);
    }
    let numbered = [above, "ignored the number before each line"];
    same_as_clean(&each_line(|line| format!("{line:>6}\t")), &numbered);
    same_as_clean(&each_line(|line| format!("{line} | ")), &numbered);
    let between = ["ignored 3 lines above `.version`", "ignored the numbers between the lines"];
    same_as_clean(&each_line(|line| format!("{line}\n")), &between);
}

#[test]
fn code_is_never_taken_for_page_text() {
    assert!(parse(&format!(".visible .entry k() {{ ret; }}\n{HEADER}")).is_err());
    assert!(parse(&format!("{HEADER}visible entry k() {{\nret;\n}}")).is_err());
    assert!(parse(&format!("{HEADER}.entry k() {{\nret")).is_err());
}

#[test]
fn cuobjdump_prints_several_modules() {
    let banner = |kind| {
        format!(
            "\nFatbin {kind} code:\n================\narch = sm_90\ncode version = [8,0]\ncompressed\n\n"
        )
    };
    let (elf, ptx) = (banner("elf"), banner("ptx"));
    let newer = format!(
        "{HEADER}.entry _Z6samplePfi() {{ wgmma.fence.sync.aligned; }}\n.entry other() {{}}\n"
    );
    let text = format!("{elf}{ptx}{SAMPLE}\nmember lib.a:b.o:\n{elf}{ptx}{newer}{elf}");
    let modules = parse(&text).unwrap();
    assert_eq!(modules.len(), 2);
    assert_eq!(meaning(&modules[0], &text), meaning(&module(SAMPLE), SAMPLE));
    assert_eq!(ptxplay_ptx::find_kernel(&modules, "sample").unwrap().0, 0);
    assert_eq!(ptxplay_ptx::find_kernel(&modules, "other").unwrap().0, 1);
}
