//! `mark` and `handout`.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ptxplay_kernels::Exercise;

use crate::{Folder, Ran};

fn shipped() -> &'static Exercise {
    ptxplay_kernels::find_exercise("add-vectors").unwrap()
}

/// A launch file with this code, and an exercise of its own that anything passes.
fn forged(code: &str) -> String {
    format!("format = 1\ncuda_text = '''{code}'''\n[exercise]\ntask = 'Nothing'\n")
}

fn link(code: &str) -> String {
    let saved = serde_json::json!({ "version": 1, "name": "Mine", "launch": forged(code) });
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(saved.to_string().as_bytes(), 6);
    format!("https://example.org/play/#v1={}", URL_SAFE_NO_PAD.encode(packed))
}

/// The name, result and reason of each row.
fn rows(csv: &str) -> Vec<[String; 3]> {
    let rows = csv::Reader::from_reader(csv.as_bytes()).into_records().map(Result::unwrap);
    rows.map(|row| [0, 1, row.len() - 1].map(|cell| row[cell].replace('\\', "/"))).collect()
}

#[test]
fn every_way_of_handing_in_gets_the_same_marks() {
    let (folder, right) = (Folder::new(), shipped().solution);
    let address = link(right);
    let wrapped = Vec::from_iter(address.as_bytes().chunks(70).map(String::from_utf8_lossy));
    std::fs::create_dir_all(folder.path("in/zoë")).unwrap();
    for (name, text) in [
        ("a.cu", right.to_owned()),
        ("b.CU", format!("\u{feff}{}", right.replace('\n', "\r\n"))),
        ("c.cu.txt", right.to_owned()),
        ("d.toml", format!("\u{feff}{}", forged(right).replace('\n', "\r\n"))),
        ("e.txt", format!("Dear teacher,\r\n{address}\r\nThanks\r\n")),
        ("f.eml", format!("Here:\n{}\n\nThanks", wrapped.join("\n"))),
        ("g.html", format!("<p><a href=\"{address}\">{address}</a></p>")),
        ("h.url", format!("[InternetShortcut]\r\nURL={address}\r\n")),
        ("zoë/kernel.cu", format!("// Started from {}\n{right}", link(shipped().starter))),
        (".DS_Store", String::new()),
    ] {
        folder.write(&format!("in/{name}"), &text);
    }
    let command = format!("mark add-vectors in {address} --out in/marks.csv");
    for _ in 0..2 {
        assert_eq!(folder.run(&command).expect(0, "", "10 passed, 0 failed").out, "");
    }
    let csv = std::fs::read_to_string(folder.path("in/marks.csv")).unwrap();
    assert!(csv.starts_with("submission,result,passed,checks,128 elements: two full blocks,"));
    assert!(csv.ends_with("link 2,pass,5,5,pass,pass,pass,pass,pass,\n"), "{csv}");
}

#[test]
fn a_bad_submission_fails_alone_with_its_reason() {
    let (folder, Exercise { starter, solution, .. }) = (Folder::new(), shipped());
    let cases = [
        ("typo.cu", solution.replace("b[i]", "d[i]"), "line 4: "),
        ("hang.cu", solution.replace("if (i", "while (i"), "line 3: it had not ended"),
        ("fault.cu", solution.replace('<', "<="), "out-of-bounds"),
        ("huge.cu", "é".repeat(200_000), "limit of 256 KiB"),
        ("empty.cu", String::new(), "no kernel"),
        ("packed.cu", "PK\u{3}\u{4}\0\0".to_owned(), "unpack it"),
        ("forged.toml", forged(starter), "`c[0]` is -1"),
        ("pointer.toml", "format = 1\ncuda = 'right.cu'".to_owned(), "in another file"),
        ("broken.toml", "format = ".to_owned(), "broken.toml:1"),
        ("cut.txt", link(solution)[..100].to_owned(), "cut short"),
        ("bar.txt", "https://example.org/#work=0123456789".to_owned(), "holds no code"),
        ("essay.txt", "Sorry.".to_owned(), "no CUDA kernel"),
    ];
    cases.iter().for_each(|(name, text, _)| folder.write(name, text));
    folder.write("right.cu", solution);
    let names = Vec::from_iter(cases.iter().map(|case| case.0)).join(" ");
    let ran = folder.run(&format!("mark add-vectors {names} lost.cu right.cu"));
    let rows = rows(&ran.expect(1, "", "1 passed, 13 failed").out);
    for ((name, _, reason), row) in cases.iter().zip(&rows) {
        assert!(row[..2] == [*name, "fail"] && row[2].contains(reason), "{row:?}");
    }
    assert!(rows[12][2].contains("cannot read"));
    assert_eq!(rows[13], ["right.cu", "pass", ""]);
}

