//! What an object in memory is made of, so that it and its parts can be declared and named.

use std::rc::Rc;

use super::Ty;

#[derive(Debug)]
pub enum Shape {
    Scalar(Ty),
    Array { element: Rc<Shape>, length: u64 },
    Struct { size: u64, members: Vec<Member> },
}

#[derive(Debug)]
pub struct Member {
    pub name: Option<Rc<str>>,
    pub offset: u64,
    pub shape: Rc<Shape>,
}

impl Shape {
    pub fn size(&self) -> u64 {
        match self {
            Self::Scalar(ty) => ty.size(),
            Self::Array { element, length } => element.size().saturating_mul(*length),
            Self::Struct { size, .. } => *size,
        }
    }

    pub fn scalar(&self) -> Option<Ty> {
        if let Self::Scalar(ty) = self { Some(*ty) } else { None }
    }

    /// The shape itself, or the innermost element of an array.
    pub fn element(&self) -> &Self {
        if let Self::Array { element, .. } = self { element.element() } else { self }
    }

    /// Adds `.x` or `[3]` for each member and element on the way to the byte at `offset`.
    pub fn spell_path(&self, offset: u64, name: &mut String) {
        match self {
            Self::Scalar(_) => {}
            Self::Array { element, .. } => {
                let stride = element.size().max(1);
                name.push_str(&format!("[{}]", offset / stride));
                element.spell_path(offset % stride, name);
            }
            Self::Struct { members, .. } => {
                if let Some(member) = members.iter().rfind(|member| member.offset <= offset) {
                    if let Some(own) = &member.name {
                        name.extend([".", own]);
                    }
                    member.shape.spell_path(offset - member.offset, name);
                }
            }
        }
    }
}
