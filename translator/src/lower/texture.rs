//! Texture fetches, as reads of the texture's buffer.
//!
//! A handle is its buffer's address. Each fetch tests it against each of the launch's textures,
//! which folds to one read when the handle is an argument.

use ptxplay_ptx::{FaultKind, Instruction, Modifier, Opcode, Operand, Space, Texture, Type};

use super::{Lowered, Lowerer};
use crate::ir::{Access, Binary, Intrinsic, RegionId, SiteKind, Ty, Value};

impl Lowerer<'_> {
    pub(super) fn texture(&mut self, inst: &Instruction) -> Lowered {
        let (handle, coordinates) = match &inst.operands[1] {
            Operand::Texture { handle, coordinates } => (&**handle, coordinates.as_slice()),
            handle => (handle, &[] as &[Operand]),
        };
        let handle = self.address(handle);
        let handle = self.f.resize(handle, Ty::U64, false);
        let axes = if inst.has(Modifier::D2) { 2 } else { 1 };
        let is_float = inst.types.get(1) == Some(&Type::F32);
        let place: Vec<_> =
            coordinates.iter().take(axes).map(|c| self.read(c, Type::B32)).collect();

        let result = self.f.var("texel", Ty::U32);
        let mut found = self.f.bool(false);
        for texture in &self.request.launch.textures {
            let address = self.allocation_address(texture.allocation);
            let chosen = self.f.eq(handle, address);
            found = self.f.or(found, chosen);
            self.when(chosen, |this| {
                let value = match inst.opcode {
                    Opcode::Tex => this.fetch(texture, &place, is_float),
                    _ if inst.has(Modifier::Height) => this.f.u32(texture.height),
                    _ => this.f.u32(texture.width),
                };
                this.f.set(result, value);
            });
        }
        self.f.check(found, SiteKind::Plain(FaultKind::BadTexture), handle);

        let ty = inst.types[0];
        if ty.bits() != 32 || ty == Type::F16x2 {
            return Err(self.refuse(inst, "only 32-bit texels are fetched"));
        }
        let destination = match &inst.operands[0] {
            Operand::Pair(pair) => {
                let resident = self.f.bool(true);
                self.write(&pair[1], Type::Pred, resident);
                &pair[0]
            }
            destination => destination,
        };
        let channels = [self.f.get(result), self.f.u32(0), self.f.u32(0), self.f.u32(0)];
        for (element, value) in destination.elements().iter().zip(channels) {
            self.write(element, ty, value);
        }
        Ok(())
    }

    fn fetch(&mut self, texture: &Texture, place: &[Value], is_float: bool) -> Value {
        let mut index = self.f.u32(0);
        let axes = [(texture.width, 1), (texture.height, texture.width)];
        for (&coordinate, (size, stride)) in place.iter().zip(axes) {
            let whole =
                if is_float { self.f.call(Intrinsic::TexelOf, &[coordinate]) } else { coordinate };
            let clamped = self.f.binary(Binary::MaxS, whole, 0);
            let clamped = self.f.binary(Binary::MinU, clamped, size.saturating_sub(1));
            let offset = self.f.mul(clamped, stride);
            index = self.f.add(index, offset);
        }
        let element = texture.element;
        let address = self.element_address(RegionId(texture.allocation.0), index, element.bytes());
        let value = self.f.load(Access::new(Some(Space::Global), element.bytes().min(4)), address);
        let value = match element {
            Type::Bf16 => self.f.shl(value, 16),
            Type::F16 => self.f.call(Intrinsic::F16ToF32, &[value]),
            _ => self.f.extend(value, element.bits(), element.is_signed()),
        };
        // An integer index into linear memory is not clamped: outside, it reads zero.
        match place {
            &[x] if !is_float => {
                let inside = self.f.lt(x, texture.width);
                self.f.select(inside, value, 0)
            }
            _ => value,
        }
    }
}
