//! What PTX is read as.

use proptest::prelude::*;
use ptxplay_ptx::*;

use crate::{HEADER, SAMPLE, kernel, kernel_text, module};

fn immediate(ty: &str, register: &str, expression: &str) -> u64 {
    match kernel(&format!("mov.{ty} {register}, {expression};")).body[0].operands[1] {
        Operand::Immediate(bits) => bits,
        ref other => panic!("{other:?}"),
    }
}

fn variable<'a>(module: &'a Module, name: &str) -> &'a Variable {
    module.variables.iter().find(|variable| variable.name == name).unwrap()
}

#[test]
fn constants_follow_the_rules_of_ptxas() {
    for (expression, value) in [
        ("1 + 2 * 3 - 4", 3),
        ("010 + 0x10 + 0b10 + 10U", 36),
        ("-7 / 2", -3),
        ("-7 % 4", 1),
        ("-8 >> 1", -4),
        ("(.u64)-8 >> 60", 15),
        ("(-1 & -2) >> 63", -1),
        ("1 << 65", 2),
        ("-1 < 1 ? 5 : 6", 5),
        ("-1 < 1U ? 5 : 6", 6),
        ("!0 + ~0 + (2.5 > 2.0 && 1)", 1),
        ("WARP_SZ - 1", 31),
        ("0xffffffffffffffff", -1),
    ] {
        assert_eq!(immediate("s64", "d0", expression) as i64, value, "{expression}");
    }
}

#[test]
fn constants_take_the_type_of_their_operand() {
    assert_eq!(immediate("s16", "h0", "-1"), 0xffff);
    assert_eq!(immediate("pred", "p", "-1"), 1);
    assert_eq!(immediate("f32", "f0", "1.0 / 4.0"), 0x3e80_0000);
    assert_eq!(immediate("f32", "f0", "0d3FF0000000000000"), 0x3f80_0000);
    assert_eq!(immediate("f32", "f0", "0f7F800001"), 0x7f80_0001);
    assert_eq!(immediate("f64", "d0", "-0f3F800000"), (-1f64).to_bits());
    let body = kernel("mad.wide.s32 d0, r0, -1, -1; shl.b64 d0, d0, -1;").body;
    assert_eq!(body[0].operands[2..], [0xffff_ffff, u64::MAX].map(Operand::Immediate));
    assert_eq!(body[1].operands[2], Operand::Immediate(0xffff_ffff));
}

#[test]
fn initialisers_give_bytes_and_addresses() {
    let module = module(SAMPLE);
    let map = AddressMap::new(&module, 0).unwrap();
    let allocation = |name: &str| {
        map.variable(module.variable_ids().find(|&id| module[id].name == name).unwrap()).unwrap()
    };
    let bytes = |name| map.initial_bytes(&module, allocation(name)).unwrap();
    let primes = map.address(allocation("primes"));
    assert_eq!(bytes("primes"), [2u32, 3, 5, 7].map(u32::to_le_bytes).concat());
    assert_eq!(bytes("grid"), [1.5f32, -1.0, 2000.0, 0.25].map(f32::to_le_bytes).concat());
    let twice = AddressMap::function_address(FunctionId(1));
    assert_eq!(bytes("pointers"), [primes + 4, twice].map(u64::to_le_bytes).concat());
    let low = &variable(&module, "low").initialiser.as_ref().unwrap().relocations;
    assert_eq!((low[1].offset, low[1].bytes, low[1].shift), (1, 1, 8));
}

/// The bytes are those that ptxas 12.9 writes.
#[test]
fn short_rows_leave_no_gap() {
    let module = module(&format!("{HEADER}.global .u8 z[][3] = {{{{1}}, {{2, 3}}, {{4}}}};"));
    assert_eq!(module.variables[0].bytes, 9);
    assert_eq!(module.variables[0].initialiser.as_ref().unwrap().bytes, [1, 2, 3, 4]);
    assert_eq!(module.notes.len(), 1);
}

