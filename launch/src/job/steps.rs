//! Checks each launch as NVIDIA's driver would, and packs its arguments.

use std::collections::BTreeMap;

use ptxplay_ptx::{
    Allocation, AllocationId, Function, Module, Precision, SourceType, Space, Texture, Type, limits,
};
use ptxplay_runtime::{check_axes, check_block};
use ptxplay_simulator as simulator;
use ptxplay_source::wording::{count, size};
use ptxplay_translator::{LaunchFacts, Pointer};

use super::all;
use super::arguments::{Relocation, Scope, texture};
use crate::{Argument, Launch, LaunchFile, Number};
use ptxplay_runtime::{ErrorKind, Kernel, Message, Options, Program, Result};

/// One of a job's launches.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// Its place among the launch file's launches, from 0.
    pub number: usize,
    pub kernel: Kernel,
    pub grid: [u32; 3],
    pub repeat: u32,
    pub(crate) once: bool,
    pub(crate) facts: LaunchFacts,
    pub(crate) arguments: Vec<Vec<u8>>,
    /// For each argument. Only CUDA has addresses of its own.
    #[cfg_attr(target_arch = "wasm32", expect(dead_code))]
    pub(crate) relocations: Vec<Vec<Relocation>>,
    vf32: Precision,
}

impl Step {
    pub fn block(&self) -> [u32; 3] {
        self.facts.block
    }

    /// How many blocks the grid has.
    pub fn blocks(&self) -> u64 {
        self.grid.iter().map(|&size| u64::from(size)).product()
    }

    /// One repetition of it, for driving the simulator directly.
    pub fn simulator_launch(&self, options: &Options) -> simulator::Launch {
        let mut launch = simulator::Launch::new(self.grid, self.block(), self.arguments.clone());
        launch.dynamic_shared_bytes = self.facts.dynamic_shared_bytes;
        launch.textures = self.facts.textures.clone();
        launch.vf32 = self.vf32;
        launch.loop_budget = options.loop_budget;
        launch
    }
}

pub(super) fn prepare(
    file: &LaunchFile,
    program: &Program,
    module: usize,
    scope: &Scope,
    notes: &mut Vec<Message>,
) -> Result<Vec<Step>> {
    let mut found = BTreeMap::new();
    let kernels = all(file.launches.iter().enumerate().map(|(number, launch)| {
        let find = || program.find(&launch.kernel, Some(module));
        let kernel = found.entry(&launch.kernel).or_insert_with(find).clone();
        kernel.map_err(|error| error.at(format!("launches.{number}.kernel")))
    }))?;
    let mut static_shared = BTreeMap::new();
    for kernel in &kernels {
        if static_shared.contains_key(&kernel.id) {
            continue;
        }
        let refusals = scope.module.refusals(kernel.id);
        if !refusals.is_empty() {
            return Err(program.error(ErrorKind::Input, refusals));
        }
        static_shared.insert(kernel.id, program.shared_bytes(kernel));
    }
    let textures = stored_textures(file, scope)?;
    let own = scope.slots.iter().filter(|slot| is_buffer(scope, slot.allocation));
    let names: Vec<_> = own.map(|slot| slot.name.clone()).collect();

    let step = |(number, (launch, kernel)): (usize, (&Launch, &Kernel))| {
        let key = |key: &str| format!("launches.{number}.{key}");
        check_sizes(launch, &scope.module[kernel.id], static_shared[&kernel.id])
            .map_err(|(field, text)| Message::error(text).at(key(field)))?;
        let parameters: Vec<_> = scope.module.kernel_parameters(kernel.id).collect();
        if parameters.len() != launch.args.len() {
            return Err(wrong_count(scope.module, kernel, launch.args.len()).at(key("args")));
        }
        let source_types = scope.module[kernel.id].source_types().unwrap_or_default();
        let mut facts = LaunchFacts::new(launch.block, scope.addresses.clone(), names.clone());
        facts.dynamic_shared_bytes = launch.shared_bytes;
        facts.textures = textures.clone();
        let (mut arguments, mut relocations) = (Vec::new(), Vec::new());
        for (index, (argument, &id)) in launch.args.iter().zip(&parameters).enumerate() {
            let (parameter, key) = (&scope.module[id], key(&format!("args.{index}")));
            let packed = scope.pack(argument, parameter).map_err(|error| error.at(&key))?;
            notes.extend(
                misread(argument, parameter.ty, source_types.get(index)).map(|note| note.at(key)),
            );
            for &Relocation { position, allocation, offset, texture } in &packed.relocations {
                facts.pointers.push(Pointer::new(
                    index as u32,
                    position as u32,
                    allocation,
                    offset,
                ));
                facts.textures.extend(texture.filter(|new| !facts.textures.contains(new)));
            }
            arguments.push(packed.bytes);
            relocations.push(packed.relocations);
        }
        let Launch { grid, repeat, once, .. } = *launch;
        let (kernel, vf32) = (kernel.clone(), file.vf32.unwrap_or(Precision::F32));
        Ok(Step { number, kernel, grid, repeat, once, facts, arguments, relocations, vf32 })
    };
    all(file.launches.iter().zip(kernels).enumerate().map(step))
}

