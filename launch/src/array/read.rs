//! From a file in any format to an array of the type and shape that is asked for.

use ptxplay_runtime::{Error, Result};
use serde::{Deserialize, Serialize};

use super::{Array, PictureSlot, csv, image, npy};
use crate::{Element, Number};

/// What the reader of a file is asked for. Where it is not told, the file decides.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Wanted {
    pub element: Option<Element>,
    pub shape: Vec<u64>,
    /// Of a picture's pixel, where there is no shape: 4 for a `uchar4*`.
    pub channels: Option<u64>,
}

/// A file's contents.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decoded {
    pub array: Array,
    /// A clause for each thing that was skipped, assumed or changed. The user must be told.
    pub notes: Vec<String>,
}

/// What a data file holds, by its contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataFormat {
    Npy,
    /// Also in a format that cannot be read.
    Picture,
    /// Anything else is tried as numbers.
    Text,
}

impl DataFormat {
    pub fn of(bytes: &[u8]) -> Self {
        match bytes {
            _ if bytes.starts_with(b"\x93NUMPY") => Self::Npy,
            _ if image::is_picture(bytes) => Self::Picture,
            _ => Self::Text,
        }
    }
}

impl Wanted {
    /// An empty `shape` is the file's own.
    pub fn new(element: Element, shape: &[u64]) -> Self {
        Self { element: Some(element), shape: shape.to_vec(), channels: None }
    }

    /// As [`Self::new`] with no shape, for a pointer to vectors of `lanes` elements.
    pub fn for_pointer(element: Element, lanes: u32) -> Self {
        Self { channels: (lanes > 1).then_some(lanes.into()), ..Self::new(element, &[]) }
    }
}

impl Array {
    /// Reads a .npy file, a PNG or JPEG image, or numbers as text. `name` is for messages.
    ///
    /// # Errors
    /// If it is damaged, ambiguous or too large, or its values do not fit what is `wanted`.
    pub fn read(name: &str, bytes: &[u8], wanted: &Wanted) -> Result<Decoded> {
        with_notes(name, |notes| {
            let array = match DataFormat::of(bytes) {
                DataFormat::Npy => npy::read(bytes, wanted, notes),
                DataFormat::Picture => image::read(bytes, wanted, notes),
                DataFormat::Text => match ptxplay_source::decode(bytes) {
                    _ if bytes.starts_with(b"PK\x03\x04") => Err(
                        "it is an archive, as .npz and .xlsx are; save one array as .npy or CSV"
                            .to_owned(),
                    ),
                    text if text.contains('\0') => {
                        Err("it is not a .npy file, a PNG or JPEG image, or text; if it is UTF-16, save it as UTF-8".to_owned())
                    }
                    text => csv::read(&text, wanted, csv::Origin::File, notes),
                },
            };
            array?.in_shape(&wanted.shape)
        })
    }

    /// Reads a PNG or JPEG image of any size and colour type, and makes it fit `slot`.
    ///
    /// # Errors
    /// If it is damaged or too large.
    pub fn read_picture(name: &str, bytes: &[u8], slot: &PictureSlot) -> Result<Decoded> {
        with_notes(name, |notes| image::read_fitted(bytes, slot, notes))
    }

    /// Reads numbers that were typed or pasted. They take `shape` if they fill it, and otherwise
    /// keep their own.
    ///
    /// # Errors
    /// A clause on why they cannot be used.
    pub fn read_typed(text: &str, element: Element, shape: &[u64]) -> Result<Decoded, String> {
        let mut notes = Vec::new();
        let array = csv::read(text, &Wanted::new(element, shape), csv::Origin::Typed, &mut notes)?;
        Ok(Decoded { array: array.clone().in_shape(shape).unwrap_or(array), notes })
    }

    /// As [`Self::read`], in the file's own type and shape, and without the notes.
    ///
    /// # Errors
    /// If it is damaged, ambiguous or too large.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        Ok(Self::read(name, bytes, &Wanted::default())?.array)
    }

    /// As [`Self::decode`], into `element` and, unless it is empty, `shape`.
    ///
    /// # Errors
    /// Also if a value does not fit `element`, or the values do not fit `shape`.
    pub fn decode_as(name: &str, bytes: &[u8], element: Element, shape: &[u64]) -> Result<Self> {
        Ok(Self::read(name, bytes, &Wanted::new(element, shape))?.array)
    }

    /// As [`Self::read_typed`], without the notes.
    ///
    /// # Errors
    /// Also if they do not fill a `shape` that is not empty.
    pub fn from_text(text: &str, element: Element, shape: &[u64]) -> Result<Self, String> {
        Self::read_typed(text, element, shape)?.array.in_shape(shape)
    }

    /// As [`Self::reshaped`], but dimensions may only be joined or split: no row is cut in two.
    fn in_shape(self, shape: &[u64]) -> Result<Self, String> {
        let own = self.shape.clone();
        let array = self.reshaped(shape)?;
        let splits = |fine: &[u64], coarse: &[u64]| {
            strides(coarse).all(|stride| stride == 1 || strides(fine).any(|it| it == stride))
        };
        if shape.is_empty() || array.is_empty() || splits(&own, shape) || splits(shape, &own) {
            return Ok(array);
        }
        Err(format!(
            "its shape is {own:?}, but the buffer's is {shape:?}; give the buffer that shape, or \
             transpose or flatten the data"
        ))
    }
}

/// How many elements a row has, a plane, and so on.
fn strides(shape: &[u64]) -> impl Iterator<Item = u64> {
    shape.iter().rev().scan(1u64, |stride, &size| {
        *stride = stride.saturating_mul(size);
        Some(*stride)
    })
}

fn with_notes(
    name: &str,
    read: impl FnOnce(&mut Vec<String>) -> Result<Array, String>,
) -> Result<Decoded> {
    let mut notes = Vec::new();
    let array =
        read(&mut notes).map_err(|cause| Error::input(format!("cannot use `{name}`: {cause}")))?;
    Ok(Decoded { array, notes: notes.iter().map(|note| format!("in `{name}`, {note}")).collect() })
}

/// As [`Array::collect`], with a note if a value becomes another: -1 as `u8`, or 1e5 as `f16`.
pub(super) fn collect_noting(
    element: Element,
    numbers: impl ExactSizeIterator<Item = Number> + Clone,
    notes: &mut Vec<String>,
) -> Result<Array, String> {
    let array = Array::collect(element, numbers.clone())?;
    let mut changed =
        numbers.enumerate().filter(|&(index, number)| !number.is_kept_as(array.get(index)));
    if let Some((index, number)) = changed.next() {
        let others = match changed.count() {
            0 => String::new(),
            more => format!(", and likewise {more} more"),
        };
        let stored = array.text(index);
        notes.push(format!(
            "{number} is outside the range of {element} and became {stored}{others}"
        ));
    }
    Ok(array)
}
