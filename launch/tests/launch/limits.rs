//! Each limit that the runtime holds, from both sides. The reader's are tested with the reader.

use ptxplay_launch::{Array, Files, Folder, Job, LaunchFile, export};
use ptxplay_ptx::limits;
use ptxplay_runtime::{Engine, Limits, Options, Program, Result};
use ptxplay_translator::Routes;

use crate::{ENGINES, assert_refused, files, inline_job, job, launch, run};

/// `attempt` succeeds at `limit`, and one past it is refused with `named` in the message.
#[track_caller]
fn holds<T>(limit: impl TryInto<u64>, named: &str, attempt: impl Fn(u64) -> Result<T>) {
    let limit = limit.try_into().ok().unwrap();
    attempt(limit).unwrap_or_else(|error| panic!("refused at the limit: {error}"));
    assert_refused(attempt(limit + 1), &[named]);
}

/// Checks sizes without allocating them: a wrong launch is noticed after sizes and before fills.
fn sized(buffers: &str) -> Result<()> {
    only_the_launch_is_wrong(job(&format!("{buffers}{}", launch("idle", 1, "1"))))
}

fn only_the_launch_is_wrong(job: Result<Job>) -> Result<()> {
    let error = job.unwrap_err();
    if error.summary().contains("takes 0 arguments") { Ok(()) } else { Err(error) }
}

fn bytes(name: u64, length: u64) -> String {
    format!("buffers.b{name} = {{ type = 'u8', shape = [{length}] }}\n")
}

fn idle(keys: String) -> Result<Job> {
    job(&format!("[[launches]]\nkernel = 'idle'\n{keys}"))
}

#[test]
fn buffer_sizes() {
    holds(ptxplay_runtime::limits::BUFFER_BYTES, "limit for a buffer is 1 GiB", |length| {
        sized(&bytes(0, length))
    });
    holds(ptxplay_launch::limits::BUFFERS, "1024 buffers", |n| {
        sized(&(0..n).map(|i| bytes(i, 1)).collect::<String>())
    });
    // The module's own variables take 13 bytes.
    holds(ptxplay_runtime::limits::TOTAL_BYTES - 13, "the limit is 8 GiB", |total| {
        let each = ptxplay_runtime::limits::BUFFER_BYTES;
        sized(
            &(0..total.div_ceil(each))
                .map(|i| bytes(i, each.min(total - i * each)))
                .collect::<String>(),
        )
    });
    assert_refused(sized(&bytes(0, 1 << 50)), &["needs 1 PiB"]);
    assert_refused(
        sized("buffers.b = { type = 'f64', shape = [0, 4294967296, 4294967296] }"),
        &["limit"],
    );
}

#[test]
fn file_sizes() {
    holds(ptxplay_launch::limits::LAUNCH_FILE_BYTES, "limit of 32 MiB", |length| {
        let start = "format = 1\nptx = 'k'\n#";
        LaunchFile::parse(
            "l.toml",
            &(start.to_owned() + &" ".repeat(length as usize - start.len())),
        )
    });
    let folder = tempfile::tempdir().unwrap();
    let read = |length| {
        std::fs::File::create(folder.path().join("x")).unwrap().set_len(length).unwrap();
        Folder(folder.path().to_owned()).read("x").map(|bytes| bytes.len() as u64)
    };
    assert_eq!(
        read(ptxplay_launch::limits::DATA_FILE_BYTES).unwrap(),
        ptxplay_launch::limits::DATA_FILE_BYTES
    );
    assert!(
        read(ptxplay_launch::limits::DATA_FILE_BYTES + 1)
            .unwrap_err()
            .to_string()
            .contains("limit of 1 GiB")
    );
}