#[test]
fn the_sample_has_its_functions_and_variables() {
    let module = module(SAMPLE);
    let id = module.find_kernel("sample").unwrap();
    assert_eq!((module.version, module.target.as_str()), ((8, 0), "sm_90"));
    assert_eq!(module.refusals(id), []);
    assert_eq!(module.reachable(id), [id, FunctionId(1), FunctionId(0)]);
    assert_eq!(module.functions[0].builtin, Some(Builtin::Vprintf));
    assert_eq!(module.functions[1].body[1].opcode, Opcode::Ret);
    assert_eq!(module[id].max_threads, Some(256));
    assert_eq!(module.files[&1], "sample.cu");
    assert_eq!(module[id].body[0].source.map(|source| source.line), Some(7));
    assert!(variable(&module, "dynamic").is_dynamic_shared());
    let out = variable(&module, "out");
    assert_eq!((out.pointer, out.align, out.space), (true, 8, Space::Param));
    let branch = &module[id].body[4];
    assert_eq!(
        (branch.span.line, &SAMPLE[branch.span.start as usize..branch.span.end as usize]),
        (36, "@!p bra done;")
    );
    let done = module[id].body.len() as u32 - 1;
    assert_eq!(module[id].body[5].operands[1], Operand::Labels(vec![6, done]));
}

#[test]
fn inner_blocks_hide_registers_and_labels() {
    let body = kernel(
        "l: mov.b32 r0, 1; { .reg .b32 r0; bra l; l: mov.b32 r0, 2; } bra l; mov.b32 r0, 3;",
    )
    .body;
    assert_eq!(
        (&body[1].operands[0], &body[3].operands[0]),
        (&Operand::Label(2), &Operand::Label(0))
    );
    assert_ne!(body[0].operands[0], body[2].operands[0]);
    assert_eq!(body[0].operands[0], body[4].operands[0]);
}

#[test]
fn only_used_registers_exist() {
    let kernel = kernel(".reg .b32 %r<2000000000>, %s1<3>; mov.b32 %r1999999999, %s12;");
    let names: Vec<_> = kernel.registers.iter().map(|register| register.name.as_str()).collect();
    assert_eq!(names, ["%r1999999999", "%s12"]);
}

#[test]
fn vectors_are_their_components() {
    let body =
        kernel(".reg .v4 .u32 v; mov.v4.u32 v, %tid; mov.u32 v.g, v.y; ld.b32 {r0}, [d0];").body;
    assert_eq!(body[0].operands[1].elements()[2], Operand::Special(Special::Tid(Axis::Z)));
    assert_eq!(body[1].operands, [1, 1].map(|id| Operand::Register(RegisterId(id))));
    assert_eq!(body[2].operands[0], Operand::Register(RegisterId(4)));
}

#[test]
fn spellings_of_one_thing_are_read_alike() {
    let read = |body: &str| {
        let instructions = kernel(&format!(".shared .u32 a[4]; {body}")).body.into_iter();
        instructions.map(|i| (i.opcode, i.types, i.modifiers, i.operands)).collect::<Vec<_>>()
    };
    for (one, other) in [
        ("setp.hi.s32 p, r0, r1;", "setp.gt.u32 p, r0, r1;"),
        ("ldu.global.u32 r0, [d0];", "ld .global .u32 r0, [d0+0];"),
        ("st.global.u32 [d0-4], 1;", "st.global.u32 [d0+-4], 1;"),
        ("ld.shared.u32 r0, a[2];", "ld.shared::cta.u32 r0, [a+8];"),
        ("membar.gl;", "fence.gpu;"),
        ("barrier.sync.aligned 0;", "bar.sync 0;"),
        ("mad.f32 f0, f0, f0, f0;", "mad.rn.f32 f0, f0, f0, f0;"),
        ("ld.global.L2::cache_hint.u32 r0, [d0], d0;", "ld.global.cs.u32 r0, [d0];"),
        (
            "cp.async.ca.shared.global.L2::cache_hint [a], [d0], 4, d0;",
            "cp.async.ca.shared.global [a], [d0], 4;",
        ),
        (
            "tex.1d.v4.f32.s32 {f0,f1,f2,f3}, [d0, {r0,r0,r0,r0}];",
            "tex.1d.v4.f32.s32 {f0,f1,f2,f3}, [d0, r0];",
        ),
    ] {
        assert_eq!(read(one), read(other), "{one}");
    }
}

