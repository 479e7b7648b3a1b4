//! The contents that a fill stands for.

use super::Slot;
use crate::launch_file::read_array;
use crate::{Array, Element, Files, Fill, Number, Wanted};
use ptxplay_runtime::Message;

/// Whether [`read`] gives it, and so its shape may be left out.
pub(super) fn is_data(fill: &Fill) -> bool {
    matches!(fill, Fill::Values(_) | Fill::File(_) | Fill::Data(_))
}

/// The contents of a fill that lists its elements. Messages are about `key`.
pub(super) fn read(
    fill: &Fill,
    slot: &Slot,
    files: &dyn Files,
    key: &str,
    notes: &mut Vec<Message>,
) -> Result<Option<Array>, Message> {
    let (element, shape) = (slot.element, &slot.shape[..]);
    let array = match fill {
        Fill::File(path) => {
            return read_array(files, path, &Wanted::new(element, shape), key, notes).map(Some);
        }
        Fill::Values(values) => {
            Array::collect(element, values.iter().copied()).and_then(|array| array.reshaped(shape))
        }
        Fill::Data(bytes) => Array::new(element, shape, bytes.clone()).map_err(|e| e.summary()),
        _ => return Ok(None),
    };
    array.map(Some).map_err(|why| Message::error(why).at(key))
}

/// The contents of a fill that is a formula.
pub(super) fn generate(
    fill: &Fill,
    element: Element,
    shape: &[u64],
) -> Result<Option<Array>, String> {
    let whole = |number: Number| {
        number
            .to_integer()
            .ok_or_else(|| format!("{number} is not a whole number, as {element} needs"))
    };
    let array = match *fill {
        Fill::Zeros => Array::generate(element, shape, |_| 0),
        Fill::Value(value) => {
            let bits = element.encode(value)?;
            Array::generate(element, shape, |_| bits)
        }
        Fill::Iota { start, step } if element.is_float() => {
            let (start, step) = (start.to_f64(), step.to_f64());
            Array::generate(element, shape, |i| element.round(start + step * i as f64))
        }
        Fill::Iota { start, step } => {
            let (start, step) = (whole(start)? as u64, whole(step)? as u64);
            Array::generate(element, shape, |i| start.wrapping_add(step.wrapping_mul(i)))
        }
        Fill::Random { min, max, seed } if element.is_float() => {
            let (min, width) = (min.to_f64(), max.to_f64() - min.to_f64());
            let unit = |i| (mix(seed, i) >> 11) as f64 / (1u64 << 53) as f64;
            Array::generate(element, shape, |i| element.round(min + width * unit(i)))
        }
        Fill::Random { min, max, seed } => {
            element.encode(min).and(element.encode(max))?;
            let (min, max) = (whole(min)?, whole(max)?);
            if min > max {
                return Err(format!("`min`, {min}, is above `max`, {max}"));
            }
            let width = u64::try_from(max - min + 1).ok();
            let draw = |i| width.map_or(mix(seed, i), |width| mix(seed, i) % width);
            Array::generate(element, shape, |i| (min as u64).wrapping_add(draw(i)))
        }
        Fill::Values(_) | Fill::Addresses(_) | Fill::File(_) | Fill::Data(_) => return Ok(None),
    };
    array.map(Some)
}

/// SplitMix64, as launch format 1 fixes it.
pub(crate) fn mix(seed: u64, index: u64) -> u64 {
    let z = (seed << 32).wrapping_add(index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}
