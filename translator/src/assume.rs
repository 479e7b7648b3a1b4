//! Launch facts for a kernel that has no launch: which parameters are addresses.

use std::collections::BTreeSet;

use ptxplay_ptx::{AddressMap, FunctionId, Module, Opcode, Space, Texture, Type};
use ptxplay_source::Diagnostic;
use rustc_hash::FxHashSet;

use crate::ir::{Binary, Function, Input, Op, Unary, Value};
use crate::lower::Lanes;
use crate::{LaunchFacts, Options, Pointer, Request, Target, Uniform, pipeline};

/// The size that a texture is taken to have.
const TEXELS: u32 = 1024;

impl LaunchFacts {
    /// Facts for a kernel with no launch at hand: each parameter that it uses as an address is a
    /// buffer of its own, and each texture holds 1024 by 1024 words.
    ///
    /// # Errors
    /// Each thing that keeps the kernel from being translated.
    pub fn assumed(
        module: &Module,
        kernel: FunctionId,
        block: [u32; 3],
    ) -> Result<Self, Vec<Diagnostic>> {
        let addresses =
            |buffers: usize| AddressMap::new(module, buffers as u32).map_err(|e| vec![e]);
        let bare = Self::new(block, addresses(0)?, Vec::new());
        let (target, options) = (&Target::default(), &Options::default());
        let request = Request { module, kernel, launch: &bare, target, options };
        request.validate()?;
        let f = pipeline::to_ssa(&request, Lanes::Memory)?;

        let fetches =
            |&id: &FunctionId| module[id].body.iter().any(|inst| inst.opcode == Opcode::Tex);
        let has_textures = module.reachable(kernel).iter().any(fetches);
        let references: Vec<_> = (module.variable_ids())
            .filter(|&id| has_textures && module[id].space == Space::Texture)
            .collect();
        let used_as = |wanted: fn(&Function, Value) -> Option<Value>| {
            roots(&f, f.placed().filter_map(|value| wanted(&f, value)).collect())
        };
        let handles = used_as(|f, value| {
            let is_fetch = f[value].op == Op::Check && f.constant_of(f[value].args[0]) == Some(0);
            is_fetch.then(|| f[value].args[2]).filter(|_| is_texture_site(f, value))
        });
        let mut fields = used_as(|f, value| f[value].op.access().map(|_| f[value].args[0]));
        fields.extend(&handles);
        let parameters: Vec<_> = module.kernel_parameters(kernel).collect();
        let size = u64::from(module.address_bits / 8);
        fields.retain(|&(parameter, field)| {
            let end = u64::from(field) + size;
            end <= module[parameters[parameter as usize]].bytes && end.is_multiple_of(size)
        });

        let mut facts = Self::new(block, addresses(fields.len() + references.len())?, Vec::new());
        let texture = |allocation, reference| Texture {
            allocation,
            reference,
            element: Type::F32,
            width: TEXELS,
            height: TEXELS,
        };
        for (number, &(parameter, field)) in (0..).zip(&fields) {
            let allocation = facts.addresses.buffer(number);
            let name = &module[parameters[parameter as usize]].name;
            facts.buffer_names.push(if field == 0 {
                name.clone()
            } else {
                format!("{name}_{field}")
            });
            facts.pointers.push(Pointer::new(parameter, field, allocation, 0));
            facts
                .textures
                .extend(handles.contains(&(parameter, field)).then(|| texture(allocation, None)));
        }
        for (number, reference) in (fields.len() as u32..).zip(references) {
            facts.buffer_names.push(module[reference].name.clone());
            facts.textures.push(texture(facts.addresses.buffer(number), Some(reference)));
        }
        if module.variables.iter().any(|variable| variable.is_dynamic_shared()) {
            facts.dynamic_shared_bytes = 8 * block.iter().product::<u32>();
        }
        Ok(facts)
    }
}

fn is_texture_site(f: &Function, check: Value) -> bool {
    let site = f.constant_of(f[check].args[1]).and_then(|site| f.sites.get(site as usize - 1));
    site.is_some_and(|site| {
        site.kind == crate::ir::SiteKind::Plain(ptxplay_ptx::FaultKind::BadTexture)
    })
}

/// The arguments, as parameter and offset, that these addresses are made from by sums and choices.
/// Of a sum of two arguments the first is taken.
fn roots(f: &Function, mut pending: Vec<Value>) -> BTreeSet<(u32, u32)> {
    let sources = f.phi_sources();
    let rooted = rooted(f);
    let (mut found, mut seen) = (BTreeSet::new(), FxHashSet::default());
    while let Some(value) = pending.pop() {
        let args = &f[value].args;
        match f[value].op {
            _ if !seen.insert(value) => {}
            Op::Input(Input::Uniform(Uniform::Argument { parameter, word })) => {
                found.insert((parameter, 4 * word));
            }
            Op::Phi => pending.extend(sources.of(value)),
            Op::Select => pending.extend(&args[1..]),
            op if carries(op) => pending.extend(args.iter().max_by_key(|arg| {
                (rooted[arg.index()], std::cmp::Reverse(args.iter().position(|a| a == *arg)))
            })),
            _ => {}
        }
    }
    found
}

fn carries(op: Op) -> bool {
    use Binary::{Add, And, Or, Sub};
    matches!(
        op,
        Op::Binary(Add | Sub | And | Or) | Op::Pack | Op::Word(0) | Op::Unary(Unary::ZeroExtend)
    )
}

/// How much each value looks like an address: 3 if it comes from a variable's base, 2 from two
/// words of an argument, 1 from one.
fn rooted(f: &Function) -> Vec<u8> {
    let own = |inst: &crate::ir::Inst| match inst.op {
        Op::Base(_) => 3,
        Op::Input(Input::Uniform(Uniform::Argument { .. })) => 1,
        _ => 0,
    };
    let mut ranks: Vec<u8> = f.insts.iter().map(own).collect();
    for block in &f.blocks {
        for &value in &block.insts {
            let best = f[value].args.iter().map(|arg| ranks[arg.index()]).max().unwrap_or(0);
            ranks[value.index()] = match f[value].op {
                Op::Pack if best == 1 => 2,
                op if carries(op) || op == Op::Select => best,
                _ => 0,
            };
        }
        for (phi, source) in block.end.moves() {
            ranks[phi.index()] = ranks[phi.index()].max(ranks[source.index()]);
        }
    }
    ranks
}
