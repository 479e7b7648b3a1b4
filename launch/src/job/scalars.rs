//! Whether a number reaches its parameter as the type that the kernel takes it for.

use ptxplay_ptx::flow::{Flow, Node, Use};
use ptxplay_ptx::{SourceType, Type, VariableId};
use ptxplay_runtime::{Kernel, Message, Program};

use crate::pointers::{float, source_types};
use crate::{Argument, Buffer, Element, Launch, Number};

/// What is known of a parameter's type. Newer compilers declare both `int` and `float` as `.b32`.
pub(super) struct ScalarParameter {
    ty: Type,
    /// Its type in the source.
    named: Option<Element>,
    /// The float type that the kernel computes on it with.
    used_as_float: Option<Element>,
    is_used_as_integer: bool,
    /// The pointer parameters behind which it is stored unchanged.
    stored_through: Vec<usize>,
}

impl ScalarParameter {
    /// One for each of the kernel's parameters.
    pub fn all_of(program: &Program, kernel: &Kernel, flow: &Flow) -> Vec<Self> {
        let module = &program.modules()[kernel.module];
        let (sources, fields) =
            (source_types(program, kernel), flow.argument_fields(module, kernel.id));
        let whole = |index| fields.iter().find(|it| it.parameter == index && it.offset == 0)?.node;
        let parameter = |(index, id): (usize, VariableId)| {
            let is_scalar = |it: &&SourceType| it.indirection == 0 && it.lanes == 1;
            let source = sources.get(index).filter(is_scalar);
            let named = source.and_then(|it| Element::of_ptx(it.element?));
            let ty = module[id].ty;
            let node = whole(index).filter(|_| named.is_none() && is_untyped(ty));
            let uses = node.map(|node| flow.uses(node, false)).unwrap_or_default();
            let pointers = fields.iter().filter(|it| it.ty.bits() == module.address_bits);
            let stores = pointers.filter(|field| {
                node.zip(field.node).is_some_and(|(value, address)| stores(flow, address, value))
            });
            Self {
                ty,
                named,
                used_as_float: uses.iter().find_map(|how| match *how {
                    Use::Float(used) if used.bytes() == ty.bytes() => float(used),
                    _ => None,
                }),
                is_used_as_integer: uses.iter().any(|how| matches!(how, Use::Integer(_))),
                stored_through: stores.map(|field| field.parameter).collect(),
            }
        };
        module.kernel_parameters(kernel.id).enumerate().map(parameter).collect()
    }

    /// A number for what the source declares a float is that float, also where the PTX says `.b32`.
    pub fn typed(&self, argument: &Argument) -> Argument {
        match (argument, self.named) {
            (&Argument::Number(number), Some(float)) if float.is_float() => {
                Argument::Typed(float, number)
            }
            _ => argument.clone(),
        }
    }

    /// A note where the kernel would take the bits of `argument`, one of `all`, for another number.
    pub fn misread(
        &self,
        argument: &Argument,
        all: &[Argument],
        buffers: &[Buffer],
    ) -> Option<Message> {
        let (text, help) = match (argument, self.named) {
            (Argument::Number(number @ Number::Float(_)), _)
                if self.taken_as(all, buffers) == Taken::Integer =>
            {
                (
                    format!("{number} is passed as a float's bits to an integer parameter"),
                    "for an integer, write it without a point or an exponent".to_owned(),
                )
            }
            (Argument::Number(Number::Integer(whole)), None) if *whole != 0 => {
                let Taken::Float(float) = self.taken_as(all, buffers) else { return None };
                (
                    format!("{whole} is passed as an integer's bits to a parameter of {float}"),
                    format!("for a float, write {{ {float} = {whole} }}"),
                )
            }
            (&Argument::Typed(given, number), Some(named))
                if given != named && (given.is_float() || named.is_float()) =>
            {
                (
                    format!("{number} is passed as the bits of {given} to a parameter of {named}"),
                    "unless you mean that, write the number alone".to_owned(),
                )
            }
            _ => return None,
        };
        Some(Message::note(text).help(help))
    }

    /// What the kernel makes of bits that were passed with no type.
    fn taken_as(&self, arguments: &[Argument], buffers: &[Buffer]) -> Taken {
        if self.ty.is_float() {
            return Taken::Unknown;
        }
        match self.named {
            Some(float) if float.is_float() => return Taken::Float(float),
            None if is_untyped(self.ty) => {}
            _ => return Taken::Integer,
        }
        let stored_as = self.stored_through.iter().find_map(|&index| {
            let Argument::Buffer { name, .. } = arguments.get(index)? else { return None };
            let element = buffers.iter().find(|buffer| buffer.name == *name)?.element;
            (element.bytes() == self.ty.bytes() as usize).then_some(element)
        });
        match (self.used_as_float, self.is_used_as_integer, stored_as) {
            (Some(float), false, _) => Taken::Float(float),
            (None, true, _) => Taken::Integer,
            (None, false, Some(float)) if float.is_float() => Taken::Float(float),
            (None, false, Some(_)) => Taken::Integer,
            _ => Taken::Unknown,
        }
    }
}

impl Launch {
    /// Gives a float's type to each number that the kernel would use as a float, or store in one of
    /// the `buffers` that holds floats. It is for callers that cannot write `2` and `2.0` apart.
    pub fn type_floats(&mut self, program: &Program, kernel: &Kernel, buffers: &[Buffer]) {
        let flow = Flow::of(&program.modules()[kernel.module], kernel.id);
        for (index, parameter) in ScalarParameter::all_of(program, kernel, &flow).iter().enumerate()
        {
            if let Some(&Argument::Number(number)) = self.args.get(index)
                && let Taken::Float(float) = parameter.taken_as(&self.args, buffers)
            {
                self.args[index] = Argument::Typed(float, number);
            }
        }
    }
}

#[derive(PartialEq)]
enum Taken {
    Integer,
    Float(Element),
    Unknown,
}

fn is_untyped(ty: Type) -> bool {
    matches!(ty, Type::B8 | Type::B16 | Type::B32 | Type::B64)
}

/// Whether a copy of `value` is written to memory at `address`, or at an offset from it.
fn stores(flow: &Flow, address: Node, value: Node) -> bool {
    let copies = flow.reached(value, false);
    flow.uses(address, true).iter().any(|how| {
        matches!(how, Use::Address { writes: true, value: Some(it), .. } if copies.contains(it))
    })
}
