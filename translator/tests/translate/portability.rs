//! What some browsers refuse, and the naga of these tests does not.

use naga::{AddressSpace, Expression, Module, Statement, TypeInner};
use ptxplay_translator::Target;

use crate::routes::shader;

fn module(body: &str, target: &Target) -> Module {
    naga::front::wgsl::parse_str(&shader(body, target).wgsl).unwrap()
}

/// WebKit holds shaders to this limit of WGSL's.
#[test]
fn private_variables_take_at_most_8192_bytes() {
    let sizes = [4096, 7936, 8176, 8192].map(|bytes| {
        let body = format!(
            ".local .align 4 .b8 own[{bytes}]; mov.u32 %r0, own; add.u32 %r0, %r0, %n;
            L: mov.u32 %r2, %clock; st.local.u32 [%r0], %r2; ld.local.u32 %r1, [own];
            shfl.sync.bfly.b32 %r1, %r1, 1, 31, -1; st.u8 [%at], %r1;
            setp.lt.u32 %p0, %r1, %n; @%p0 bra L;"
        );
        let module = module(&body, &crate::roomy());
        let variables = module.global_variables.iter().map(|(_, variable)| variable);
        let private = variables.filter(|variable| variable.space == AddressSpace::Private);
        let size = |ty| module.types[ty].inner.size(module.to_ctx()).next_multiple_of(16);
        private.map(|variable| size(variable.ty)).sum::<u32>()
    });
    assert!(sizes.iter().all(|&size| size <= 8192) && sizes[1] > 7936, "{sizes:?}");
}

/// naga 28, and so Firefox, refuses to.
#[test]
fn no_atomic_is_loaded_uniformly_unless_the_target_can() {
    let vote = "setp.lt.u32 %p0, %i, %n; bar.red.popc.u32 %r0, 0, %p0; st.u32 [%at], %r0;";
    let machine = "setp.lt.u32 %p0, %i, %n; @%p0 bra END; bar.sync 0; st.u32 [%at], 1;";
    for (body, can) in [(vote, false), (vote, true), (machine, false), (machine, true)] {
        let mut target = Target::default();
        target.uniform_atomic_loads |= can;
        let module = module(body, &target);
        let mut atomics = Vec::new();
        for (_, function) in module.functions.iter() {
            for statement in &function.body {
                if let Statement::WorkGroupUniformLoad { pointer, .. } = *statement
                    && let Expression::GlobalVariable(variable) = function.expressions[pointer]
                {
                    let ty = &module.types[module.global_variables[variable].ty];
                    atomics.push(matches!(ty.inner, TypeInner::Atomic(_)));
                }
            }
        }
        assert_eq!(atomics, [can], "{body}");
    }
}