#[test]
fn launch_sizes() {
    let along = |axis: usize, size: u64| {
        format!("{:?}", [0, 1, 2].map(|i| if i == axis { size } else { 1 }))
    };
    for axis in 0..3 {
        holds(ptxplay_runtime::limits::BLOCK[axis], "limit", |n| {
            idle(format!("grid = [1]\nblock = {}", along(axis, n)))
        });
        holds(ptxplay_runtime::limits::GRID[axis], "limit", |n| {
            idle(format!("block = [1]\ngrid = {}", along(axis, n)))
        });
    }
    assert_refused(idle("block = [1]\ngrid = [0]".to_owned()), &["from 1"]);
    holds(limits::BLOCK_THREADS / 2, "limit of 1024", |n| {
        idle(format!("grid = [1]\nblock = [{n}, 2]"))
    });
    holds(ptxplay_runtime::limits::GRID_THREADS / 1024, "2^40 threads", |n| {
        idle(format!("grid = [{n}]\nblock = [1024]"))
    });
    let one = "grid = [1]\nblock = [1]";
    holds(limits::SHARED_BYTES, "limit is 227 KiB", |n| idle(format!("{one}\nshared_bytes = {n}")));
    holds(ptxplay_runtime::limits::LAUNCHES, "100000", |n| idle(format!("{one}\nrepeat = {n}")));
}

#[test]
fn number_of_launches() {
    let file = LaunchFile::parse(
        "l.toml",
        &format!("format = 1\nptx = 'kernels.ptx'{}", launch("idle", 1, "")),
    )
    .unwrap();
    holds(ptxplay_runtime::limits::LAUNCHES, "100000 launches", |n| {
        let mut file = file.clone();
        file.launches = vec![file.launches[0].clone(); n as usize];
        Job::new(&file, &files())
    });
    // They are counted before the text is read, which here would fail.
    holds(ptxplay_runtime::limits::LAUNCHES, "limit of 100000 launches", |n| {
        let error = job(&("?".to_owned() + &"[[launches]]\n".repeat(n as usize))).unwrap_err();
        if error.summary().contains("limit") { Err(error) } else { Ok(()) }
    });
}

#[test]
fn errors_of_a_launch_file() {
    let last = |wrong: usize| {
        let error = job(&launch("idle", 2000, "").repeat(wrong)).unwrap_err();
        (error.messages().len(), error.messages().last().unwrap().text.contains("stopped after"))
    };
    assert_eq!(last(limits::ERRORS), (limits::ERRORS, false));
    assert_eq!(last(limits::ERRORS * 9), (limits::ERRORS + 1, true));
}

fn with_output(kernel: &str, n: u64) -> Result<Job> {
    job(&(bytes(0, 4) + &launch(kernel, 1, &format!("'b0', {n}"))))
}

#[test]
fn call_depth() {
    for (engine, depth) in [
        (Engine::Gpu, limits::GPU_CALL_DEPTH),
        (Engine::Sim, ptxplay_simulator::limits::SIMULATOR_CALL_DEPTH),
    ] {
        // The call that finds no level left is a level too.
        holds(depth, "stack overflow", |n| {
            Ok(run(with_output("recurse", n - 1)?, &Options::on(engine))?)
        });
    }
}

#[test]
fn malloc_heap() {
    let program = Program::parse("malloc.ptx", include_str!("malloc.ptx")).unwrap();
    for engine in ENGINES {
        let is_given = |size: u64| {
            let keys = bytes(0, 4) + &launch("allocate", 1, &format!("'b0', {size}"));
            let file = LaunchFile::parse("l.toml", &format!("format = 1\nptx = ''\n{keys}"))?;
            let job = Job::with_program(&file, program.clone(), &files())?;
            Result::<_>::Ok(run(job, &Options::on(engine))?.buffers[0].1.bytes() != [0; 4])
        };
        // The heap's own records take a little of it.
        assert!(is_given(limits::MALLOC_BYTES - 1024).unwrap(), "{engine}");
        assert!(!is_given(limits::MALLOC_BYTES + 1).unwrap(), "{engine}");
    }
}

#[test]
fn loop_budget() {
    for engine in ENGINES {
        let mut options = Options::on(engine);
        options.loop_budget = 1000;
        let spin = |turns| run(with_output("spin", turns)?, &options);
        spin(1000).unwrap();
        assert_refused(spin(1002), &["more than 1000 turns", "--loop-budget"]);
    }
    assert_eq!(Options::default().loop_budget, limits::DEFAULT_LOOP_BUDGET);
}

