//! Reading exercises, handing them out, and marking answers.

use ptxplay_launch::{Fill, LaunchFile, Marks, MemoryFiles, Source, Verdict};
use ptxplay_runtime::{Control, ErrorKind, Result};

use crate::assert_refused;

const EXERCISE: &str = include_str!("exercise-1.toml");
const SOLUTION: &str = "__global__ void twice(int *x, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] *= 2;
}";

fn read_with(text: &str, solution: &str) -> Result<LaunchFile> {
    let files = MemoryFiles::from_iter([("solution.cu", solution), ("sheet.csv", "5\n6\n7\n")]);
    LaunchFile::parse("exercise.toml", text)?.self_contained(&files)
}

fn hand_out(text: &str) -> Result<LaunchFile> {
    pollster::block_on(read_with(text, SOLUTION)?.handout(&Control::new()))
}

/// The marks of the solution with `wrong` in place of `right`.
fn mark(right: &str, wrong: &str) -> Marks {
    let exercise = read_with(EXERCISE, SOLUTION).unwrap().exercise.unwrap();
    pollster::block_on(exercise.mark(&SOLUTION.replace(right, wrong), &Control::new())).unwrap()
}

#[track_caller]
fn assert_fails(marks: &Marks, reason: &str) {
    let reasons = marks.reasons().join("\n");
    assert!(!marks.is_pass() && reasons.contains(reason), "no {reason:?} in:\n{reasons}");
}

#[test]
fn an_input_takes_what_it_leaves_out_from_the_top_level() {
    let file = LaunchFile::parse("exercise.toml", EXERCISE).unwrap();
    assert_eq!(Vec::from_iter(file.paths()), ["solution.cu", "sheet.csv"]);
    let [plain, longer, secret, apart] = &file.exercise.as_ref().unwrap().inputs[..] else {
        panic!("not four inputs")
    };
    assert!(plain.is_in(&file) && plain.expect == file.expect && plain.name == "Input 1");
    assert_eq!(
        (&longer.buffers[0].shape, &longer.buffers[0].fill),
        (&vec![40], &file.buffers[0].fill)
    );
    assert_eq!((longer.launches[0].grid, longer.launches[0].block), ([2, 1, 1], [32, 1, 1]));
    let expected = &longer.expect.buffers[0];
    assert_eq!((&expected.contents, expected.atol), (&Fill::Zeros, Some(0.5)));
    assert!(secret.hidden && secret.buffers[0].shape.is_empty());
    assert_eq!((apart.buffers.len(), apart.expect.buffers.len()), (1, 1));
}

#[test]
fn edits_to_the_top_level_are_saved_without_changing_the_exercise() {
    let mut file = read_with(EXERCISE, SOLUTION).unwrap();
    assert_eq!(LaunchFile::parse("saved", &file.to_toml().unwrap()).unwrap(), file);
    file.set_cuda(Source::Text("// mine".to_owned()));
    file.buffers[0].name = "z".to_owned();
    file.launches.push(file.launches[0].clone());
    assert_eq!(LaunchFile::parse("saved", &file.to_toml().unwrap()).unwrap(), file);
}

#[test]
fn a_handout_has_results_in_place_of_the_solution_and_no_hidden_input() {
    let teachers = EXERCISE.replace("cuda_text =", "cuda = 'solution.cu' #");
    let teachers = format!("# The answer is x[i] *= 2.\n{teachers}# Secret: try 7.\n");
    let text = hand_out(&teachers).unwrap().to_toml().unwrap();
    assert!(!text.contains("*= 2") && !text.contains("Secret"), "{text}");
    let exercise = LaunchFile::parse("handout", &text).unwrap().exercise.unwrap();
    let doubled = (1..=40).flat_map(|value: i32| (2 * value).to_le_bytes()).collect();
    assert_eq!(exercise.inputs[1].expect.buffers[0].contents, Fill::Data(doubled));
    let marks = pollster::block_on(exercise.mark(SOLUTION, &Control::new())).unwrap();
    assert!(marks.is_pass() && marks.inputs.len() == 3);
}

#[test]
fn mistakes_in_an_exercise_are_named() {
    for (right, wrong, parts) in [
        ("hints =", "hint =", &["unknown key `hint`", "did you mean `hints`?", ":11:"][..]),
        ("bank_conflicts", "bank_conflict", &["`bank_conflict`", "did you mean `bank_conflicts`?"]),
        ("\"shuffle\"", "\"shufle\"", &["did you mean `shuffle`?"]),
        ("{ grid = [2]", "{ gird = [2]", &["unknown key `gird`"]),
        ("buffers.x.shape", "buffers.xs.shape", &["input 2", "no buffer is called `xs`", "`x`"]),
        ("{ type = \"i32\", shape", "{ shape", &["missing key `type`", ":5:"]),
        (
            "{ kernel = \"twice\", grid = [1], block = [1]",
            "{ block = [1]",
            &["input 4", "`kernel`"],
        ),
        ("= 1.5", "= -1", &["0 or more"]),
        ("steps = 5000", "steps = 0", &["from 1 to"]),
        ("steps = 5000", "steps = 5", &["the solution fails", "after 5 steps"]),
        ("\"solution.cu\"", "\"lost.cu\"", &["exercise.solution", "cannot read `lost.cu`"]),
        ("solution = \"solution.cu\"", "", &["“Longer” does not say what `x` must hold"]),
        ("[\"x\", 40]", "[\"x\"]", &["takes 2 arguments", "“Longer”"]),
        ("[\"x\", 40]", "[\"x\", 41]", &["the solution fails on the input “Longer”", "line 3"]),
        ("[14]", "[15]", &["does not pass", "`y[0]` is 14, and should be 15"]),
        ("require = []", "require = [\"vote\"]", &["does not pass", "no thread used warp votes"]),
    ] {
        assert!(EXERCISE.contains(right), "{right}");
        assert_refused(hand_out(&EXERCISE.replace(right, wrong)), parts);
    }
    let many = EXERCISE.to_owned() + &"[[exercise.inputs]]\n".repeat(100);
    assert_refused(hand_out(&many), &["the limit is 100 inputs"]);
    let bulky = EXERCISE.replace("[2, 4, 6, 8]", &format!("[{}]", "0,".repeat(200_000)));
    let bulky = bulky + &"[[exercise.inputs]]\n".repeat(96);
    assert_refused(hand_out(&bulky), &["the limit of 256 MiB"]);
}

