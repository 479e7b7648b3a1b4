//! What the engines do around a kernel: slices, faults, falling back and stopping.

use std::sync::Arc;
use std::time::Duration;

use ptxplay_launch::{Job, LaunchFile, Outcome, Runner};
use ptxplay_runtime::{Control, Engine, ErrorKind, Options, Program};
use ptxplay_translator::Routes;

use crate::{ENGINES, KERNELS, assert_refused, files, inline_job, job, launch, run, values};

fn counting(elements: u32, keys: &str) -> String {
    let buffer = format!("buffers.x = {{ type = 'u32', shape = [{elements}] }}");
    format!("{buffer}\n[[launches]]\nkernel = 'count'\nargs = ['x', 1]\n{keys}\n")
}

#[test]
fn slices_run_every_block_once_each_repetition() {
    for route in ["unpacked", "heap", "serial-blocks"] {
        let mut options = Options::on(Engine::Gpu);
        options.force = Routes::default().with(route).unwrap();
        let keys = counting(3 * 301 * 5, "grid = [301, 5]\nblock = [3]\nrepeat = 3");
        let outcome = run(job(&keys).unwrap(), &options).unwrap();
        assert_eq!(values(outcome.buffer("x").unwrap()), [3.0; 3 * 301 * 5], "{route}");
    }
}

#[test]
fn buffers_of_odd_sizes_and_of_many_transfers_come_back_whole() {
    let keys = "buffers.x = { type = 'u8', shape = [33554439], iota = { start = 0, step = 3 } }";
    let job =
        job(&(keys.to_owned() + &launch("count", 1, "{ buffer = 'x', offset = 33554432 }, 1")))
            .unwrap();
    let mut want = job.buffers()[0].1.bytes().to_vec();
    want[33_554_432] += 1;
    let outcome = run(job, &Options::on(Engine::Gpu)).unwrap();
    assert!(outcome.buffer("x").unwrap().bytes() == want);
}

#[test]
fn a_fault_names_line_thread_buffer_and_element() {
    for engine in ENGINES {
        let keys = counting(11, "grid = [2, 2]\nblock = [3]");
        let error = run(job(&keys).unwrap(), &Options::on(engine)).unwrap_err();
        assert_eq!(error.outcome().unwrap().engine, engine);
        assert_refused(
            Err::<(), _>(error),
            &[
                "out-of-bounds read of 4 bytes at element 11 of buffer `x`, which has 11 elements",
                "thread (2, 0, 0) of block (1, 1, 0) in `count`",
                "kernels.ptx:26:",
            ],
        );
    }
}

#[test]
fn an_access_in_the_wrong_state_space_names_both_spaces() {
    let items = ".shared .align 4 .b8 tile[16]; .const .u32 fixed;";
    for (body, why) in [
        ("st.shared.u32 [at], 1;", "not `.shared`"),
        ("mov.u64 at, tile; st.local.u32 [at], 1;", "that is `.shared` memory, not `.local`"),
        ("mov.u64 at, tile; st.global.u32 [at], 1;", "that is `.shared` memory, not `.global`"),
        ("cvta.const.u64 at, fixed; st.u32 [at], 1;", "`.const` memory is read-only"),
        ("cp.async.ca.shared.global [tile], [at+16], 4;", "check the index"),
        ("ld.global.u32 r, [at+16]; st.u32 [at], r;", "check the index"),
    ] {
        for engine in ENGINES {
            let job = inline_job(items, body, "").unwrap();
            assert_refused(run(job, &Options::on(engine)), &[why]);
        }
    }
}

