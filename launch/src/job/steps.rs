//! Checks each launch, and packs its arguments.

use std::collections::BTreeMap;
use std::sync::Arc;

use ptxplay_ptx::flow::Flow;
use ptxplay_ptx::{Module, Precision, Space, Texture};
use ptxplay_runtime::{
    ErrorKind, Kernel, KernelLaunch, LaunchSize, Message, Options, Program, Result,
};
use ptxplay_simulator as simulator;
use ptxplay_source::wording::count;

use super::all;
use super::arguments::{Scope, texture};
use super::passed::{KernelPointers, PassedBuffer};
use super::scalars::ScalarParameter;
use crate::{Launch, LaunchFile};

/// One of a job's launches.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// Its place among the launch file's launches, from 0.
    pub number: usize,
    pub kernel: Kernel,
    pub grid: [u32; 3],
    pub repeat: u32,
    /// The buffers that its arguments name, and those that are variables which it uses.
    pub buffers: Vec<PassedBuffer>,
    pub(crate) once: bool,
    pub(crate) launch: Arc<KernelLaunch>,
}

impl Step {
    pub fn block(&self) -> [u32; 3] {
        self.launch.block
    }

    /// How many blocks the grid has.
    pub fn blocks(&self) -> u64 {
        self.launch.blocks()
    }

    pub fn dynamic_shared_bytes(&self) -> u32 {
        self.launch.dynamic_shared_bytes
    }

    /// One repetition of it, for driving the simulator directly.
    pub fn simulator_launch(&self, options: &Options) -> simulator::Launch {
        self.launch.for_simulator(options.loop_budget)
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
    let (mut static_shared, mut uses) = (BTreeMap::new(), BTreeMap::new());
    for kernel in &kernels {
        if static_shared.contains_key(&kernel.id) {
            continue;
        }
        let refusals = scope.module.refusals(kernel.id);
        if !refusals.is_empty() {
            return Err(program.error(ErrorKind::Input, refusals));
        }
        static_shared.insert(kernel.id, program.shared_bytes(kernel));
        let flow = Flow::of(scope.module, kernel.id);
        let pointers = KernelPointers::of(program, kernel, &flow);
        uses.insert(kernel.id, (pointers, ScalarParameter::all_of(program, kernel, &flow)));
    }
    let textures = stored_textures(file, scope)?;

    let step = |(number, (launch, kernel)): (usize, (&Launch, &Kernel))| {
        let key = |key: &str| format!("launches.{number}.{key}");
        let Launch { grid, block, repeat, once, .. } = *launch;
        let mut call = KernelLaunch::new(kernel, grid, block, Vec::new());
        (call.dynamic_shared_bytes, call.repeat) = (launch.shared_bytes, repeat);
        (call.math, call.vf32) = (file.math, file.vf32.unwrap_or(Precision::F32));
        call.textures.clone_from(&textures);
        call.check_sizes(&scope.module[kernel.id], static_shared[&kernel.id])
            .map_err(|bad| Message::error(bad.text).at(key(key_of(bad.size))))?;
        let parameters: Vec<_> = scope.module.kernel_parameters(kernel.id).collect();
        if parameters.len() != launch.args.len() {
            return Err(wrong_count(scope.module, kernel, launch.args.len()).at(key("args")));
        }
        let (pointers, scalars) = &uses[&kernel.id];
        for (index, (argument, &id)) in launch.args.iter().zip(&parameters).enumerate() {
            let (parameter, key) = (&scope.module[id], key(&format!("args.{index}")));
            let argument = &scalars[index].typed(argument);
            let packed = scope.pack(argument, parameter).map_err(|error| error.at(&key))?;
            let misread = scalars[index].misread(argument, &launch.args, &file.buffers);
            notes.extend(misread.map(|note| note.at(key)));
            for texture in packed.pointers.iter().filter_map(|pointer| pointer.texture) {
                if !call.textures.contains(&texture) {
                    call.textures.push(texture);
                }
            }
            call.arguments.push(packed);
        }
        let buffers = pointers.passed((&launch.args, &call.arguments), scope.slots);
        let (kernel, launch) = (kernel.clone(), Arc::new(call));
        Ok(Step { number, kernel, grid, repeat, buffers, once, launch })
    };
    all(file.launches.iter().zip(kernels).enumerate().map(step))
}

fn key_of(size: LaunchSize) -> &'static str {
    match size {
        LaunchSize::Grid => "grid",
        LaunchSize::Block => "block",
        LaunchSize::SharedBytes => "shared_bytes",
        LaunchSize::Repeat => "repeat",
    }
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
            textures.extend(scope.table(slot, list)?.pointers.iter().filter_map(|it| it.texture));
        }
    }
    Ok(textures)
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