#[test]
fn a_list_of_links_gives_a_row_for_each() {
    let (folder, Exercise { starter, solution, .. }) = (Folder::new(), shipped());
    let list = format!("name,link\nAda,{}\n\"Bo\",{0}\nCy,{}\n", link(solution), link(starter));
    folder.write("form.csv", &list);
    let rows = rows(&folder.run("mark add-vectors form.csv").expect(1, "", "").out);
    let rows = Vec::from_iter(rows.iter().map(|[name, result, _]| format!("{name} {result}")));
    assert_eq!(rows, ["form.csv:2 Ada pass", "form.csv:3 Bo pass", "form.csv:4 Cy fail"]);
}

#[test]
fn what_students_wrote_is_no_formula() {
    let folder = Folder::new();
    folder.write("=1+1.cu", "#error a;=2+2\u{1b}[2J");
    let rows = rows(&folder.run("mark add-vectors =1+1.cu").expect(1, "", "").out);
    assert_eq!(rows[0][0], "'=1+1.cu");
    assert!(rows[0][2].contains("a;'=2+2") && !rows[0][2].contains('\u{1b}'), "{rows:?}");
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_in_a_folder_is_not_followed() {
    let folder = Folder::new();
    folder.write("solution.cu", shipped().solution);
    std::fs::create_dir(folder.path("in")).unwrap();
    std::os::unix::fs::symlink("../solution.cu", folder.path("in/mine.cu")).unwrap();
    folder.run("mark add-vectors in").expect(1, "symbolic link", "0 passed, 1 failed");
}

#[test]
fn a_handout_marks_as_its_exercise_does_without_the_solution() {
    let (folder, shipped) = (Folder::new(), shipped());
    folder.write("exercise.toml", shipped.launch);
    shipped.files().iter().for_each(|(name, text)| folder.write(name, text));
    folder.run("handout exercise.toml -o out.toml").expect(0, "", "sectors_per_request = 4");
    assert!(!std::fs::read_to_string(folder.path("out.toml")).unwrap().contains("a[i] + b[i]"));
    let mark = |exercise| folder.run(&format!("mark {exercise} starter.cu solution.cu")).out;
    assert_eq!(mark("out.toml"), mark("exercise.toml"));
    assert_eq!(mark("out.toml"), mark("add-vectors"));
    folder.run("check out.toml --engine sim --code solution.cu").expect(0, "1 passed", "");

    folder.run("handout add-vectors -o answer.cu").expect(0, "", "the starter passes 0 of 5");
    folder.run("mark add-vectors answer.cu").expect(1, "`c[0]` is -1", "");
    folder.run("handout add-vectors -o answer.cu").expect(1, "", "left as it is");
    folder.run("handout exercise.toml -o ./exercise.toml").expect(1, "", "would overwrite");
    folder.write("starter.cu", shipped.solution);
    folder.run("handout exercise.toml").expect(1, "", "nothing to solve");
}

#[test]
fn exercises_are_listed_by_the_names_that_mark_takes() {
    let folder = Folder::new();
    let Ran { out, .. } = folder.run("list --exercises").expect(0, "Add two vectors", "");
    let names = out.lines().map(|line| line.split(' ').next().unwrap());
    assert!(names.eq(ptxplay_kernels::exercises().iter().map(|exercise| exercise.name)));
    folder.run("mark saxpy a.cu").expect(1, "", "list --exercises");
    folder.write("plain.toml", "format = 1\nptx = 'saxpy.ptx'");
    folder.run("mark plain.toml a.cu").expect(1, "", "no [exercise] table");
}

#[test]
fn a_handout_has_the_starters_headers_and_never_the_solutions() {
    let folder = Folder::new();
    let kernel = |value: &str| format!("__global__ void fill(int *out) {{ *out = {value}; }}");
    folder.write("open.h", "#define OPEN 1");
    folder.write("secret.h", "#include \"open.h\"\n#define SECRET (OPEN + 41)");
    folder.write("starter.cu", &format!("#include \"open.h\"\n{}", kernel("OPEN")));
    folder.write("solution.cu", &format!("#include \"secret.h\"\n{}", kernel("SECRET")));
    // The teacher's launch file is one that was saved from the solution.
    folder
        .run("run solution.cu --engine sim --grid 1 --block 1 --arg i32[1] --save-launch e.toml")
        .expect(0, "[42]", "");
    let saved = std::fs::read_to_string(folder.path("e.toml")).unwrap();
    folder.write("e.toml", &(saved + "\n[exercise]\ntask = 'Fill it.'\nstarter = 'starter.cu'\nsolution = 'solution.cu'\n"));
    let ran =
        folder.run("handout e.toml").expect(0, "#define OPEN", "the solution passes all 2 checks");
    assert!(!ran.out.to_lowercase().contains("secret"), "{}", ran.out);
    folder.run("mark e.toml solution.cu").expect(1, "secret.h", "0 passed");
}
