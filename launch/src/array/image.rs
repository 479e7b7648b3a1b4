//! Pictures as arrays.

use std::io::Cursor;

use image::codecs::png::PngEncoder;
use image::{
    DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, ImageReader,
};
use ptxplay_source::wording::size;

use super::{Array, Wanted};
use crate::{Element, Number, limits};

pub(super) fn is_image(bytes: &[u8]) -> bool {
    matches!(image::guess_format(bytes), Ok(ImageFormat::Png | ImageFormat::Jpeg))
}

pub(super) fn read(file: &[u8], wanted: Wanted) -> Result<Array, String> {
    let picture = decode(file).map_err(|error| match error {
        image::ImageError::Limits(_) => {
            format!("decoded, it is larger than the limit of {}", size(limits::IMAGE_BYTES))
        }
        other => other.to_string(),
    })?;
    let (height, width) = (u64::from(picture.height()), u64::from(picture.width()));
    let element = wanted.element.unwrap_or(Element::U8);
    let channels = match *wanted.shape {
        [] if element == Element::U32 || !picture.color().has_color() => 1,
        [] => 3 + u64::from(picture.color().has_alpha()),
        [h, w] if [h, w] == [height, width] => 1,
        [h, w, channels @ (1 | 3 | 4)] if [h, w] == [height, width] => channels,
        [length] if [1, 3, 4].map(|c| c * height * width).contains(&length) => {
            length / (height * width)
        }
        _ => {
            let shape = wanted.shape;
            return Err(format!(
                "it is {height} high and {width} wide, but the shape is {shape:?}"
            ));
        }
    };
    let shape = &[height, width, channels][..if channels == 1 { 2 } else { 3 }];
    if element == Element::U32 && channels == 1 {
        return Array::flat(element, picture.into_rgba8().into_raw()).reshaped(shape);
    }
    let samples = match channels {
        1 => picture.into_luma8().into_raw(),
        3 => picture.into_rgb8().into_raw(),
        _ => picture.into_rgba8().into_raw(),
    };
    let number = |&sample: &u8| match element.is_float() {
        true => Number::Float(f64::from(sample) / 255.0),
        false => Number::Integer(sample.into()),
    };
    Array::collect(element, samples.iter().map(number))?.reshaped(shape)
}

/// The picture as a viewer shows it: cameras store photographs on their side.
fn decode(file: &[u8]) -> image::ImageResult<DynamicImage> {
    let mut decoder = ImageReader::new(Cursor::new(file)).with_guessed_format()?.into_decoder()?;
    let mut room = image::Limits::no_limits();
    room.max_alloc = Some(limits::IMAGE_BYTES);
    room.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

pub(super) fn write(array: &Array) -> Result<Vec<u8>, String> {
    let packed = array.element() == Element::U32 && array.shape().len() == 2;
    let (height, width, colour) = match *array.shape() {
        [h, w] if packed => (h, w, ExtendedColorType::Rgba8),
        [h, w] | [h, w, 1] => (h, w, ExtendedColorType::L8),
        [h, w, 3] => (h, w, ExtendedColorType::Rgb8),
        [h, w, 4] => (h, w, ExtendedColorType::Rgba8),
        _ => {
            return Err(format!("{array:?} is no picture: that is [h, w], [h, w, 3] or [h, w, 4]"));
        }
    };
    let samples = if packed { array.bytes().to_vec() } else { samples(array) };
    let mut file = Vec::new();
    let written =
        PngEncoder::new(&mut file).write_image(&samples, width as u32, height as u32, colour);
    written.map_err(|error| error.to_string())?;
    Ok(file)
}

fn samples(array: &Array) -> Vec<u8> {
    let values = || (0..array.len()).map(|index| array.get_f64(index));
    let white = if array.element().is_float() { 1.0 } else { 255.0 };
    let finite = values().filter(|value| value.is_finite());
    let (low, high) = finite.fold((0.0, white), |(low, high), x| (x.min(low), x.max(high)));
    values().map(|value| ((value - low) / (high - low) * 255.0).round() as u8).collect()
}
