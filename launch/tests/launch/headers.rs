//! `#include`, include folders and defines.

use ptxplay_launch::{Folder, Job, LaunchFile, MemoryFiles, Sketch, Source, propose};
use ptxplay_runtime::{Control, Engine, Options};

use crate::{assert_refused, launch, run, values};

const KERNEL: &str = "#include \"put.h\"
__global__ void k(int *out) {
    put(out, threadIdx.x);
}";
const PUT: &str = "#include <scale.h>
__device__ void put(int *p, int i) {
    p[i] = SCALE * i + BIAS;
}";

fn files(put: &str) -> MemoryFiles {
    let scale = "#define SCALE 10";
    MemoryFiles::from_iter([("src/k.cu", KERNEL), ("src/put.h", put), ("inc/scale.h", scale)])
}

fn file(threads: u32, more: &str) -> LaunchFile {
    let keys = "format = 1\ncuda = 'src/k.cu'\nbuffers.x = { type = 'i32', shape = [3] }
        compile = { include_dirs = ['inc'], defines = ['BIAS=1'] }";
    LaunchFile::parse("launch.toml", &format!("{keys}{}{more}", launch("k", threads, "'x'")))
        .unwrap()
}

fn result(file: &LaunchFile, files: &MemoryFiles) -> Vec<f64> {
    let outcome = run(Job::new(file, files).unwrap(), &Options::on(Engine::Sim)).unwrap();
    values(&outcome.buffers[0].1)
}

fn reopened(file: &LaunchFile) -> LaunchFile {
    LaunchFile::parse("saved.toml", &file.to_toml().unwrap()).unwrap()
}

#[test]
fn a_self_contained_file_and_a_proposal_carry_their_headers() {
    let (file, files, none) = (file(3, ""), files(PUT), MemoryFiles::default());
    assert_eq!(result(&file, &files), [1.0, 11.0, 21.0]);
    let alone = reopened(&file.self_contained(&files).unwrap());
    assert_eq!(result(&alone, &none), [1.0, 11.0, 21.0]);
    assert_eq!(alone.self_contained(&none).unwrap(), alone);

    let program = file.program(&files).unwrap();
    let proposed = reopened(&propose(&program, &program.kernels()[0], &Sketch::default()).unwrap());
    assert_eq!(result(&proposed, &none)[..3], [1.0, 11.0, 21.0]);
}

#[test]
fn errors_faults_and_races_name_the_header() {
    let broken = files(&PUT.replace("BIAS", "bias"));
    assert_refused(file(3, "").program(&broken), &["src/put.h:3:", "`bias`"]);

    for engine in crate::ENGINES {
        let job = Job::new(&file(4, ""), &files(PUT)).unwrap();
        assert_refused(
            run(job, &Options::on(engine)),
            &["out-of-bounds", "src/put.h:3:", "p[i] ="],
        );
    }

    let mut racing = files(PUT);
    racing.insert(
        "src/k.cu",
        KERNEL.replace("put(out, threadIdx.x);", "if (blockIdx.x) out[0] = 7;\nelse put(out, 0);"),
    );
    let mut file = file(1, "");
    file.launches[0].grid[0] = 2;
    let job = Job::new(&file, &racing).unwrap();
    let report = pollster::block_on(job.sanitize(&Options::default(), &Control::new())).unwrap();
    let text = report.findings[0].message.to_string();
    for part in ["src/k.cu:3:", "line 3 of src/put.h", "put.h:3: p[i] ="] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn a_folder_gives_headers_on_the_terms_of_its_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("n.h", "#define N 2");
    write("huge.h", &" ".repeat(ptxplay_cuda_c::limits::SOURCE_BYTES + 1));
    std::fs::create_dir(folder.path().join("folder.h")).unwrap();
    let compile = |header: &str| {
        let mut file = LaunchFile::default();
        file.set_cuda(Source::Text(format!(
            "#include \"{header}\"\n__global__ void k(int *x) {{ *x = N; }}"
        )));
        file.program(&Folder(folder.path().to_owned()))
    };
    compile("n.h").unwrap();
    assert_refused(compile("huge.h"), &["huge.h", "larger than"]);
    assert_refused(compile("folder.h"), &["kernel.cu:1:", "folder.h"]);
}

#[test]
fn kernels_have_their_declarations_from_either_compiler() {
    let (mut file, files) = (file(3, ""), files(PUT));
    let compiled = file.program(&files).unwrap();
    file.set_ptx(Source::Text(compiled.text().to_owned()));
    for program in [compiled, file.program(&files).unwrap()] {
        let declaration = program.kernels()[0].declaration.clone().unwrap();
        assert_eq!(declaration.parameters[0].name.as_deref(), Some("out"));
        let span = declaration.span;
        assert_eq!((&KERNEL[span.start as usize..span.end as usize], span.line), ("k", 2));
    }
}

#[test]
fn an_answer_sees_the_starters_headers_and_nothing_of_the_solution() {
    let mut files = files(PUT);
    files.insert("src/start.cu", "#include \"put.h\"\n__global__ void k(int *out) {}");
    files.insert("src/k.cu", "#include \"secret.h\"");
    files.insert("src/secret.h", format!("// TOP SECRET\n{KERNEL}"));
    let exercise = "[exercise]\ntask = ''\nstarter = 'src/start.cu'\nsolution = 'src/k.cu'";
    let teachers = reopened(&file(3, exercise).self_contained(&files).unwrap());
    let handout = pollster::block_on(teachers.handout(&Control::new())).unwrap();
    let text = handout.to_toml().unwrap();
    assert!(!text.to_lowercase().contains("secret") && !text.contains("threadIdx"), "{text}");
    Job::new(&handout, &MemoryFiles::default()).unwrap();

    for file in [teachers, reopened(&handout)] {
        let exercise = file.exercise.unwrap();
        let mark =
            |answer: &str| pollster::block_on(exercise.mark(answer, &Control::new())).unwrap();
        assert!(mark(KERNEL).is_pass());
        for path in ["secret.h", "k.cu", "../src/secret.h"] {
            let marks = mark(&format!("#include \"{path}\""));
            assert_eq!(marks.refusals[0].line, Some(1), "{marks:?}");
            assert!(!format!("{marks:?}").contains("TOP SECRET"));
        }
        let overrun = mark(&KERNEL.replace("threadIdx.x", "3"));
        let problem = overrun.inputs[0].problem().unwrap();
        assert!(problem.line.is_none() && problem.text.starts_with("src/put.h:3: "), "{problem:?}");
    }
}
