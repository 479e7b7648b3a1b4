//! Declares the shader's uniforms, bindings and arrays.

use std::fmt::Write;

use ptxplay_ptx::AllocationId;

use super::expression::type_name;
use super::names::Names;
use crate::ir::{Function, Home, RegionId, Store, Ty};
use crate::{Binding, Request, Resource, Uniform};

pub struct Interface<'a> {
    f: &'a Function,
    request: &'a Request<'a>,
    fields: Vec<(Uniform, String, Ty)>,
    field_names: Names,
    pub uses_heap_table: bool,
    pub bindings: Vec<Binding>,
    pub uniforms: Vec<Uniform>,
    pub text: String,
}

impl<'a> Interface<'a> {
    pub fn new(f: &'a Function, request: &'a Request<'a>) -> Self {
        let mut field_names = Names::default();
        // The library reads these two by name.
        ["zero", "heap_table"].into_iter().for_each(|name| _ = field_names.fresh(name));
        Self {
            f,
            request,
            fields: Vec::new(),
            field_names,
            uses_heap_table: false,
            bindings: Vec::new(),
            uniforms: Vec::new(),
            text: String::new(),
        }
    }

    /// The name of the field of `args` that holds `uniform`.
    pub fn uniform(&mut self, uniform: Uniform, ty: Ty) -> String {
        if let Some((_, name, _)) = self.fields.iter().find(|(known, ..)| *known == uniform) {
            return name.clone();
        }
        let axis = |axis: u32| ["x", "y", "z"][axis as usize];
        let buffer = |id: AllocationId| &self.f[RegionId(id.0)].name;
        let module = self.request.module;
        let hint = match uniform {
            Uniform::Zero => None,
            Uniform::Argument { parameter, word } => {
                let id = module.kernel_parameters(self.request.kernel).nth(parameter as usize);
                id.map(|id| match module[id].bytes {
                    ..=4 => module[id].name.clone(),
                    _ => format!("{}_word_{word}", module[id].name),
                })
            }
            Uniform::Grid(along) => Some(format!("grid_{}", axis(along))),
            Uniform::FirstBlock(along) => Some(format!("first_block_{}", axis(along))),
            Uniform::Length(id) => Some(format!("{}_bytes", buffer(id))),
            Uniform::HeapStart(id) => Some(format!("{}_start", buffer(id))),
            Uniform::LoopBudget => Some("loop_budget".into()),
        };
        let name = hint.map_or("zero".into(), |hint| self.field_names.fresh(&hint));
        self.fields.push((uniform, name.clone(), ty));
        name
    }

    pub fn declare_uniforms(&mut self) {
        if self.fields.is_empty() && !self.uses_heap_table {
            return;
        }
        self.text += "struct Args {\n";
        if self.uses_heap_table {
            let count = self.request.launch.addresses.allocations().len() as u32;
            _ = writeln!(self.text, "    heap_table: array<vec4<u32>, {count}>,");
            self.uniforms.extend((0..count).map(AllocationId).flat_map(|id| {
                [Uniform::HeapStart(id), Uniform::Length(id), Uniform::Zero, Uniform::Zero]
            }));
        }
        self.fields.sort_by_key(|&(uniform, ..)| match uniform {
            Uniform::Argument { parameter, word } => (parameter, word),
            _ => (u32::MAX, 0),
        });
        for (uniform, name, ty) in &self.fields {
            _ = writeln!(self.text, "    {name}: {},", type_name(*ty));
            self.uniforms.push(*uniform);
        }
        self.text += "}\n\n";
        self.bind("args", "uniform", "Args", Resource::Uniforms, false);
    }

    pub fn declare_report(&mut self, prints: bool) {
        let resource = Resource::Report { prints };
        self.bind("report", "storage, read_write", "array<atomic<u32>>", resource, true);
    }

    pub fn declare_store(&mut self, name: &str, store: &Store) {
        let is_wide_atomic = store.atomic && store.element == Ty::U64;
        let element = if is_wide_atomic { "u64" } else { type_name(store.element) };
        let element = if store.atomic { format!("atomic<{element}>") } else { element.into() };
        let (space, bytes) = match store.home {
            Home::Workgroup { bytes } => ("workgroup", bytes),
            Home::Private { bytes } => ("private", bytes),
            Home::Binding(ref resource) => {
                let space = if store.written { "storage, read_write" } else { "storage, read" };
                let ty = format!("array<{element}>");
                return self.bind(name, space, &ty, resource.clone(), store.written);
            }
        };
        let length = bytes * 8 / store.element.bits();
        _ = writeln!(self.text, "var<{space}> {name}: array<{element}, {length}>;");
    }

    fn bind(&mut self, name: &str, space: &str, ty: &str, resource: Resource, writable: bool) {
        let number = self.bindings.len();
        _ = writeln!(self.text, "@group(0) @binding({number}) var<{space}> {name}: {ty};");
        self.bindings.push(Binding { name: name.to_owned(), resource, writable });
    }
}
