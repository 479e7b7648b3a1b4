//! The check that `run` makes unasked.

use crate::Folder;

fn folder(code: &str, blocks: u32) -> Folder {
    let folder = Folder::new();
    folder.write("k.cu", &format!("__global__ void k(int* o, int n) {{\n{code}\n}}"));
    let launch = format!(
        "format = 1
        cuda = 'k.cu'
        buffers.o = {{ type = 'i32', shape = [{blocks}, 32] }}
        launches = [{{ kernel = 'k', grid = [{blocks}], block = [32], args = ['o', 5] }}]"
    );
    folder.write("k.toml", &launch);
    folder
}

const UNSET: &str = "int v;
    if (threadIdx.x < n) v = n;
    o[32 * blockIdx.x + threadIdx.x] = v;";

#[test]
fn a_finding_is_a_warning_with_its_line_on_each_engine() {
    for (code, line, said) in [
        (UNSET, "k.cu:4", "warning: uninitialised variable"),
        ("o[threadIdx.x] = n / (int)threadIdx.x;", "k.cu:2", "warning: division by zero"),
        ("((int(*)[8])o)[0][threadIdx.x] = n;", "┌─ k.cu:2", "warning: index out of range"),
        ("o[0] += threadIdx.x;", "k.cu:2", "warning: race"),
    ] {
        let folder = folder(code, 1);
        folder.run("run k.toml").expect(0, "o: ", said).expect(0, "", line);
        folder.run("run k.toml --engine sim").expect(0, "o: ", said).expect(0, "", line);
        folder.run("sanitize k.toml").expect(1, line, "");
    }
}

#[test]
fn a_correct_kernel_has_no_warning_and_a_fault_is_told_once() {
    let ran = folder("o[threadIdx.x] = n;", 1).run("run k.toml --engine sim").expect(0, "o: ", "");
    assert!(!ran.err.contains("warning") && !ran.err.contains("sanitize"), "{}", ran.err);
    let ran = folder("o[threadIdx.x + n] = n;", 1).run("run k.toml --engine sim");
    assert!(!ran.expect(1, "", "k.cu:2").err.contains("warning"));
}

#[test]
fn a_large_launch_is_left_to_sanitize() {
    folder(UNSET, 2048).run("run k.toml --engine sim").expect(0, "", "warning");
    let large = folder(UNSET, 2049);
    assert!(!large.run("run k.toml --engine sim").expect(0, "o: ", "").err.contains("warning"));
    large.run("sanitize k.toml").expect(1, "`v`", "");
}

#[test]
fn a_long_launch_says_that_only_its_start_was_checked() {
    let long = folder("for (int i = 0; i < n << 16; i++) o[threadIdx.x] += i;", 1);
    long.run("run k.toml --engine sim").expect(0, "o: ", "only the start was checked");
}

#[test]
fn a_division_by_zero_is_told_once_in_a_launch_of_any_size() {
    let code = |divisor| {
        format!("int i = 32 * blockIdx.x + threadIdx.x;\nif (i != 7) o[i] = n % ({divisor});")
    };
    for engine in ["gpu", "sim"] {
        let warnings = |divisor, blocks| {
            let ran = folder(&code(divisor), blocks).run(&format!("run k.toml --engine {engine}"));
            let ran = ran.expect(0, "o: ", "");
            ["division by zero", "divided by 0"].map(|said| ran.err.contains(said))
        };
        assert_eq!(warnings("i - 90000", 3000), [false, true]);
        assert_eq!(warnings("i - 7", 3000), [false, false]);
        assert_eq!(warnings("i - 9", 1), [true, false]);
    }
}