fn is_buffer(scope: &Scope, allocation: AllocationId) -> bool {
    matches!(scope.addresses.allocations()[allocation.0 as usize], Allocation::Buffer(_))
}

/// The textures that every launch can reach: through a `.texref`, or a handle in a `ptr` buffer.
fn stored_textures(file: &LaunchFile, scope: &Scope) -> Result<Vec<Texture>, Message> {
    let mut textures = Vec::new();
    for (buffer, slot) in file.buffers.iter().zip(scope.slots) {
        if let Some(id) = slot.symbol.filter(|&id| scope.module[id].space == Space::Texture) {
            let key = format!("buffers.{}.symbol", slot.name);
            textures.push(texture(slot, Some(id)).map_err(|error| error.at(key))?);
        }
        if let crate::Fill::Addresses(list) = &buffer.fill {
            textures.extend(scope.table(slot, list)?.relocations.iter().filter_map(|r| r.texture));
        }
    }
    Ok(textures)
}

fn check_sizes(
    launch: &Launch,
    kernel: &Function,
    static_shared: u64,
) -> Result<(), (&'static str, String)> {
    check_block(kernel, launch.block).map_err(|text| ("block", text))?;
    check_axes("grid", launch.grid, limits::GRID).map_err(|text| ("grid", text))?;
    let sizes = launch.grid.iter().chain(&launch.block);
    if sizes.map(|&size| u128::from(size)).product::<u128>() > limits::GRID_THREADS.into() {
        let limit = limits::GRID_THREADS.ilog2();
        return Err(("grid", format!("the limit is 2^{limit} threads in a grid")));
    }
    let shared = static_shared.saturating_add(launch.shared_bytes.into());
    if shared > limits::SHARED_BYTES {
        let (shared, limit) = (size(shared), size(limits::SHARED_BYTES));
        let text = format!("a block needs {shared} of shared memory; the limit is {limit}");
        return Err(("shared_bytes", text));
    }
    if launch.repeat > limits::LAUNCHES {
        return Err(("repeat", format!("the limit for `repeat` is {}", limits::LAUNCHES)));
    }
    Ok(())
}

fn wrong_count(module: &Module, kernel: &Kernel, given: usize) -> Message {
    let sizes = module.kernel_parameters(kernel.id).map(|id| count(module[id].bytes, "byte"));
    let sizes: Vec<_> = sizes.collect();
    let help = match kernel.demangled != kernel.name {
        true => Some(format!("it is `{}`", kernel.demangled)),
        false => (!sizes.is_empty()).then(|| format!("its parameters have {}", sizes.join(", "))),
    };
    let (name, wanted) = (&kernel.short_name, count(sizes.len(), "argument"));
    Message::error(format!("`{name}` takes {wanted}, but the launch gives {given}")).help(help)
}

/// A note where a number's bits would reach a parameter of the other kind. `source` is its type
/// in the mangled name.
fn misread(argument: &Argument, declared: Type, source: Option<&SourceType>) -> Option<Message> {
    let Argument::Number(number) = argument else { return None };
    let named = source.filter(|source| source.indirection == 0).and_then(|source| source.element);
    let is_integer = named
        .map_or(matches!(declared, Type::U32 | Type::S32 | Type::U64 | Type::S64), |named| {
            !named.is_float()
        });
    let (text, help) = match number {
        Number::Float(_) if is_integer && !declared.is_float() => (
            "a float's bits to an integer parameter",
            "for an integer, write it without a point or an exponent",
        ),
        Number::Integer(n) if *n != 0 && !declared.is_float() && named?.is_float() => {
            ("an integer's bits to a float parameter", "for a float, write it with a point")
        }
        _ => return None,
    };
    Some(Message::note(format!("{number} is passed as {text}")).help(help.to_owned()))
}