#[test]
fn printed_bytes() {
    // A line has 7 bytes on the simulator; its record on the GPU has 20.
    for (engine, bytes) in [(Engine::Sim, 7), (Engine::Gpu, 20)] {
        let print = |lines: usize| {
            let keys =
                format!("launches = [{{ kernel = 'greet', grid = [{}], block = [8] }}]", lines / 8);
            let outcome = run(job(&keys).unwrap(), &Options::on(engine)).unwrap();
            (
                outcome.printed.len(),
                outcome.notes.iter().any(|note| note.text.contains("limit of 8 MiB")),
            )
        };
        let most = limits::PRINTED_BYTES / bytes / 8 * 8;
        assert_eq!(print(most), (most, false), "{engine}");
        assert!(print(most + 8).1, "{engine}");
    }
}

#[test]
fn exported_dispatches() {
    let mut options = Options::default();
    options.force = Routes::default().with("serial-blocks").unwrap();
    holds(ptxplay_launch::limits::EXPORTED_DISPATCHES, "limit of 10000 dispatches", |n| {
        export(&idle(format!("grid = [{n}]\nblock = [1]"))?, &options)
    });
}

#[test]
fn gpu_binding() {
    let mut options = Options::on(Engine::Gpu);
    options.limits = Limits::Baseline;
    holds(32 << 20, "`x` has 128.1 MiB, past WebGPU's baseline limit of 128 MiB", |words| {
        let keys = format!("buffers.x = {{ type = 'u32', shape = [{words}] }}");
        Ok(run(inline_job("", "st.global.u32 [at], 1;", &keys)?, &options)?)
    });
}

#[test]
fn buffers_with_32_bit_addresses() {
    let ptx = ".version 8.0\n.target sm_50\n.address_size 32\n.entry idle() { ret; }";
    holds(768 << 20, "the limit for each is 768 MiB", |length| {
        let keys = bytes(0, length) + &bytes(1, 1) + &launch("idle", 1, "1");
        let text = format!("format = 1\nptx_text = {ptx:?}\n{keys}");
        only_the_launch_is_wrong(Job::from_toml("launch.toml", &text, &files()))
    });
}

#[test]
fn constant_variables() {
    holds(1920, "more than 1920 `.const` variables", |n| {
        inline_job(&(0..n).map(|i| format!(".const .u8 c{i};")).collect::<String>(), "", "")
    });
}

#[test]
fn decoded_image() {
    // Only a header, so one within the limit is next found to have no pixels.
    let decode = |height: u32| {
        let mut file = b"\xff\xd8\xff\xc0\0\x0b\x08".to_vec();
        file.extend([height, 1 << 15].iter().flat_map(|&size| (size as u16).to_be_bytes()));
        file.extend(b"\x01\x01\x11\0\xff\xda\0\x08\x01\x01\0\0\x3f\0");
        Array::decode("x.jpg", &file).unwrap_err().summary()
    };
    let most = (ptxplay_launch::limits::IMAGE_BYTES >> 15) as u32;
    assert!(!decode(most).contains("limit"), "{}", decode(most));
    assert!(decode(most + 1).contains("limit of 512 MiB"), "{}", decode(most + 1));
}

#[test]
fn simulator_state() {
    // A register takes 8 bytes in each thread, and the simulator has a few of its own.
    let start = |registers: u64| {
        let moves: String = (0..registers).map(|n| format!("mov.u32 v{n}, r;")).collect();
        let body = format!(".reg .b32 v<{registers}>; {moves}");
        inline_job("", &body, &launch("k", 1024, "'x'"))?.timeline(&Options::default())
    };
    let most = ptxplay_simulator::limits::SIMULATOR_STATE_BYTES / 8 / 1024;
    start(most - 16).unwrap();
    assert_refused(start(most), &["more than 1024 MiB", "smaller blocks"]);
}