#[test]
fn a_hidden_parameter_is_a_parameter() {
    let text = format!(
        "{HEADER} .entry k(.param .u64 out, .hidden .param .align 64 .b8 map[128]) {{ ret; }}"
    );
    assert_eq!(module(&text).functions[0].parameters.len(), 2);
}

#[test]
fn a_variable_precision_float_can_be_selected() {
    assert_eq!(kernel("selp.vf32 f0, f1, 0f00000000, p;").body[0].opcode, Opcode::Selp);
}

#[test]
fn arithmetic_in_operands_becomes_instructions() {
    let body = kernel(".shared .u16 a[4]; l: @p st.shared.u32 a[r0 + 1], r1 - 1; bra l;").body;
    let opcodes: Vec<_> = body.iter().map(|instruction| instruction.opcode).collect();
    assert_eq!(
        opcodes,
        [Opcode::Cvt, Opcode::Mov, Opcode::Mad, Opcode::Add, Opcode::St, Opcode::Bra]
    );
    assert!(matches!(body[1].operands[1], Operand::Variable { offset: 2, .. }));
    assert_eq!(body[2].operands[2], Operand::Immediate(2));
    assert_eq!(body[3].operands[2], Operand::Immediate(0xffff_ffff));
    assert_eq!(body[4].operands[1], body[3].operands[0]);
    assert_eq!(body[5].operands[0], Operand::Label(0));
}

/// Each instruction of `body` but the closing `ret`, with the registers that it names.
fn outline(body: &str) -> Vec<String> {
    fn show(kernel: &Function, operand: &Operand) -> String {
        match operand {
            Operand::Register(id) => kernel[*id].name.replace("%step", "t"),
            Operand::Address { base, offset } => format!("[{}+{offset}]", show(kernel, base)),
            vector => vector
                .elements()
                .iter()
                .map(|part| show(kernel, part))
                .collect::<Vec<_>>()
                .join(":"),
        }
    }
    let kernel = kernel(body);
    let line = |i: &Instruction| {
        let operands: Vec<_> = i.operands.iter().map(|operand| show(&kernel, operand)).collect();
        let guard = if i.guard.is_some() { "@" } else { "" };
        format!("{guard}{:?}{:?} {}", i.opcode, i.modifiers, operands.join(" "))
    };
    kernel.body[..kernel.body.len() - 1].iter().map(line).collect()
}

#[test]
fn compound_instructions_become_simple_ones() {
    assert_eq!(
        outline("@p max.NaN.f32 f0, f1, f2, f0;"),
        ["Max[NaN] t4 f1 f2", "@Max[NaN] f0 t4 f0"]
    );
    assert_eq!(
        outline("min.abs.f32 f0, f0, f1, f2;"),
        ["Abs[] t3 f0", "Abs[] t4 f1", "Abs[] t5 f2", "Min[] t6 t3 t4", "Min[] f0 t6 t5"]
    );
    assert_eq!(
        outline("@p sub.ftz.f32x2 d0, d0, d1;"),
        [
            "Mov[] t3:t4 d0",
            "Mov[] t5:t6 d1",
            "Sub[Ftz] t7 t3 t5",
            "Sub[Ftz] t8 t4 t6",
            "@Mov[] d0 t7:t8"
        ]
    );
    assert_eq!(
        outline("@p atom.add.v2.f32 {f1, _}, [d0+8], {f0, f1};"),
        ["@Atom[Add] t4 [d0+8] f0", "@Atom[Add] t5 [d0+12] f1", "@Mov[] f1 t4"]
    );
    assert_eq!(
        outline("red.add.noftz.v2.f16 [d0], {h0, h1};"),
        ["Red[Add, Noftz] [d0+0] h0", "Red[Add, Noftz] [d0+2] h1"]
    );
}

