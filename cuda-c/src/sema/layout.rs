//! Placing bases and members, as the Itanium C++ ABI does.

use rustc_hash::FxHashSet;

use crate::tree::{Kind, RecordId, Type, Unit};

/// A struct whose parts are being placed. Until it is finished, its `size` is not rounded up.
pub struct RecordLayout<'a> {
    pub unit: &'a mut Unit,
    pub id: RecordId,
}

impl RecordLayout<'_> {
    /// Gives its offset.
    pub fn add_base(&mut self, base: RecordId) -> u64 {
        let (own, inner) = (self.unit.records[self.id].layout, self.unit.records[base].layout);
        let (ty, is_empty) = (Type::from(Kind::Record(base)), self.unit.is_empty(base));
        let offset =
            if is_empty && !self.clashes(&ty, 0) { 0 } else { self.first_free(&ty, inner.align) };
        let layout = &mut self.unit.records[self.id].layout;
        if !is_empty {
            layout.data_size = offset + inner.data_size;
        }
        layout.size = own.size.max(offset + if is_empty { inner.size } else { inner.data_size });
        (layout.align, layout.depth) = (own.align.max(inner.align), own.depth.max(inner.depth + 1));
        layout.is_non_pod = true;
        offset
    }

    /// Gives its offset. It is aligned to at least `align`.
    pub fn add_field(&mut self, ty: &Type, align: u64) -> u64 {
        let (size, align) = (self.unit.size(ty), self.unit.align(ty).max(align));
        let inner =
            ty.element().record().map(|inner| self.unit.records[inner].layout).unwrap_or_default();
        let levels = std::iter::successors(Some(ty), |ty| match &ty.kind {
            Kind::Array(of, _) => Some(of),
            _ => None,
        });
        let offset = if self.unit.records[self.id].union { 0 } else { self.first_free(ty, align) };
        let layout = &mut self.unit.records[self.id].layout;
        layout.data_size = layout.data_size.max(offset + size);
        layout.size = layout.size.max(layout.data_size);
        (layout.align, layout.depth) =
            (layout.align.max(align), layout.depth.max(inner.depth + levels.count()));
        layout.is_non_pod |= inner.is_non_pod || ty.referent().is_some();
        offset
    }

    pub fn finish(&mut self) {
        let layout = &mut self.unit.records[self.id].layout;
        let unpadded = layout.size;
        layout.size = unpadded.max(1).next_multiple_of(layout.align);
        layout.data_size = if layout.is_non_pod { unpadded } else { layout.size };
    }

    fn first_free(&self, ty: &Type, align: u64) -> u64 {
        let mut offset = self.unit.records[self.id].layout.data_size.next_multiple_of(align);
        while self.clashes(ty, offset) {
            offset += align;
        }
        offset
    }

    /// Whether a `ty` at `offset` would give two objects of one type the same address. One of the
    /// two is then an empty base, since nothing else overlaps.
    fn clashes(&self, ty: &Type, offset: u64) -> bool {
        let unit = &*self.unit;
        let mut placed = unit.records[self.id]
            .ancestors
            .iter()
            .filter(|base| base.offset >= offset && unit.is_empty(base.record));
        if placed.any(|base| holds(unit, ty, base.record, base.offset - offset)) {
            return true;
        }
        let Some(new) = ty.record().filter(|&new| unit.is_empty(new)) else { return false };
        let own = Type::from(Kind::Record(self.id));
        let parts = unit.records[new].ancestors.iter().map(|base| (base.record, base.offset));
        [(new, 0)].into_iter().chain(parts).any(|(part, at)| holds(unit, &own, part, offset + at))
    }
}

/// Whether an object of type `ty` is or has a `wanted` at `offset`.
fn holds(unit: &Unit, ty: &Type, wanted: RecordId, offset: u64) -> bool {
    let locate = |ty: &Type, at: u64| {
        let id = ty.element().record().filter(|_| at < unit.size(ty))?;
        Some((id, at % unit.size(ty.element())))
    };
    let (mut work, mut seen) = (Vec::from_iter(locate(ty, offset)), FxHashSet::default());
    while let Some((id, at)) = work.pop() {
        if (id, at) == (wanted, 0) {
            return true;
        }
        let record = &unit.records[id];
        let bases = record.bases.iter().filter_map(|base| {
            locate(&Kind::Record(base.record).into(), at.checked_sub(base.offset)?)
        });
        let fields = record
            .fields
            .iter()
            .filter_map(|field| locate(&field.ty, at.checked_sub(field.offset)?));
        work.extend(bases.chain(fields).filter(|&part| seen.insert(part)));
    }
    false
}
