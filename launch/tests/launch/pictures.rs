//! Every depth and colour type of PNG, in and out.

use png::{BitDepth, ColorType};
use ptxplay_launch::{Array, Element, Number, PictureSlot, Wanted};

use crate::values;

/// Colour 1 of its palette is blue.
fn png([width, height]: [u32; 2], colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[9, 9, 9, 0, 0, 255][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

fn deep(colour: ColorType, samples: &[u16]) -> Vec<u8> {
    let data = Vec::from_iter(samples.iter().flat_map(|sample| sample.to_be_bytes()));
    png([(samples.len() / colour.samples()) as u32, 1], colour, BitDepth::Sixteen, &data)
}

#[test]
fn sixteen_bits_keep_their_low_byte() {
    const SAMPLES: [u16; 12] = [1, 100, 1000, 65535, 2, 3, 256, 257, 0, 9, 40000, 513];
    let want = SAMPLES.map(f64::from);
    for colour in [ColorType::Grayscale, ColorType::GrayscaleAlpha, ColorType::Rgb, ColorType::Rgba]
    {
        let (file, channels) = (deep(colour, &SAMPLES), colour.samples() as u64);
        let read = |element| {
            Array::read("p", &file, &Wanted::new(element, &[1, 12 / channels, channels])).unwrap()
        };
        for element in [Element::U16, Element::I32, Element::U32, Element::U64] {
            assert_eq!(values(&read(element).array), want, "{colour:?} {element}");
            assert_eq!(read(element).notes, [""; 0]);
        }
        assert_eq!(values(&read(Element::F64).array), want.map(|x| x / 65535.0));
        let bytes = read(Element::U8);
        assert_eq!(values(&bytes.array), want.map(|x| (x / 257.0).round()));
        assert!(bytes.notes[0].contains("rounded to 8"));
        assert!(read(Element::I16).notes[0].contains("65535 is outside the range of i16"));
    }
    let grey = Array::decode("p", &deep(ColorType::Grayscale, &SAMPLES)).unwrap();
    assert_eq!((grey.element(), values(&grey)), (Element::U16, want.to_vec()));
}

#[test]
fn sixteen_bits_are_saved_whole() {
    let bytes = Vec::from_iter((0..12u16).flat_map(|n| (n * 5003 + 1).to_le_bytes()));
    for shape in [&[3, 4][..], &[2, 2, 3], &[1, 3, 4]] {
        let array = Array::new(Element::U16, shape, bytes.clone()).unwrap();
        assert_eq!(Array::decode("p", &array.to_png().unwrap()).unwrap(), array);
    }
    let stretched = Array::from_numbers(Element::F32, &[-1.0, 4.0].map(Number::from)).unwrap();
    assert_eq!(stretched.png_stretch(), Some([-1.0, 4.0]));
}

#[test]
fn few_bits_and_palettes_give_what_a_viewer_shows() {
    for (depth, first_and_second) in
        [(BitDepth::One, 0x40), (BitDepth::Two, 0x10), (BitDepth::Four, 0x01)]
    {
        let read =
            |colour| Array::decode("p", &png([2, 1], colour, depth, &[first_and_second])).unwrap();
        assert_eq!(read(ColorType::Grayscale).bytes(), [0, 255 / ((1 << depth as u8) - 1)]);
        assert_eq!(read(ColorType::Indexed).bytes(), [9, 9, 9, 0, 0, 255]);
    }
}

#[test]
fn transparency_is_never_dropped_unsaid() {
    let drawing = png([2, 1], ColorType::GrayscaleAlpha, BitDepth::Eight, &[0, 0, 0, 255]);
    let decoded = Array::read("p", &drawing, &Wanted::default()).unwrap();
    assert!(decoded.notes[0].contains("transparency was left out"));
    let slot =
        PictureSlot { element: Element::U8, shape: vec![9, 9], can_resize: true, range: None };
    assert_eq!(Array::read_picture("p", &drawing, &slot).unwrap().array.bytes(), [255, 0]);
}

#[test]
fn a_picture_is_cut_and_scaled_to_a_buffer_that_keeps_its_size() {
    let row = [0, 0, 200, 200, 200, 200, 0, 0];
    let file = png([8, 4], ColorType::Grayscale, BitDepth::Eight, &row.repeat(4));
    let mut slot =
        PictureSlot { element: Element::U8, shape: vec![2, 2, 3], can_resize: false, range: None };
    let decoded = Array::read_picture("p", &file, &slot).unwrap();
    assert_eq!((decoded.array.shape(), decoded.array.bytes()), (&[2, 2, 3][..], &[200; 12][..]));
    assert!(decoded.notes[0].contains("8 × 4 pixels were cut and scaled"));
    slot.range = Some([0.0, 1.0]);
    assert_eq!(Array::read_picture("p", &file, &slot).unwrap().array.bytes(), [1; 12]);

    slot.can_resize = true;
    let wide = png([4096, 4], ColorType::Grayscale, BitDepth::Eight, &[0; 4096 * 4]);
    assert_eq!(Array::read_picture("p", &wide, &slot).unwrap().array.shape(), [2, 2048, 3]);
}
