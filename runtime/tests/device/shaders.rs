//! Which launches share a shader.

use ptxplay_runtime::{Engine, GpuPool, Options, Specialise};
use ptxplay_translator::Routes;

use crate::{Host, assert_refused};

fn on_gpu(specialise: Specialise) -> (Host, GpuPool) {
    let (pool, mut options) = (GpuPool::new(), Options::on(Engine::Gpu));
    options.specialise = specialise;
    (Host::in_pool(&pool, &options), pool)
}

#[test]
fn an_allocation_translates_nothing_again() {
    for specialise in [Specialise::Never, Specialise::Always] {
        let (mut host, pool) = on_gpu(specialise);
        let (total, mut last) = (host.ints(&[0]), host.ints(&[0, 10]));
        // So many that the address map grows twice.
        for _ in 0..150 {
            let next = host.allocate(8).unwrap();
            host.start("add", 2, &[next, last], &[1]);
            host.start("sum", 1, &[total, next.offset(4)], &[1]);
            last = next;
        }
        assert_eq!(host.get(last, 2), [150, 160]);
        assert_eq!(host.get(total, 1), [(11..=160).sum::<i32>()]);
        assert_eq!(pool.translations(), 2);
    }
}

#[test]
fn arguments_that_alias_differently_get_another_shader() {
    let (mut host, pool) = on_gpu(Specialise::Never);
    let (a, b) = (host.ints(&[1]), host.ints(&[2]));
    for (pointers, translations) in [([a, b], 1), ([b, a], 1), ([a, a], 2), ([b, b], 2)] {
        host.start("add", 1, &pointers, &[10]);
        host.finish().unwrap();
        assert_eq!(pool.translations(), translations);
    }
    assert_eq!([host.get(a, 1), host.get(b, 1)], [[22], [32]]);
}

#[test]
fn a_shared_shaders_fault_names_the_launchs_own_allocation() {
    let (mut host, pool) = on_gpu(Specialise::Never);
    let (a, b, short) = (host.ints(&[0, 0]), host.ints(&[0, 0]), host.ints(&[0]));
    host.start("add", 2, &[a, b], &[1]);
    host.start("add", 2, &[b, short], &[1]);
    assert_refused(host.finish(), &format!("byte 4 of the allocation at {short:?}, which has 4"));
    assert_eq!(pool.translations(), 1);
}

#[test]
fn a_kernel_that_looks_at_addresses_sees_the_real_ones() {
    let (mut host, _) = on_gpu(Specialise::Never);
    let (out, a, b) = (host.ints(&[0, 0]), host.ints(&[1]), host.ints(&[2]));
    for (x, y) in [(a, b), (b, a)] {
        host.start("address", 1, &[out, x], &[]);
        assert_eq!(host.get(out, 2), [x.0 as i32, (x.0 >> 32) as i32]);
        host.start("base", 1, &[out, x.offset(4)], &[]);
        assert_eq!(host.get(out, 2), [0, (x.0 >> 32) as i32]);
        host.start("order", 1, &[out, x, y], &[]);
        assert_eq!(host.get(out, 1), [i32::from(x < y)]);
    }
}

#[test]
fn a_kernel_that_follows_pointers_reaches_later_allocations() {
    let (mut host, pool) = on_gpu(Specialise::Never);
    let (out, table) = (host.ints(&[0]), host.ints(&[0, 0]));
    for value in 0..70 {
        let target = host.ints(&[value]);
        host.write(table, target.0.to_le_bytes().to_vec()).unwrap();
        host.start("follow", 1, &[out, table], &[]);
        assert_eq!(host.get(out, 1), [value]);
    }
    assert_eq!(pool.translations(), 2, "once more, when the address map doubles");
}

#[test]
fn every_route_runs_a_kernel_on_other_buffers() {
    for route in Routes::NAMES {
        let mut options = Options::on(Engine::Gpu);
        options.force = Routes::default().with(route).unwrap();
        let mut host = Host::in_pool(&GpuPool::new(), &options);
        let [a, b, c] = [1, 2, 3].map(|value| host.ints(&[value]));
        for pointers in [[a, b], [c, a], [b, c]] {
            host.start("add", 1, &pointers, &[10]);
        }
        assert_eq!([a, b, c].map(|x| host.get(x, 1)), [[12], [32], [22]], "{route}");
    }
}
