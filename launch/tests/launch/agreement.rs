//! The GPU engine faults where the simulator does, and nowhere else.

use ptxplay_launch::{Job, LaunchFile, Outcome, RunError};
use ptxplay_ptx::FaultKind;
use ptxplay_runtime::{Engine, Options, Program, fault_name};

use crate::{ENGINES, assert_refused, files, inline_job, launch, run, values};

const X: &str = "buffers.x = { type = 'i32', shape = [64] }\n";

fn cuda(source: &str, keys: &str) -> Job {
    let file = LaunchFile::parse("launch.toml", &format!("format = 1\nptx = ''\n{keys}")).unwrap();
    Job::with_program(&file, Program::compile("k.cu", source).unwrap(), &files()).unwrap()
}

/// One launch of `k(int *x, int n)`.
fn kernel(items: &str, body: &str, [blocks, threads]: [u32; 2], n: i32) -> Job {
    let source = format!("{items}\n__global__ void k(int *x, int n) {{\n{body}\n}}");
    let keys = launch("k", threads, &format!("'x', {n}"));
    cuda(&source, &(X.to_owned() + &keys.replace("grid = [1]", &format!("grid = [{blocks}]"))))
}

/// Runs it on both engines, which must give the same.
#[track_caller]
fn agreed(job: &Job) -> Outcome {
    let [sim, gpu] = ENGINES.map(|engine| run(job.clone(), &Options::on(engine)).unwrap());
    assert_eq!(values(gpu.buffer("x").unwrap()), values(sim.buffer("x").unwrap()));
    assert_eq!(gpu.printed, sim.printed);
    gpu
}

/// Both engines must end in this kind of fault, at one instruction and with `text`.
#[track_caller]
fn both_fault(job: &Job, kind: &str, text: &str) {
    let errors = ENGINES.map(|engine| match run(job.clone(), &Options::on(engine)) {
        Ok(_) => panic!("no fault on {engine}"),
        Err(error) => error,
    });
    let fault = |error: &RunError| {
        let fault = error.fault().unwrap_or_else(|| panic!("{error}"));
        assert!(error.to_string().contains(text), "{error}");
        (fault_name(&fault.kind), fault.span)
    };
    assert_eq!(fault(&errors[1]), fault(&errors[0]));
    assert_eq!(fault(&errors[0]).0, kind);
}

fn first(outcome: &Outcome) -> f64 {
    outcome.buffer("x").unwrap().get_f64(0)
}

#[test]
fn misuse_of_the_heap_is_a_fault() {
    let (stray, bad_free) = ("of the heap of `malloc`", "where no block of `malloc` starts");
    for (body, text) in [
        ("free(p); x[0] = p[0];", stray),
        ("free(p); p[1] = 1;", stray),
        ("free(p); x[1] = malloc(20) != 0; atomicAdd(p, 1);", stray),
        ("p[n + 4] = 1;", stray),
        ("x[0] = ((char *)p)[19 + n];", stray),
        ("x[0] = ((long long *)p)[n + 1];", stray),
        ("x[0] = q[-n];", stray),
        ("p[n << 21] = 1;", stray),
        ("free(p); free(p);", bad_free),
        ("free(p + n);", bad_free),
        ("free(p + 4 * n);", bad_free),
        ("free(x);", bad_free),
        ("free(p + (n << 21));", bad_free),
        ("*(int *)malloc(n << 24) = 1;", "null pointer"),
    ] {
        let start = "int *p = (int *)malloc(20), *q = (int *)malloc(20); p[0] = p[4] = q[0] = 7;";
        both_fault(&kernel("", &format!("{start}\n{body}"), [1, 1], 1), "out-of-bounds", text);
    }
}

#[test]
fn a_later_launch_cannot_use_what_was_freed() {
    let source = "__device__ int *kept;
        __global__ void make() { kept = (int *)malloc(12); kept[2] = 5; }
        __global__ void drop() { free(kept); }
        __global__ void read(int *x) { x[0] = kept[2]; }";
    let [make, drop, read] =
        [launch("make", 1, ""), launch("drop", 1, ""), launch("read", 1, "'x'")];
    assert_eq!(first(&agreed(&cuda(source, &format!("{X}{make}{read}{drop}")))), 5.0);
    both_fault(&cuda(source, &format!("{X}{make}{drop}{read}")), "out-of-bounds", "heap");
}