#[test]
fn a_wide_atomic_may_take_its_address_from_another_or_reach_nothing() {
    let keys = "buffers.x = { type = 'u64', values = [0, 40] }";
    let linked = ".reg .b64 next; add.u64 next, at, 8; st.u64 [at], next;
        atom.exch.b64 next, [at], 7; red.add.u64 [next], 2;";
    let stray = "atom.shared.max.u64 at, [at], 1; st.u64 [at], 1;";
    for engine in ENGINES {
        let mut options = Options::on(engine);
        options.force = Routes::default().with("soft-types").unwrap();
        let outcome = run(inline_job("", linked, keys).unwrap(), &options).unwrap();
        assert_eq!(values(outcome.buffer("x").unwrap()), [7.0, 42.0], "{engine}");
        assert_refused(run(inline_job("", stray, keys).unwrap(), &options), &["not `.shared`"]);
    }
}

#[test]
fn names_from_a_launch_file_and_ptx_stay_out_of_the_shaders_code() {
    let items = ".file 1 \"*/ fn evil() {} //.cu\"\n.global .u32 loop; .shared .u32 main;";
    let body = ".reg .b32 fn, $let; .loc 1 1 1\nld.u32 fn, [at]; st.shared.u32 [main], fn; bar.sync 0;
        ld.shared.u32 $let, [main]; atom.global.add.u32 r, [loop], $let; add.u32 r, $let, 7; st.u32 [at], r;";
    for name in ["a;\\n} fn evil() {\\n//", "*/ evil() /*", "\\u2028evil()", "var", "__", "", "名"]
    {
        let keys = format!(
            "buffers.\"{name}\" = {{ type = 'u32', values = [35] }}{}",
            launch("k", 1, &format!("\"{name}\""))
        );
        let (job, options) = (inline_job(items, body, &keys).unwrap(), Options::on(Engine::Gpu));
        let wgsl = job.shader(0, &Default::default(), &options).unwrap().wgsl;
        assert!(wgsl.is_ascii() && !wgsl.contains("evil()"), "{wgsl}");
        assert_eq!(values(&run(job, &options).unwrap().buffers[0].1), [42.0], "{name}");
    }
}

#[test]
fn printf_gathers_every_launch() {
    for engine in ENGINES {
        let keys = launch("greet", 2, "") + "repeat = 2" + &launch("greet", 1, "");
        let mut printed = run(job(&keys).unwrap(), &Options::on(engine)).unwrap().printed;
        printed.sort();
        assert_eq!(printed, ["0 of 3", "0 of 3", "0 of 3", "1 of 3", "1 of 3"]);
    }
}

#[test]
fn a_string_that_the_kernel_writes_is_printed_as_it_was() {
    let job =
        job(&("buffers.x = { type = 'u8', shape = [4] }".to_owned() + &launch("spell", 1, "'x'")));
    let job = job.unwrap();
    for engine in ENGINES {
        assert_eq!(run(job.clone(), &Options::on(engine)).unwrap().printed, ["a", "b"]);
    }
}

#[test]
fn auto_falls_back_from_a_gpu_limit_for_one_launch_and_gpu_does_not() {
    let keys = counting(1, "grid = [1]\nblock = [1]\n[buffers.out]\ntype = 'u32'\nshape = [1]");
    let job = job(&(keys + &launch("recurse", 1, "'out', 500"))).unwrap();
    assert_refused(run(job.clone(), &Options::on(Engine::Gpu)), &["stack overflow"]);
    let outcome = run(job, &Options::default()).unwrap();
    assert_eq!(outcome.engine, Engine::Sim);
    let engines = Vec::from_iter(outcome.launches.iter().map(|report| report.engine));
    assert_eq!(engines, [Engine::Gpu, Engine::Sim]);
    assert!(outcome.fallback.as_ref().unwrap().contains("stack overflow"));
    assert_eq!(["x", "out"].map(|name| values(outcome.buffer(name).unwrap())), [[1.0], [500.0]]);
}

#[test]
fn a_continued_job_keeps_memory_and_leaves_out_set_up() {
    let keys = counting(1, "grid = [1]\nblock = [1]\nonce = true") + &launch("count", 1, "'x', 10");
    for engine in ENGINES {
        let (job, options) = (job(&keys).unwrap(), Options::on(engine));
        let first = run(job.clone(), &options).unwrap();
        let second = run(job.continued(&first), &options).unwrap();
        assert_eq!(values(second.buffer("x").unwrap()), [21.0]);
    }
}