#[test]
fn old_ptx_keeps_its_meaning() {
    let module = module(
        ".version 1.3\n.target sm_13\n.tex .u32 t;\n.const[2] .u32 c;\n.entry k {\n\
         .reg .u16 %rh<2>; .reg .u32 %r<2>; .reg .f32 %f<2>;\n.param .u32 data;\n\
         mov.u16 %rh1, %tid.x; cvt.s32.u16 %r0, %tid.x; ld.param.u32 %r1, [data];\n\
         ld.global.f32 %f0, [%r1+0]; sin.f32 %f1, %f0;\n$LDWend: }\n@@DWARF .byte 0x01",
    );
    assert_eq!(module.address_bits, 32);
    assert_eq!(module.variables[0].space, Space::Texture);
    assert_eq!(module.kernel_parameters(FunctionId(0)).count(), 1);
    assert_eq!(module.functions[0].body[4].modifiers, [Modifier::Approx, Modifier::Ftz]);
}

#[test]
fn calls_follow_aliases_and_later_definitions() {
    let module = module(&format!(
        "{HEADER}.extern .global .u32 x;\n.func old();\n.func new();\n\
         .entry k() {{ call new; st.global.u32 [x], 1; }}\n\
         .func old() {{ ret; }}\n.alias new, old;\n.global .u32 x = 1;"
    ));
    assert_eq!(module.reachable(FunctionId(2)), [FunctionId(2), FunctionId(0)]);
    assert_eq!(module.refusals(FunctionId(2)), []);
}

#[test]
fn an_unwanted_result_gets_a_place_of_its_size() {
    let module = module(&format!(
        "{HEADER}.func (.reg .u64 a, .param .b8 b[12]) f() {{}}\n.entry k() {{ call (_, _), f; }}"
    ));
    let kernel = &module.functions[1];
    let [Operand::Register(a), Operand::Variable { id: b, .. }] =
        kernel.body[0].call().unwrap().results[..]
    else {
        panic!()
    };
    assert_eq!((kernel[a].ty, module[b].bytes), (Type::B64, 12));
}

#[test]
fn a_refusal_blocks_only_the_kernels_that_reach_it() {
    let module = module(&format!(
        "{HEADER}.func f() {{ wgmma.fence.sync.aligned; }}\n.entry a() {{ call f; }}\n.entry b() {{ ret; }}"
    ));
    let lines = |name| {
        module
            .refusals(module.find_kernel(name).unwrap())
            .iter()
            .map(|r| r.span.line)
            .collect::<Vec<_>>()
    };
    assert_eq!((lines("a"), lines("b")), (vec![4], vec![]));
}

proptest! {
    #![proptest_config(crate::fuzz::config(256))]

    #[test]
    fn literals_keep_their_value(integer: i64, bits: u64) {
        prop_assert_eq!(immediate("b64", "d0", &integer.to_string()), integer as u64);
        prop_assert_eq!(immediate("b32", "r0", &format!("{bits:#x}")), bits & 0xffff_ffff);
        prop_assert_eq!(immediate("f64", "d0", &format!("0d{bits:016X}")), bits);
        if f64::from_bits(bits).is_finite() {
            prop_assert_eq!(immediate("f64", "d0", &format!("{:e}", f64::from_bits(bits))), bits);
        }
    }

    #[test]
    fn spacing_changes_nothing(gaps in prop::collection::vec("( |\t|\r\n|/\\*;\\*/|//}\n)+", 8)) {
        let tokens = ["@", "p", "add.s32", "r0", ",", "r1", ",", "-"];
        let spaced: String = tokens.iter().zip(&gaps).map(|(token, gap)| format!("{token}{gap}")).collect();
        let read = |body: &str| module(&kernel_text(body)).functions.remove(0).body.remove(0).operands;
        prop_assert_eq!(read(&format!("{spaced}1;")), read("@p add.s32 r0,r1,-1;"));
    }
}