#[test]
fn with_no_expect_what_the_solution_changes_and_prints_is_expected() {
    let text = "format = 1\ncuda_text = ''\nexercise = { task = '', solution = 'solution.cu' }
        buffers = { x = { type = 'i32', values = [3] }, unused = { type = 'u8', shape = [1] } }
        launches = [{ kernel = 'twice', grid = [1], block = [1], args = ['x', 1] }]";
    let expect = |solution: &str| {
        let handout = pollster::block_on(read_with(text, solution)?.handout(&Control::new()));
        handout.map(|file| (file.expect.buffers.len(), file.expect.printed))
    };
    assert_eq!(expect(SOLUTION).unwrap(), (1, None));
    let prints = SOLUTION.replace("x[i] *= 2", "printf(\"%d\\n\", x[i])");
    assert_eq!(expect(&prints).unwrap(), (0, Some(vec!["3".to_owned()])));
    assert_refused(expect(&SOLUTION.replace("*= 2", "*= 1")), &["expects nothing"]);
}

#[test]
fn a_wrong_element_is_named_with_the_line_and_thread_that_wrote_it() {
    let marks = mark("*= 2", "*= i == 33 ? 3 : 2");
    let problem = marks.inputs[1].problem().unwrap();
    assert_eq!(
        problem.to_string(),
        "line 3: `x[33]` is 102, and should be 68; 1 of 40 elements is wrong"
    );
    assert_eq!(
        problem.advice.as_deref(),
        Some("thread (1, 0, 0) of block (1, 0, 0) wrote it last")
    );
    assert_eq!((problem.input, marks.passed()), (Some(1), 3));
    assert!(marks.rules.iter().all(|rule| rule.verdict == Verdict::Open));
    let unwritten = mark("i < n", "i < n && i != 33");
    assert_eq!(
        unwritten.inputs[1].problem().unwrap().advice.as_deref(),
        Some("no thread wrote it")
    );
}

#[test]
fn a_hang_or_a_fault_fails_only_its_input() {
    for (wrong, reason) in [
        (
            "if (n == 40) for (int k = 0; k < n; ) x[0] = k++ / 2, k--;",
            "Longer: line 3: it had not ended after 5000 steps",
        ),
        ("if (n == 40) x[-1] = 0;", "Longer: line 3: out-of-bounds write"),
        ("assert(n != 40);", "Longer: line 3: assertion `n != 40` failed"),
    ] {
        let marks = mark("if (i < n)", &format!("{wrong} if (i < n)"));
        assert_fails(&marks, reason);
        assert_eq!(marks.passed(), 3, "{wrong}");
    }
}

#[test]
fn rules_fail_code_whose_results_are_right() {
    for (wrong, reason) in [
        ("atomicAdd(&x[i], x[i])", "Uses no atomics, on “Input 1”: line 3"),
        ("x[i] += x[i] + 0 * ((volatile int *)x)[n - 1]", "No findings but uninitialised values"),
        ("{ __shared__ int s[64]; s[i % 2 * 32] = 2; x[i] *= s[0]; }", "No bank conflicts"),
    ] {
        let marks = mark("x[i] *= 2", wrong);
        assert!(marks.inputs.iter().all(|input| input.verdict == Verdict::Passed), "{wrong}");
        assert_fails(&marks, reason);
    }
    let allowed = mark("x[i] *= 2", "{ volatile int a[2]; x[i] = x[i] * 2 + a[i % 2]; }");
    assert!(allowed.is_pass(), "{:?}", allowed.reasons());
}

#[test]
fn an_answer_that_cannot_run_earns_nothing() {
    for (right, wrong, reason) in [
        ("x[i] *= 2", "y[i] *= 2", "line 3: "),
        ("twice", "double_it", "twice"),
        ("int *x, int n", "int n, int *x", "Every input: parameter 1 is not the starter's"),
        (", int n", ", int n, int m", "takes 3 arguments"),
        ("{\n", &format!("{{{}", " ".repeat(300_000)), "limit of 256 KiB"),
        (
            "__global__ void twice(int *x, int n) {",
            "__device__ int big[1 << 27]; __global__ void twice(int *x, int n) { big[n] = 1;",
            "limit of 64 MiB",
        ),
    ] {
        let marks = mark(right, wrong);
        assert_fails(&marks, reason);
        assert_eq!(marks.passed(), 0, "{reason}");
    }
}

#[test]
fn marking_can_be_cancelled() {
    let (exercise, control) = (hand_out(EXERCISE).unwrap().exercise.unwrap(), Control::new());
    control.cancel();
    let error = pollster::block_on(exercise.mark(SOLUTION, &control)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
}
