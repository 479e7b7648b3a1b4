//! Which buffer a dropped picture is for, and how a launch follows a picture's size.

use ptxplay_launch::{Argument, Buffer, Launch, LaunchFile, Number, View, ViewKind};

use super::data::{BufferUse, is_input};
use crate::protocol::Outline;

/// What parameters for a picture's height and width are called, in lower case.
const SIDE_NAMES: [&[&str]; 2] =
    [&["height", "h", "rows", "ny"], &["width", "w", "cols", "columns", "nx"]];

/// The height and the width, if its shape is a picture's.
pub(super) fn sides(buffer: &Buffer) -> Option<[u64; 2]> {
    match *buffer.shape {
        [height @ (1..), width @ (1..)] | [height @ (1..), width @ (1..), 1..=4] => {
            Some([height, width])
        }
        _ => None,
    }
}

pub(super) fn buffer_names(launch: &Launch) -> impl Iterator<Item = &str> {
    launch.args.iter().filter_map(|argument| match argument {
        Argument::Buffer { name, .. } | Argument::Texture(name) => Some(name.as_str()),
        _ => None,
    })
}

fn is_shown_as(file: &LaunchFile, name: &str, kind: ViewKind) -> bool {
    let has_it = |view: &View| view.buffer == name || view.with.iter().any(|it| it == name);
    file.views.iter().any(|view| view.kind == kind && has_it(view))
}

/// The first buffer that the launches read and the views draw as a picture. With no views, its
/// shape alone tells.
pub(super) fn input<'a>(file: &'a LaunchFile, uses: &[Vec<BufferUse>]) -> Option<&'a Buffer> {
    let inputs = Vec::from_iter(file.buffers.iter().filter(|buffer| {
        buffer.symbol.is_none() && sides(buffer).is_some() && is_input(&buffer.name, uses)
    }));
    let shown_as = |kind| inputs.iter().find(|buffer| is_shown_as(file, &buffer.name, kind));
    let largest = inputs.iter().rev().max_by_key(|buffer| sides(buffer).map(|[h, w]| h.min(w)));
    let found = shown_as(ViewKind::Image).or(shown_as(ViewKind::Heatmap));
    found.or(largest.filter(|_| file.views.is_empty())).copied()
}

/// The values that a view draws at the two ends of its scale: 0 and 1 for the cells of a board.
pub(super) fn shown_range(file: &LaunchFile, name: &str) -> Option<[f64; 2]> {
    let is_picture = |view: &&View| matches!(view.kind, ViewKind::Image | ViewKind::Heatmap);
    file.views.iter().filter(is_picture).find(|view| view.buffer == name)?.range
}

/// All that has to change with a picture's size.
pub(super) struct Resizing {
    /// The buffers of that size, by index.
    buffers: Vec<usize>,
    /// Each launch that is given one, with its arguments for the height and the width.
    launches: Vec<(usize, [usize; 2])>,
}

impl Resizing {
    /// `None` unless every launch on buffers of this size has a thread a pixel, is told the height
    /// and the width, and is given nothing else that may depend on them. The launches `left_out`
    /// do not count. An animation keeps its size, which was chosen for its speed.
    pub fn of(
        file: &LaunchFile,
        outline: &Outline,
        name: &str,
        left_out: &[usize],
    ) -> Option<Self> {
        let size @ [height, width] = sides(file.buffer(name)?).filter(|_| !file.play)?;
        // A square does not show whether a kernel's output is as high as its input, or transposed.
        if height == width && !is_shown_as(file, name, ViewKind::Image) {
            return None;
        }
        let is_alike = |buffer: &Buffer| buffer.symbol.is_none() && sides(buffer) == Some(size);
        let may_depend = |buffer: &Buffer| {
            let depends = |&it: &u64| size.contains(&it) || it >= height.saturating_mul(width);
            buffer.shape.is_empty() || buffer.shape.iter().any(depends)
        };
        let mut launches = Vec::new();
        for (index, launch) in file.launches.iter().enumerate() {
            if launch.args.iter().any(|argument| matches!(argument, Argument::Struct(_))) {
                return None;
            }
            let passed = buffer_names(launch).filter_map(|name| file.buffer(name));
            let (alike, others): (Vec<_>, Vec<_>) = passed.partition(|buffer| is_alike(buffer));
            if alike.is_empty() || left_out.contains(&index) {
                continue;
            }
            if others.into_iter().any(may_depend) || Some(launch.grid) != covering(launch, size) {
                return None;
            }
            let argument = |axis: usize| side_argument(file, outline, index, size, axis);
            launches.push((index, [argument(0)?, argument(1)?]));
        }
        let buffers = (0..file.buffers.len()).filter(|&index| is_alike(&file.buffers[index]));
        let buffers = Vec::from_iter(buffers);
        // Data that is spelt out has one length.
        let can_grow = |buffer: &Buffer| buffer.name == name || buffer.fill.fits_any_shape();
        let is_possible = file.buffer(name).is_some_and(is_alike)
            && buffers.iter().all(|&index| can_grow(&file.buffers[index]));
        (is_possible && !launches.is_empty()).then_some(Self { buffers, launches })
    }

    /// Gives everything the size of `shape`, if that is the shape of `name` but for its sides.
    pub fn apply(self, file: &mut LaunchFile, name: &str, shape: &[u64]) -> bool {
        let old = file.buffer(name).map_or(&[][..], |buffer| &buffer.shape);
        let [height @ (1..), width @ (1..), ref channels @ ..] = *shape else { return false };
        if old.get(2..) != Some(channels) {
            return false;
        }
        for index in self.buffers {
            file.buffers[index].shape[..2].copy_from_slice(&[height, width]);
        }
        for (index, arguments) in self.launches {
            let launch = &mut file.launches[index];
            launch.grid = covering(launch, [height, width]).unwrap_or(launch.grid);
            for (argument, side) in arguments.into_iter().zip([height, width]) {
                launch.args[argument] = Argument::Number(Number::Integer(side.into()));
            }
        }
        true
    }
}

/// The least grid of the launch's blocks that has a thread for each pixel.
fn covering(launch: &Launch, [height, width]: [u64; 2]) -> Option<[u32; 3]> {
    let blocks = |side: u64, block: u32| u32::try_from(side.div_ceil(block.max(1).into())).ok();
    Some([blocks(width, launch.block[0])?, blocks(height, launch.block[1])?, 1])
}

/// The argument that passes the height (`axis` 0) or the width: the only one with that value or,
/// for a square, the one of the two with such a name.
fn side_argument(
    file: &LaunchFile,
    outline: &Outline,
    index: usize,
    size: [u64; 2],
    axis: usize,
) -> Option<usize> {
    let (launch, side) =
        (&file.launches[index], Argument::Number(Number::Integer(size[axis].into())));
    let has_slider =
        |at: usize| file.sliders.iter().any(|slider| slider.args.contains(&[index, at]));
    let mut found = Vec::from_iter(
        (0..launch.args.len()).filter(|&at| launch.args[at] == side && !has_slider(at)),
    );
    if size[0] == size[1] && found.len() == 2 {
        let parameters = &outline.kernel(&launch.kernel)?.parameters;
        let is_named = |name: &str| SIDE_NAMES[axis].contains(&name.to_lowercase().as_str());
        found.retain(|&at| parameters.get(at).is_some_and(|parameter| is_named(&parameter.name)));
    } else if size[0] == size[1] {
        return None;
    }
    found.pop().filter(|_| found.is_empty())
}
