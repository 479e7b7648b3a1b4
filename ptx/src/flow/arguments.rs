//! Which of a kernel's parameters are pointers.

use super::{Flow, Node, Use};
use crate::{FunctionId, Module, SourceType, Type, VariableId};

/// A whole parameter, or a field of a struct that the kernel reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArgumentField {
    pub parameter: usize,
    /// In bytes: 0 but in a struct.
    pub offset: u64,
    pub ty: Type,
    /// `None` if the kernel never reads it.
    pub node: Option<Node>,
    pub kind: ArgumentKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentKind {
    Scalar,
    Pointer,
    /// A texture object's handle.
    Texture,
}

impl Flow {
    /// In order, with kinds from the kernel's mangled name and from how each is used.
    pub fn argument_fields(&self, module: &Module, kernel: FunctionId) -> Vec<ArgumentField> {
        let declared = module[kernel].source_types().unwrap_or_default();
        let mut fields = Vec::new();
        for (parameter, id) in module.kernel_parameters(kernel).enumerate() {
            let variable = &module[id];
            let mut add = |offset, node, ty, declared, marked| {
                let kind = self.kind(module, node, ty, declared, marked);
                fields.push(ArgumentField { parameter, offset, ty, node, kind });
            };
            if variable.bytes == u64::from(variable.ty.bytes()) {
                let node = self.cells.get(&(id, 0)).map(|cell| cell.0);
                add(0, node, variable.ty, declared.get(parameter), variable.pointer);
                continue;
            }
            for (offset, node, ty) in self.struct_fields(id, variable.bytes) {
                add(offset, Some(node), ty, None, false);
            }
        }
        fields
    }

    /// Whether a value of type `ty` is used as only an address is.
    pub fn is_address(&self, module: &Module, node: Node, ty: Type) -> bool {
        let own = self.uses(node, false);
        ty.bits() == module.address_bits
            && (own.contains(&Use::Converted)
                || !own.contains(&Use::Scaled) && self.is_accessed(node))
    }

    /// Whether memory is accessed at this value, or at a sum that it is a term of.
    fn is_accessed(&self, node: Node) -> bool {
        self.uses(node, true).iter().any(|how| matches!(how, Use::Address { .. }))
    }

    /// The places that are read, less those that overlap an earlier one or are misaligned.
    fn struct_fields(&self, id: VariableId, size: u64) -> Vec<(u64, Node, Type)> {
        let (mut fields, mut end) = (Vec::new(), 0);
        for (&(_, offset), &(node, ty)) in self.cells.range((id, 0)..=(id, i64::MAX)) {
            let (offset, bytes) = (offset as u64, u64::from(ty.bytes()));
            if offset >= end && offset.is_multiple_of(bytes) && offset + bytes <= size {
                fields.push((offset, node, ty));
                end = offset + bytes;
            }
        }
        fields
    }

    /// `marked` is whether the parameter is declared `.ptr`.
    fn kind(
        &self,
        module: &Module,
        node: Option<Node>,
        ty: Type,
        declared: Option<&SourceType>,
        marked: bool,
    ) -> ArgumentKind {
        let uses = |offset| node.map(|node| self.uses(node, offset)).unwrap_or_default();
        if ty.bytes() == 8 && uses(true).iter().any(|how| matches!(how, Use::Texture { .. })) {
            return ArgumentKind::Texture;
        }
        let is_pointer = ty.bits() == module.address_bits
            && match declared {
                Some(declared) if declared.indirection > 0 => true,
                // An address may travel as an `unsigned long long`.
                Some(declared) if declared.element.is_some() => {
                    uses(false).contains(&Use::Converted)
                }
                _ => marked || node.is_some_and(|node| self.is_address(module, node, ty)),
            };
        if is_pointer { ArgumentKind::Pointer } else { ArgumentKind::Scalar }
    }
}
