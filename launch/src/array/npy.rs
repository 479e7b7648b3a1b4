//! NumPy's .npy format.

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use super::read::collect_noting;
use super::{Array, Wanted, byte_length, little_endian};
use crate::Element;

pub(super) fn read(file: &[u8], wanted: &Wanted, notes: &mut Vec<String>) -> Result<Array, String> {
    let mut data = file;
    check_header(file)?;
    let header = NpyHeader::from_reader(&mut data)
        .map_err(|error| format!("its .npy header is damaged ({error})"))?;
    let unusable = || format!("it holds {}, not integers or floats", header.dtype().descr());
    let DType::Plain(ty) = header.dtype() else { return Err(unusable()) };
    let stored = match ty.type_char() {
        TypeChar::Uint | TypeChar::RawData
            if ty.size_field() == 2 && wanted.element == Some(Element::Bf16) =>
        {
            Some(Element::Bf16)
        }
        TypeChar::Bool | TypeChar::Uint => Element::integer(ty.size_field(), false),
        TypeChar::Int => Element::integer(ty.size_field(), true),
        TypeChar::Float => Element::float(ty.size_field()),
        _ => None,
    };
    let stored = stored.ok_or_else(unusable)?;
    if stored == Element::I16 && wanted.element == Some(Element::Bf16) {
        notes.push("int16 was read as whole numbers; the bits of bf16 are saved as uint16".into());
    }
    let sizes = header.shape();
    let flat = [sizes.iter().fold(1, |n: u64, &size| n.saturating_mul(size))];
    let shape = if (1..=4).contains(&sizes.len()) { sizes } else { &flat };
    let length = byte_length(stored, shape)?;
    if (data.len() as u64) < length {
        return Err(format!("it is cut short: {} of {length} bytes of data", data.len()));
    }
    if data[length as usize..].starts_with(b"\x93NUMPY") {
        notes.push("only the first of several arrays was read".to_owned());
    } else if data.len() as u64 > length {
        return Err(format!("it has {} bytes of data, but its header says {length}", data.len()));
    }

    let width = stored.bytes();
    let array = Array::generate(stored, shape, |index| {
        let place = match header.order() {
            Order::C => index,
            Order::Fortran => column_major(index, sizes),
        };
        let bits = little_endian(&data[place as usize * width..][..width]);
        let big = ty.endianness() == Endianness::Big;
        if big { bits.swap_bytes() >> (64 - 8 * width) } else { bits }
    })?;
    match wanted.element {
        Some(element) if element != stored => {
            collect_noting(element, (0..array.len()).map(|i| array.get(i)), notes)?.reshaped(shape)
        }
        _ => Ok(array),
    }
}

/// `npyz` trusts the header: it allocates the stated length, parses by recursion, and multiplies
/// the sizes unchecked.
fn check_header(file: &[u8]) -> Result<(), String> {
    let start = if file.get(6) == Some(&1) { 10 } else { 12 };
    let length = file.get(8..start).map_or(usize::MAX, |bytes| little_endian(bytes) as usize);
    let text = file.get(start..).and_then(|rest| rest.get(..length));
    let text = String::from_utf8_lossy(text.ok_or("its .npy header is cut short")?);
    if text.matches(['(', '[', '{']).count() > 2 {
        return Err("it holds records, not integers or floats".to_owned());
    }
    let shape = text.split(['(', '[']).nth(1).and_then(|rest| rest.split([')', ']']).next());
    let sizes = shape.unwrap_or_default().split(',').map(str::trim).filter(|s| !s.is_empty());
    let mut sizes = sizes.map(|size| size.parse::<u64>().ok());
    let product = sizes.try_fold(1u64, |product, size| product.checked_mul(size?.max(1)));
    product.map(drop).ok_or_else(|| "its .npy header has an impossible shape".to_owned())
}

/// Where Fortran order keeps the element that C order keeps at `index`.
fn column_major(mut index: u64, sizes: &[u64]) -> u64 {
    sizes.iter().rev().fold(0, |place, &size| {
        let along = index % size;
        index /= size;
        place * size + along
    })
}

pub(super) fn header(array: &Array) -> Vec<u8> {
    let element = array.element();
    let letter = match element {
        Element::Bf16 => 'u',
        _ if element.is_float() => 'f',
        _ if element.is_signed() => 'i',
        _ => 'u',
    };
    let order = if element.bytes() == 1 { '|' } else { '<' };
    let ty = format!("{order}{letter}{}", element.bytes()).parse().expect("a NumPy type");
    let options = WriteOptions::new_header_only().dtype(DType::Plain(ty)).shape(array.shape());
    options.writer(Vec::new()).write_header_only().expect("writing to memory cannot fail")
}