#[test]
fn steps_keep_memory_on_the_device_and_share_what_did_not_change() {
    let file = |step: u32| {
        let keys = "format = 1\nptx = ''\nbuffers.y = { type = 'u32', shape = [1] }\n".to_owned()
            + &counting(1, "grid = [1]\nblock = [1]\nonce = true")
            + &launch("count", 1, &format!("'x', {step}"))
            + &launch("count", 1, "'y', 0")
            + &launch("tally", 1, "")
            + "[buffers.total]\ntype = 'u32'\nsymbol = 'total'";
        LaunchFile::parse("launch.toml", &keys).unwrap()
    };
    let parse = || Program::parse("kernels.ptx", KERNELS).unwrap();
    for engine in ENGINES {
        let (runner, program, options) = (Runner::new(), parse(), Options::on(engine));
        let job = |step, program: &Program| {
            Job::with_program(&file(step), program.clone(), &files()).unwrap()
        };
        let mut execution = runner.load(job(10, &program), &options).unwrap();
        let mut step =
            |job: Job| pollster::block_on(execution.step(&job, &Control::new())).unwrap();
        let state = |it: &Outcome| ["x", "total"].map(|name| it.buffer(name).unwrap().get_f64(0));

        let first = step(job(10, &program));
        let translations = runner.translations();
        let second = step(job(100, &program));
        assert_eq!([state(&first), state(&second)], [[11.0, 6.0], [111.0, 7.0]], "{engine}");
        assert_eq!(runner.translations(), translations);
        let is_shared =
            |name| first.buffer(name).unwrap().shares_bytes(second.buffer(name).unwrap());
        assert_eq!(["x", "y"].map(is_shared), [false, true]);
        // An edit of the code keeps the memory too.
        assert_eq!(state(&step(job(1000, &parse()))), [1111.0, 8.0]);
    }
}

#[test]
fn the_shader_that_is_shown_is_the_one_that_runs() {
    let (runner, options) = (Runner::new(), Options::on(Engine::Gpu));
    let job = job(&counting(1, "grid = [1]\nblock = [1]")).unwrap();
    let shown = pollster::block_on(runner.shader(&job, 0, &options)).unwrap();
    let target = pollster::block_on(runner.adapter(options.limits)).unwrap().target;
    assert_eq!(shown.wgsl, job.shader(0, &target, &options).unwrap().wgsl);
    let outcome = pollster::block_on(runner.run(job, &options, &Control::new())).unwrap();
    assert!(Arc::ptr_eq(&shown, outcome.launches[0].shader.as_ref().unwrap()));
    assert_eq!(runner.translations(), 1);
}

#[test]
fn a_long_run_shows_progress_and_stops() {
    let keys = "buffers.x = { type = 'u32', shape = [1] }
        launches = [{ kernel = 'spin', grid = [2000000000], block = [32], args = ['x', 100] }]";
    for engine in ENGINES {
        let control = Control::new();
        let result = std::thread::scope(|scope| {
            let run = scope.spawn(|| {
                let (runner, options) = (Runner::new(), Options::on(engine));
                pollster::block_on(runner.run(job(keys).unwrap(), &options, &control))
            });
            while control.progress() == 0.0 && !run.is_finished() {
                std::thread::sleep(Duration::from_millis(10));
            }
            control.cancel();
            run.join().unwrap()
        });
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Cancelled);
    }
}

#[test]
fn a_benchmark_times_only_a_right_result() {
    let bench = |want: u32| {
        let keys =
            counting(1, &format!("grid = [1]\nblock = [1]\n[expect.buffers.x]\nvalues = [{want}]"));
        Runner::new().bench(&job(&keys).unwrap(), &Options::on(Engine::Gpu))
    };
    let benchmark = bench(1).unwrap();
    assert!(benchmark.verified && benchmark.timing.runs >= 5);
    assert_refused(bench(2), &["has no time", "got 1, want 2"]);
}
