//! Each limit that the runtime holds, from both sides. The reader's are tested with the reader.

use ptxplay_runtime::ptx::limits;
use ptxplay_runtime::translator::Routes;
use ptxplay_runtime::{Engine, Files, Folder, Job, LaunchFile, Options, Program, Result, export};

use crate::{ENGINES, assert_refused, files, job, launch, run};

/// `attempt` succeeds at `limit`, and one past it is refused with `named` in the message.
#[track_caller]
fn holds<T>(limit: impl TryInto<u64>, named: &str, attempt: impl Fn(u64) -> Result<T>) {
    let limit = limit.try_into().ok().unwrap();
    attempt(limit).unwrap_or_else(|error| panic!("refused at the limit: {error}"));
    assert_refused(attempt(limit + 1), &[named]);
}

/// Checks sizes without allocating them: a wrong launch is noticed after sizes and before fills.
fn sized(buffers: &str) -> Result<()> {
    let error = job(&format!("{buffers}{}", launch("idle", 1, "1"))).unwrap_err();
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
    holds(limits::BUFFER_BYTES, "limit for a buffer is 1 GiB", |length| sized(&bytes(0, length)));
    holds(limits::BUFFERS, "1024 buffers", |n| {
        sized(&(0..n).map(|i| bytes(i, 1)).collect::<String>())
    });
    // The module's own variables take 13 bytes.
    holds(limits::TOTAL_BYTES - 13, "the limit is 8 GiB", |total| {
        let each = limits::BUFFER_BYTES;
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
    holds(limits::LAUNCH_FILE_BYTES, "limit of 32 MiB", |length| {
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
    assert_eq!(read(limits::DATA_FILE_BYTES).unwrap(), limits::DATA_FILE_BYTES);
    assert!(read(limits::DATA_FILE_BYTES + 1).unwrap_err().to_string().contains("limit of 1 GiB"));
}

#[test]
fn launch_sizes() {
    let along = |axis: usize, size: u64| {
        format!("{:?}", [0, 1, 2].map(|i| if i == axis { size } else { 1 }))
    };
    for axis in 0..3 {
        holds(limits::BLOCK[axis], "limit", |n| {
            idle(format!("grid = [1]\nblock = {}", along(axis, n)))
        });
        holds(limits::GRID[axis], "limit", |n| {
            idle(format!("block = [1]\ngrid = {}", along(axis, n)))
        });
    }
    assert_refused(idle("block = [1]\ngrid = [0]".to_owned()), &["from 1"]);
    holds(limits::BLOCK_THREADS / 2, "limit of 1024", |n| {
        idle(format!("grid = [1]\nblock = [{n}, 2]"))
    });
    holds(limits::GRID_THREADS / 1024, "2^40 threads", |n| {
        idle(format!("grid = [{n}]\nblock = [1024]"))
    });
    let one = "grid = [1]\nblock = [1]";
    holds(limits::SHARED_BYTES, "limit is 227 KiB", |n| idle(format!("{one}\nshared_bytes = {n}")));
    holds(limits::LAUNCHES, "100000", |n| idle(format!("{one}\nrepeat = {n}")));
}

#[test]
fn number_of_launches() {
    let file = LaunchFile::parse(
        "l.toml",
        &format!("format = 1\nptx = 'kernels.ptx'{}", launch("idle", 1, "")),
    )
    .unwrap();
    holds(limits::LAUNCHES, "100000 launches", |n| {
        let mut file = file.clone();
        file.launches = vec![file.launches[0].clone(); n as usize];
        Job::new(&file, &files())
    });
}

fn with_output(kernel: &str, n: u64) -> Result<Job> {
    job(&(bytes(0, 4) + &launch(kernel, 1, &format!("'b0', {n}"))))
}

#[test]
fn call_depth() {
    for (engine, depth) in
        [(Engine::Gpu, limits::GPU_CALL_DEPTH), (Engine::Sim, limits::SIMULATOR_CALL_DEPTH)]
    {
        // The call that finds no level left is a level too.
        holds(depth, "stack overflow", |n| {
            run(with_output("recurse", n - 1)?, &Options::on(engine))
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
        match is_given(limits::MALLOC_BYTES + 1) {
            Ok(given) => assert!(!given, "{engine}"),
            Err(error) => assert!(error.to_string().contains("used up its 8 MiB"), "{error}"),
        }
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
    holds(limits::EXPORTED_DISPATCHES, "limit of 10000 dispatches", |n| {
        export(&idle(format!("grid = [{n}]\nblock = [1]"))?, &options)
    });
}

#[test]
fn calls_that_double_at_every_level() {
    let translate = |levels: u32| {
        let mut text =
            ".version 8.0\n.target sm_70\n.address_size 64\n.global .u32 g;\n".to_owned();
        text += ".func f0() { red.global.add.u32 [g], 1; ret; }\n";
        for n in 1..=levels {
            text += &format!(".func f{n}() {{ call f{0}; call f{0}; ret; }}\n", n - 1);
        }
        let program =
            Program::parse("k.ptx", &(text + &format!(".entry k() {{ call f{levels}; ret; }}")))?;
        program.translate(&program.kernels()[0], [1; 3], &Default::default(), &Options::default())
    };
    translate(8).unwrap();
    assert_refused(translate(60), &[&limits::INLINED_INSTRUCTIONS.to_string()]);
}