#[test]
fn free_returns_memory() {
    // 48 MiB go through the heap, round blocks that stay.
    let churn = "int *stays = (int *)malloc(4); *stays = threadIdx.x;
        for (int turn = 0; turn < n; turn++) {
            int words = 2000 + 100 * ((threadIdx.x + turn) % 21), *p = (int *)malloc(4 * words);
            p[0] = turn; p[words - 1] = blockIdx.x;
            atomicAdd(&x[threadIdx.x], p[0] + p[words - 1]);
            free(p);
        }
        atomicAdd(&x[threadIdx.x], *stays);";
    assert_eq!(first(&agreed(&kernel("", churn, [4, 32], 32))), 4.0 * 496.0 + 32.0 * 6.0);

    let large = "for (int i = 0; i < 3; i++) {
        void *p = malloc(n); x[0] += p != 0; x[1] += malloc(n) == 0; free(p); free(0); }";
    let outcome = agreed(&kernel("", large, [1, 1], 6 << 20));
    assert_eq!(values(outcome.buffer("x").unwrap())[..2], [3.0, 3.0]);
}

#[test]
fn each_frame_of_a_recursion_has_its_own_bounds() {
    let items = "__device__ int sum(int depth, int at, int *outer) {
        int own[4];
        for (int i = 0; i < 4; i++) own[i] = depth + i;
        if (depth == 0) return outer[1];
        return sum(depth - 1, at, own) + own[depth == 2 ? at : depth];
    }";
    let job = |at| kernel(items, "x[threadIdx.x] = sum(3, n, x);", [1, 2], at);
    assert_eq!(first(&agreed(&job(3))), 2.0 + 2.0 + 5.0 + 6.0);
    for at in [4, 9, -1] {
        both_fault(&job(at), "out-of-bounds", &format!("byte {}", 4 * at));
    }
}

#[test]
fn a_frame_of_a_recursion_ends_with_its_call() {
    let items = "__device__ __noinline__ int get(int *p) { return *p; }
    __device__ int down(int depth, int **out, int how) {
        int own[2] = {5, 6}, *p = own;
        if (depth == 0) { *out = own; return 0; }
        down(depth - 1, &p, how);
        return how == 0 ? own[depth & 1] : how == 1 ? *p : get(p);
    }";
    let job = |how| kernel(items, "x[0] = down(2 - x[1] - 1, 0, n);", [1, 1], how);
    assert_eq!(first(&agreed(&job(0))), 6.0);
    both_fault(&job(1), "out-of-bounds", "read of 4 bytes");
    both_fault(&job(2), "out-of-bounds", "read of 4 bytes");
    assert_refused(run(job(1), &Options::on(Engine::Gpu)), &["its function has returned"]);
}

#[test]
fn instructions_fault_whether_or_not_they_matter() {
    let leak = ".func (.reg .b64 out) leak() { .local .u32 own; st.local.u32 [own], 1;
        cvta.local.u64 out, own; ret; }";
    for (items, body, kind) in [
        ("", "ld.global.u32 r, [at+16];", "out-of-bounds"),
        ("", "ld.volatile.u32 r, [at+2];", "misaligned"),
        (".shared .u32 s;", "mov.u64 at, s; ld.shared.u32 r, [at+4];", "out-of-bounds"),
        ("", ".local .u32 l; mov.u64 at, l; ld.local.u32 r, [at+4];", "out-of-bounds"),
        ("", "red.global.add.u64 [at+4], 1;", "misaligned"),
        ("", "ld.param.u32 r, [p+8];", "out-of-bounds"),
        ("", "cvta.param.u64 at, p; st.u32 [at], 1;", "out-of-bounds"),
        (leak, ".reg .b64 d; call (d), leak, (); ld.u32 r, [d]; st.u32 [at], r;", "out-of-bounds"),
    ] {
        both_fault(&inline_job(items, body, "").unwrap(), kind, "");
    }
}

#[test]
fn warps_at_different_barriers_do_not_let_each_other_go() {
    let body = "mov.u32 r, %tid.x; setp.lt.u32 q, r, 32; @q bar.sync 0; @!q bar.sync 1;";
    for engine in ENGINES {
        let job = inline_job("", body, &launch("k", 64, "'x'")).unwrap();
        assert_refused(run(job, &Options::on(engine)), &["deadlock"]);
    }
}

