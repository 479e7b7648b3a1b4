//! The targets that read launch files and data files.

use ptxplay_launch::{Array, Buffer, Element, Job, LaunchFile};
use ptxplay_runtime::limits;

use super::Input;
use crate::random::Random;

/// More memory than this is allowed, but filling it would take all the fuzzer's time.
pub const MEMORY_BYTES: u64 = 1 << 20;

/// Whether a buffer is large and yet within its limit. One past the limit must cost nothing.
pub fn is_costly(file: &LaunchFile) -> bool {
    let bytes = |buffer: &Buffer| {
        buffer.shape.iter().fold(buffer.element.bytes() as u64, |n, &size| n.saturating_mul(size))
    };
    file.buffers.iter().any(|it| (MEMORY_BYTES + 1..=limits::BUFFER_BYTES).contains(&bytes(it)))
}

pub fn launch(input: &Input) -> bool {
    let text = input.text();
    let file = LaunchFile::parse("launch.toml", &text);
    let Ok(file) = file.map_err(|error| error.to_string()) else { return false };
    let mut edited = file.clone();
    edited.play = !edited.play;
    edited.buffers.reverse();
    edited.launches.iter_mut().for_each(|launch| launch.grid.reverse());
    // Texts are compared, since NaN equals nothing.
    let meaning = |mut file: LaunchFile| {
        file.forget_comments();
        file.to_toml().expect("what was read can be written")
    };
    for saved in [meaning(edited.clone()), edited.to_toml().expect("an edit can be written")] {
        let again = LaunchFile::parse("saved.toml", &saved)
            .unwrap_or_else(|error| panic!("what was saved cannot be read: {error}"));
        assert!(meaning(again) == meaning(edited.clone()), "what was saved reads back otherwise");
    }
    !is_costly(&file)
        && Job::from_toml("launch.toml", &text, &input.neighbours())
            .map_err(|error| error.to_string())
            .is_ok()
}

pub fn array(bytes: &[u8], random: &mut Random) -> bool {
    let array = match random.one_in(2) {
        true => Array::decode("input", bytes),
        false => {
            let shape = random.pick(&[&[][..], &[], &[6], &[3, 2], &[0]]);
            Array::decode_as("input", bytes, random.pick(Element::ALL), shape)
        }
    };
    let Ok(array) = array else { return false };
    let again = Array::decode_as("saved", &array.to_npy(), array.element(), &[]);
    assert_eq!(again.ok().as_ref(), Some(&array), "what was saved reads back otherwise");
    _ = array.to_csv();
    true
}
