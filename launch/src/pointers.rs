//! What a kernel takes the memory behind its pointers for, where its source or its PTX tells.

use ptxplay_ptx::flow::{Flow, Node, Use};
use ptxplay_ptx::{SourceType, Type};
use ptxplay_runtime::{Kernel, Program};

use crate::Element;

/// The C++ types of the parameters: from the mangled name or, for `extern "C"`, from the CUDA.
/// Empty if neither tells.
pub(crate) fn source_types(program: &Program, kernel: &Kernel) -> Vec<SourceType> {
    program.modules()[kernel.module][kernel.id].source_types().unwrap_or_else(|| {
        let parameters = kernel.declaration.iter().flat_map(|it| &it.parameters);
        parameters.map(|parameter| SourceType::of(&parameter.type_name)).collect()
    })
}

/// What a kernel does with one pointer.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PointerUse {
    /// `None` if it is only copied, or holds values of several types.
    pub element: Option<Element>,
    /// 4 for `float4`.
    pub lanes: u32,
    /// Whether the source says so. PTX shows neither signs nor vectors.
    pub is_declared: bool,
    pub reads: bool,
    pub writes: bool,
}

impl PointerUse {
    pub fn of(flow: &Flow, address: Option<Node>, declared: Option<&SourceType>) -> Self {
        let uses = address.map(|node| flow.uses(node, true)).unwrap_or_default();
        let reads =
            |how: &Use| matches!(how, Use::Address { reads: true, .. } | Use::Texture { .. });
        let writes = |how: &Use| matches!(how, Use::Address { writes: true, .. });
        let named = declared.and_then(|declared| match declared.indirection {
            0 => None,
            1 => Some((Element::of_ptx(declared.element?)?, declared.lanes)),
            _ => Some((Element::Ptr, 1)),
        });
        Self {
            element: named.map(|(element, _)| element).or_else(|| computed_element(flow, &uses)),
            lanes: named.map_or(1, |(_, lanes)| lanes),
            is_declared: named.is_some(),
            reads: uses.iter().any(reads),
            writes: uses.iter().any(writes),
        }
    }

    /// Whether the kernel would take the elements of a buffer of `held` for other values.
    pub fn misreads(&self, held: Element) -> bool {
        let Some(taken) = self.element else { return false };
        // Bytes are how a launch file holds a struct, or what a `void*` points to.
        if held == Element::U8 && !self.is_declared && !taken.is_float() {
            return false;
        }
        match held.is_float() || taken.is_float() {
            true => held != taken,
            // A `u32` is also a packed `uchar4`.
            false if held == Element::U32 && taken.bytes() * self.lanes as usize == 4 => false,
            false => held.bytes() != taken.bytes(),
        }
    }
}

/// The type that every access agrees on, among those whose values show one.
fn computed_element(flow: &Flow, uses: &[Use]) -> Option<Element> {
    const SAMPLE: usize = 64;
    let accessed = uses.iter().filter(|how| matches!(how, Use::Address { .. })).take(SAMPLE);
    let mut elements = accessed.flat_map(|how| match *how {
        Use::Address { ty, .. } if ty.is_float() => vec![float(ty)],
        // Only atomics do both, and they name what they compute on.
        Use::Address { ty, reads: true, writes: true, .. } if Element::of_ptx(ty).is_some() => {
            vec![Some(integer(ty))]
        }
        Use::Address { ty, value: Some(value), .. } => {
            let computed = |how: Use| match how {
                Use::Float(used) => Some(float(used).filter(|_| used.bytes() == ty.bytes())),
                Use::Integer(_) => Some(Some(integer(ty))),
                _ => None,
            };
            flow.uses(value, false).into_iter().filter_map(computed).collect()
        }
        _ => Vec::new(),
    });
    let first = elements.next()??;
    let is_alike = |other: Element| {
        other == first || !other.is_float() && !first.is_float() && other.bytes() == first.bytes()
    };
    elements.all(|other| other.is_some_and(is_alike)).then_some(first)
}

/// PTX gives no sign to what it only moves, and C's usual integer is signed.
pub(crate) fn integer(ty: Type) -> Element {
    Element::integer(ty.bytes().into(), ty.is_signed() || ty.bytes() >= 4).unwrap_or_default()
}

pub(crate) fn float(ty: Type) -> Option<Element> {
    match ty {
        Type::F16 => Some(Element::F16),
        Type::Bf16 => Some(Element::Bf16),
        Type::F32 | Type::Vf32 | Type::Tf32 => Some(Element::F32),
        Type::F64 => Some(Element::F64),
        _ => None,
    }
}
