//! The buffers and shared variables of a launch, as arrays of elements.

use std::collections::BTreeSet;

use ptxplay_launch::{Element, Job};
use ptxplay_ptx::{Instruction, Operand, Space, Type, short_name};
use ptxplay_simulator::{Region, Subject, Touch};

use crate::protocol::tools::Storage;

/// The shared variables of the launch's kernel, then all buffers.
pub fn all(job: &Job, stage: usize) -> Vec<Storage> {
    let (module, step) = (job.module(), &job.steps()[stage]);
    let functions = module.reachable(step.kernel.id);
    let body = || functions.iter().flat_map(|&id| &module[id].body);
    let named = body().flat_map(|it| &it.operands).filter_map(|operand| {
        match if let Operand::Address { base, .. } = operand { base } else { operand } {
            Operand::Variable { id, .. } if module[*id].space == Space::Shared => Some(*id),
            _ => None,
        }
    });
    let dynamic = step.dynamic_shared_bytes();
    let moved = moved_element(body());
    let shared = BTreeSet::from_iter(named).into_iter().map(|id| {
        let variable = &module[id];
        let bytes = if variable.is_dynamic_shared() { dynamic.into() } else { variable.bytes };
        // Compilers declare arrays as bytes, so the instructions have to tell their type.
        let fits = |element: &Element| {
            let size = element.bytes() as u64;
            bytes.is_multiple_of(size) && u64::from(variable.align) >= size
        };
        let element = match variable.ty {
            Type::B8 => moved.into_iter().chain([Element::I32]).find(fits),
            declared => element_of(declared),
        };
        let element = element.unwrap_or(Element::U8);
        Storage {
            name: source_name(&variable.name),
            element,
            shape: vec![bytes / element.bytes() as u64],
            variable: Some(variable.name.clone()),
        }
    });
    let buffers = job.buffers().into_iter().map(|(name, array)| Storage {
        name,
        element: array.element(),
        shape: array.shape().to_vec(),
        variable: None,
    });
    shared.chain(buffers).filter(|storage| storage.elements() > 0).collect()
}

/// What to trace for an element. Shared memory is that of one block of one launch.
pub fn subject(
    job: &Job,
    storage: &Storage,
    index: u64,
    stage: usize,
    block: [u32; 3],
) -> Option<Subject> {
    let Some(variable) = storage.variable.clone() else {
        return job.element(&storage.name, index);
    };
    let size = storage.element.bytes() as u64;
    Some(Subject::Shared { stage, block, variable, bytes: index * size..(index + 1) * size })
}

/// Those of its elements that an access covers.
pub fn touched(job: &Job, storage: &Storage, touch: &Touch) -> Option<std::ops::Range<u64>> {
    let (location, size) = (&touch.location, storage.element.bytes() as u64);
    match (&location.region, &storage.variable) {
        (Region::Variable { name, .. }, Some(own)) if name == own => {
            let end = location.offset + u64::from(touch.bytes);
            Some(location.offset / size..end.div_ceil(size))
        }
        (_, Some(_)) => None,
        (_, None) => (job.elements_at(location, touch.bytes))
            .and_then(|(name, range)| (name == storage.name).then_some(range)),
    }
}

/// A function's variable demangles with the function's name in front.
pub fn source_name(name: &str) -> String {
    short_name(name).rsplit("::").next().unwrap_or_default().to_owned()
}

/// The type that most loads and stores of shared memory have.
fn moved_element<'a>(body: impl Iterator<Item = &'a Instruction>) -> Option<Element> {
    let shared = body.filter(|it| it.space() == Some(Space::Shared));
    let moves =
        shared.filter(|it| it.operands.iter().any(|o| matches!(o, Operand::Address { .. })));
    let moved = Vec::from_iter(moves.filter_map(|it| element_of(*it.types.first()?)));
    let uses = |element: &Element| moved.iter().filter(|it| *it == element).count();
    Element::ALL.iter().copied().max_by_key(uses).filter(|element| uses(element) > 0)
}

/// How values of a type read best. Compilers keep signed integers in unsigned and untyped places.
pub fn element_of(ty: Type) -> Option<Element> {
    Some(match (ty, ty.bits()) {
        (Type::F16, _) => Element::F16,
        (Type::Bf16, _) => Element::Bf16,
        (Type::F32 | Type::Tf32 | Type::Vf32, _) => Element::F32,
        (Type::F64, _) => Element::F64,
        (_, 8) => Element::U8,
        (_, 16) => Element::I16,
        (_, 32) => Element::I32,
        (_, 64) => Element::I64,
        _ => return None,
    })
}