#[test]
fn an_integer_index_outside_a_texture_reads_zero() {
    let source = "__global__ void k(int *x, cudaTextureObject_t t) {
        x[threadIdx.x] = tex1Dfetch<int>(t, (int)threadIdx.x - 1); }";
    let keys = format!("{X}buffers.t = {{ type = 'i32', values = [5, 6] }}");
    let outcome = agreed(&cuda(source, &(keys + &launch("k", 4, "'x', { texture = 't' }"))));
    assert_eq!(values(outcome.buffer("x").unwrap())[..4], [0.0, 5.0, 6.0, 0.0]);
}

#[test]
fn an_offset_may_lead_into_another_buffer() {
    let source = "__global__ void measure(int *x, int *y, long long *d) { *d = x - y; }
        __global__ void jump(int *y, long long *d, int more) { y[*d + more] = 7; }
        __global__ void both(int *x, int *y) { y[x - y + 1] = 8; }
        __global__ void tiles(int *x) {
            __shared__ int a[2], b[2], distance;
            distance = a - b; a[1] = 9; __syncthreads(); x[2] = b[distance + 1];
        }";
    let buffers =
        "buffers.y = { type = 'i32', shape = [1] }\nbuffers.d = { type = 'i64', shape = [1] }";
    let job = |more: i32| {
        let launches = [
            launch("measure", 1, "'x', 'y', 'd'"),
            launch("jump", 1, &format!("'y', 'd', {more}")),
            launch("both", 1, "'x', 'y'"),
            launch("tiles", 1, "'x'"),
        ];
        cuda(source, &format!("{X}{buffers}{}", launches.concat()))
    };
    let mut unchecked = Options::on(Engine::Gpu);
    unchecked.checked = false;
    for outcome in [agreed(&job(0)), run(job(0), &unchecked).unwrap()] {
        assert_eq!(values(outcome.buffer("x").unwrap())[..3], [7.0, 8.0, 9.0]);
    }
    both_fault(&job(64), "out-of-bounds", "element 64 of buffer `x`");
}

#[test]
fn printf_shows_strings_as_they_are_when_it_runs() {
    let body = r#"__shared__ char shared[6]; char own[3] = {'o', char('0' + n), 0};
        for (int i = 0; i < 6; i++) shared[i] = i < 5 ? 'a' + i : 0;
        word[0] = 'n'; printf("%s %5s|%-4.2s|%s\n", word, own, shared, (char *)0);
        word[0] = 'o'; printf("%c %lld %s %*d %.1f%%\n", own[0], 1ll << 40, word, 3, n, 2.5);"#;
    let outcome = agreed(&kernel("__device__ char word[8] = \"old\";", body, [1, 1], 4));
    assert_eq!(outcome.printed, ["nld    o4|ab  |(null)", "o 1099511627776 old   4 2.5%"]);
}

#[test]
fn a_string_for_printf_must_exist() {
    for (string, text) in [
        ("char *s = (char *)(long)n;", "a number used as one"),
        ("char *s = (char *)(x + 64);", "element 64 of buffer `x`"),
        ("char *s = (char *)malloc(2); s[0] = 'a'; s[1] = 0; free(s);", "heap"),
    ] {
        let job = kernel("", &format!("{string} printf(\"%s\", s);"), [1, 1], 41);
        both_fault(&job, "out-of-bounds", text);
    }
}

#[test]
fn printf_passes_every_argument_and_counts_them() {
    let numbers = Vec::from_iter((0..40).map(|number| format!("{number}.0")));
    let body = format!("printf(\"{}\\n\", {});", "%.1f ".repeat(40), numbers.join(", "));
    assert_eq!(agreed(&kernel("", &body, [1, 1], 0)).printed, [numbers.join(" ") + " "]);

    let source = "__global__ void k(int *x, const char *format) { printf(format, 1, 2ll, 3.0); }
        __global__ void counts(int *x, const char *format) { *x = printf(format + 3, 4ll, 5.0); }";
    let format = format!("buffers.f = {{ type = 'u8', values = {:?} }}", b"%d %lld %g\n\0");
    let launches = launch("k", 1, "'x', 'f'") + &launch("counts", 1, "'x', 'f'");
    let outcome = agreed(&cuda(source, &format!("{X}{format}{launches}")));
    assert_eq!((first(&outcome), outcome.printed), (2.0, vec!["1 2 3".into(), "4 5".into()]));
}

