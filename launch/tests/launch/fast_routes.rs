//! Routes that only some shapes of kernel take, each against the simulator.

use ptxplay_launch::{Job, MemoryFiles, Outcome};
use ptxplay_runtime::{Engine, Limits, Options, Specialise};
use ptxplay_translator::Routes;

use crate::run;

/// Two blocks of 128 run `body`, and store `%x`. `%i` is the thread's number in its block, `%at` the
/// address of its byte of the input, and `%x` starts as its word. `%n` and `%m` are arguments.
fn job(body: &str, [n, m]: [i32; 2]) -> Job {
    let ptx = format!(
        ".version 8.0\n.target sm_75\n.address_size 64
        .entry k(.param .u64 in, .param .u64 out, .param .s32 n, .param .s32 m) {{
        .reg .b32 %i, %all, %x, %n, %m, %r<4>; .reg .b64 %in, %out, %at, %d; .reg .pred %p, %q;
        ld.param.u64 %in, [in]; ld.param.u64 %out, [out]; ld.param.s32 %n, [n]; ld.param.s32 %m, [m];
        mov.u32 %i, %tid.x; mov.u32 %all, %ctaid.x; mad.lo.u32 %all, %all, 128, %i;
        mad.wide.u32 %at, %all, 4, %in; ld.global.u32 %x, [%at]; mad.wide.u32 %at, %all, 1, %in;
        {body}
        END: mad.wide.u32 %out, %all, 4, %out; st.global.u32 [%out], %x; ret; }}"
    );
    let launch = format!(
        "format = 1\nptx = 'k.ptx'
        buffers.in = {{ type = 'u8', shape = [1024], random = {{ min = 0, max = 255, seed = 1 }} }}
        buffers.out = {{ type = 'u32', shape = [256] }}
        launches = [{{ kernel = 'k', grid = [2], block = [128], args = ['in', 'out', {n}, {m}] }}]"
    );
    Job::from_toml("k.toml", &launch, &MemoryFiles::from_iter([("k.ptx", ptx)])).unwrap()
}

#[track_caller]
fn as_simulated(job: Job, change: impl FnOnce(&mut Options)) -> Outcome {
    let mut options = Options::on(Engine::Gpu);
    change(&mut options);
    let wanted = run(job.clone(), &Options::on(Engine::Sim)).unwrap();
    let found = run(job, &options).unwrap();
    assert_eq!(found.buffer("out").unwrap().bytes(), wanted.buffer("out").unwrap().bytes());
    found
}

#[test]
fn specialised_shaders_compute_what_general_ones_do() {
    let body = "mov.u32 %r0, 0;
        L: setp.ge.s32 %p, %r0, %n; @%p bra END;
        rem.s32 %r1, %x, %m; div.s32 %r2, %x, %m; shr.s32 %r3, %x, %m;
        mad.lo.u32 %x, %r1, %r0, %r2; xor.b32 %x, %x, %r3; add.u32 %r0, %r0, 1; bra L;";
    for arguments in [[0, 1], [1, -7], [9, 8], [5000, i32::MIN]] {
        let outcome = as_simulated(job(body, arguments), |o| o.specialise = Specialise::Always);
        assert_eq!(
            outcome.launches[0].shader.as_ref().unwrap().fixable.len(),
            2,
            "the general shader is the one shown"
        );
    }
}

#[test]
fn a_specialised_shader_still_finds_faults() {
    let body = "mad.wide.s32 %d, %n, 4, %in; ld.global.u32 %x, [%d];";
    let mut options = Options::on(Engine::Gpu);
    options.specialise = Specialise::Always;
    for (n, faults) in [(255, false), (256, true), (-1, true), (1 << 30, true)] {
        let fault = run(job(body, [n, 0]), &options).err().and_then(|e| e.fault().cloned());
        assert_eq!(fault.is_some(), faults, "{n}");
    }
}

#[test]
fn neighbouring_bytes_are_read_together() {
    for (offsets, stride) in [([0, 1, 2, 3], 1), ([2, 0, 5, 9], 3), ([3, 1, 0, 2], 4)] {
        let read = |at| format!("ld.global.u8 %r0, [%d+{at}]; mad.lo.u32 %x, %x, 257, %r0;");
        let body = format!("mad.wide.u32 %d, %all, {stride}, %in; {}", offsets.map(read).concat());
        for (limits, checked) in [(Limits::Adapter, false), (Limits::Baseline, true)] {
            as_simulated(job(&body, [0; 2]), |o| (o.limits, o.checked) = (limits, checked));
        }
    }
}

#[test]
fn only_branches_that_part_a_warp_need_the_state_machine_for_a_shuffle() {
    let [first, second] = [1, 20].map(|lanes| {
        format!("shfl.sync.bfly.b32 %r1, %x, {lanes}, 31, -1; mad.lo.u32 %x, %x, 3, %r1;")
    });
    for (test, needed) in [
        ("setp.gt.s32 %p, %i, 63;", false),
        ("shr.u32 %r0, %all, 5; setp.ge.u32 %p, %r0, %n;", false),
        ("and.b32 %r0, %i, 32; setp.eq.u32 %p, %r0, 0;", false),
        ("setp.gt.s32 %p, %i, 15;", true),
        ("add.u32 %r0, %i, 16; setp.ge.u32 %p, %r0, 32;", true),
    ] {
        // Lanes that part meet again at different shuffles, which `sm_70` allows.
        let inner = if needed { "" } else { "setp.lt.u32 %q, %i, 32; @%q bra END;" };
        let body = format!(
            "{test} @%p bra OTHER; {first} {inner} {second} bra END; OTHER: {second} {first}"
        );
        for route in ["memory-warps", "several-threads"] {
            let outcome = as_simulated(job(&body, [3, 0]), |options| {
                options.limits = Limits::Baseline;
                options.force = Routes::default().with(route).unwrap();
            });
            let notes = &outcome.launches[0].shader.as_ref().unwrap().notes;
            let is_machine = notes.iter().any(|note| note.message.contains("state machine"));
            assert_eq!(is_machine, needed, "{test}");
        }
    }
}

#[test]
fn a_constant_load_from_a_buffer_faults_on_both_engines() {
    for engine in crate::ENGINES {
        let error = run(job("ld.const.u32 %x, [%in];", [0; 2]), &Options::on(engine)).unwrap_err();
        assert!(error.fault().is_some(), "{engine}: {error}");
    }
}