#[test]
fn checker_bytes() {
    // Each block writes a word of its own KiB, and the last two race in the 40th MiB.
    let keys = "buffers.x = { type = 'u8', shape = [40960, 1024] }
        launches = [{ kernel = 'k', grid = [40961], block = [1], args = ['x'] }]";
    let body = "{ .reg .u32 n; mov.u32 r, %ctaid.x; min.u32 n, r, 40959;
        mad.wide.u32 at, n, 1024, at; st.global.u32 [at], r; }";
    let (job, options) = (inline_job("", body, keys).unwrap(), Options::default());
    let report = |limit| {
        let timeline = job.timeline(&options).unwrap();
        let mut checker = ptxplay_simulator::Checker::with_limit(timeline, limit);
        while !checker.run(1000) {}
        job.report(&checker, &options)
    };
    let whole = report(ptxplay_simulator::limits::CHECKER_BYTES);
    assert_eq!((whole.findings[0].kind, whole.gap), ("race", None));
    let gap = report(20 << 20).gap.unwrap();
    assert!(gap.text.contains("after 12%") && gap.text.contains("limit of 20 MiB"), "{gap}");
}

#[test]
fn inlined_instructions() {
    // `f` has 1,000 instructions. The kernel has two besides its calls and its padding.
    let items = format!(".func f() {{ .reg .b32 r; {} ret; }}", "mov.u32 r, 1;".repeat(999));
    holds(limits::INLINED_INSTRUCTIONS, "more than 400000 instructions", |n| {
        let (calls, padding) = ((n as usize - 2) / 1001, (n as usize - 2) % 1001);
        let body = "call f;".repeat(calls) + &"mov.u32 r, 1;".repeat(padding);
        inline_job(&items, &body, "")?.shaders(&Default::default(), &Options::default())
    });
}

#[test]
fn nested_loops() {
    let translate = |depth: u32| {
        let heads = (0..depth).map(|n| format!("l{n}: st.u32 [at], {n};"));
        let tails = (0..depth)
            .rev()
            .map(|n| format!("ld.u32 r, [at+4]; setp.eq.u32 q, r, {n}; @q bra l{n};"));
        let job = inline_job("", &heads.chain(tails).collect::<String>(), "")?;
        job.shaders(&Default::default(), &Options::default())
    };
    translate(45).unwrap();
    assert_refused(translate(60), &["loops nest too deeply"]);
}

/// `f0` does nothing, and each next function has `body`, with `F` for the one before.
fn doubling(levels: u32, body: &str) -> String {
    let function = |n: u32| {
        let body = body.replace('F', &format!("f{}", n - 1));
        format!(".func f{n}() {{ .reg .pred q; setp.eq.u32 q, 1, 1; {body} ret; }}\n")
    };
    ".func f0() { ret; }\n".to_owned() + &(1..=levels).map(function).collect::<String>()
}

#[test]
fn unavoidable_calls() {
    // A call of `f23` makes 2^24 - 1 calls in all.
    holds(ptxplay_simulator::limits::UNAVOIDABLE_CALLS, "limit of 16777216 nested calls", |n| {
        let body = "call f23;".to_owned() + &"call g;".repeat((n + 1 - (1 << 24)) as usize);
        let items = doubling(23, "call F; call F;") + ".func g() { ret; }";
        inline_job(&items, &body, "")?.timeline(&Options::default())
    });
}

#[test]
fn calls_that_double_at_every_level() {
    let attempt =
        |body, engine| run(inline_job(&doubling(60, body), "call f60;", "")?, &Options::on(engine));
    assert_refused(attempt("call F; call F;", Engine::Gpu), &["400000 instructions"]);
    assert_refused(attempt("call F; bra on; on: call F;", Engine::Auto), &["nested calls"]);
    for one_of_two in ["@q call F; @!q call F;", "@q bra other; call F; ret; other: call F;"] {
        assert_eq!(attempt(one_of_two, Engine::Auto).unwrap().engine, Engine::Sim);
    }
}