#[test]
fn lanes_see_each_others_part_of_a_matrix() {
    let body = "using namespace nvcuda::wmma;
        __shared__ __align__(32) half a[256]; __shared__ __align__(32) float tile[256];
        for (int i = threadIdx.x; i < 256; i += 32) a[255 - i] = __float2half(i % 3);
        fragment<matrix_a, 16, 16, 16, half, row_major> left;
        fragment<matrix_b, 16, 16, 16, half, row_major> right;
        fragment<accumulator, 16, 16, 16, float> sum;
        fill_fragment(sum, 0.f); load_matrix_sync(left, a, 16); load_matrix_sync(right, a, 16);
        mma_sync(sum, left, right, sum); store_matrix_sync(tile, sum, 16, mem_row_major);
        x[threadIdx.x] = tile[255 - 7 * threadIdx.x];";
    assert!(first(&agreed(&kernel("#include <mma.h>", body, [1, 32], 0))) > 0.0);
}

#[test]
fn blocks_may_wait_for_each_other() {
    for wait in [
        "if (threadIdx.x == 0) while (atomicAdd(x, 0) < gridDim.x) {}",
        "while (*(volatile int *)x < gridDim.x) __threadfence();",
        "while (__ldcg(x) < gridDim.x) {}",
        "__shared__ int seen; do { __syncthreads(); if (threadIdx.x == 0) seen = atomicOr(x, 0);
            __syncthreads(); } while (seen < gridDim.x);",
    ] {
        let body = format!("if (threadIdx.x == 0) atomicAdd(x, 1);\n{wait}\natomicAdd(x + 1, 1);");
        let job = kernel("", &body, [40, 32], 0);
        for checked in [true, false] {
            let mut options = Options::default();
            (options.checked, options.loop_budget) = (checked, 20_000);
            let outcome = run(job.clone(), &options).unwrap();
            assert_eq!(values(outcome.buffer("x").unwrap())[..2], [40.0, 1280.0], "{wait}");
            // Only a GPU that holds all the blocks at once can do it alone.
            options.engine = Engine::Gpu;
            if let Err(error) = run(job.clone(), &options) {
                assert_eq!(error.fault().unwrap().kind, FaultKind::BlockWait);
            }
        }
    }
}

#[test]
fn a_wait_with_a_time_limit_goes_to_the_simulator() {
    let job = |wait: &str, blocks| {
        let body = format!("if (threadIdx.x == 0) atomicAdd(x, 1);\nint ok = 0;\n{wait}");
        kernel("", &(body + "if (threadIdx.x == 0) atomicAdd(x + 1, ok);"), [blocks, 2], 100_000)
    };
    for wait in [
        "for (int i = 0; i < 4000 && !ok; i++) ok = atomicAdd(x, 0) == gridDim.x;",
        "int i = n; while (*(volatile int *)x < gridDim.x && --i) {} ok = i > 0;",
        "for (auto end = clock64() + n; !ok && clock64() < end;) ok = __ldcv(x) == gridDim.x;",
        "__shared__ int seen; for (int i = 0; i < n && !ok; i++) {
            if (threadIdx.x == 0) seen = atomicOr(x, 0);
            __syncthreads(); ok = seen == gridDim.x; __syncthreads(); }",
    ] {
        let outcome = run(job(wait, 40), &Options::default()).unwrap();
        assert_eq!(values(outcome.buffer("x").unwrap())[..2], [40.0, 40.0], "{wait}");
        assert_refused(run(job(wait, 40), &Options::on(Engine::Gpu)), &["give up"]);
        assert!(ptxplay_launch::export(&job(wait, 40), &Options::default()).is_err());
        agreed(&job(wait, 1));
    }
    // These work while they look at a flag, or count without a limit.
    for search in [
        "for (int i = 0; i < n && !*(volatile int *)&x[2]; i++) if (i * i == 49) x[2] = 1;",
        "for (int i = 0; i < 9 && atomicAdd(x + 2, 1) < 50; i++) {}",
        "for (int i = 2; i < 64 && atomicCAS(x + i, 0, 1); i++) {}",
        "if (threadIdx.x == 0) { while (atomicExch(x + 2, 1)) ok++; atomicExch(x + 2, 0); }",
    ] {
        assert_eq!(run(job(search, 4), &Options::default()).unwrap().fallback, None, "{search}");
    }
}

#[test]
fn a_loop_with_a_barrier_has_the_whole_budget() {
    let job = |turns| {
        kernel(
            "",
            "for (int i = 0; i < n; i++) { x[threadIdx.x]++; __syncthreads(); }",
            [1, 2],
            turns,
        )
    };
    let mut options = Options::default();
    options.loop_budget = 1000;
    assert_eq!(first(&run(job(900), &options).unwrap()), 900.0);
    assert_refused(run(job(20_000), &options), &["runaway loop"]);
}
