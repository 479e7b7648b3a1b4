//! Puts data files into buffers, so that the kernel gets to see their values.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use ptxplay_launch::{
    Argument, Array, Buffer, DataFormat, Decoded, Element, Fill, PassedBuffer, PictureSlot, Wanted,
};

use super::Workspace;
use super::pictures::{self, Resizing};
use crate::file::File;
use crate::protocol::{DataTarget, ReadData};

/// A work's data files, on their way into it.
#[derive(Clone, Default)]
pub struct DataFiles {
    /// Each with the buffer that the user chose for it. They wait until the launches are known.
    waiting: VecDeque<(Arc<File>, Option<String>)>,
    /// The buffers that no kernel has taken yet, whose type is only that of their file.
    untyped: Vec<Untyped>,
    /// A clause for each thing that was skipped, assumed or changed, until the user has seen them.
    pub notes: Vec<String>,
}

#[derive(Clone)]
struct Untyped {
    buffer: String,
    element: Element,
    file: Arc<File>,
}

/// A buffer as one launch uses it.
pub(super) struct BufferUse {
    pub name: String,
    pub is_only_written: bool,
}

impl DataFiles {
    /// Without a buffer, a file goes to the one with its name, and a picture to the one that holds
    /// the kernel's picture. Any other gets a new buffer.
    pub(super) fn add(&mut self, files: impl IntoIterator<Item = File>, buffer: Option<&str>) {
        if self.waiting.is_empty() {
            self.notes.clear();
        }
        let files = files.into_iter().map(|file| (Arc::new(file), buffer.map(str::to_owned)));
        self.waiting.extend(files);
    }

    pub(super) fn rename_buffer(&mut self, from: &str, to: &str) {
        let renamed = self.untyped.iter_mut().filter(|it| it.buffer == from);
        renamed.for_each(|it| to.clone_into(&mut it.buffer));
    }
}

impl Workspace {
    /// Changes the type of a buffer, and keeps its values. A dialog says why that cannot be.
    pub fn convert_buffer(&mut self, name: &str, element: Element) {
        let Some(buffer) = self.work.file.buffers.iter_mut().find(|it| it.name == name) else {
            return;
        };
        match buffer.convert(element) {
            Ok(()) => self.edited(Duration::ZERO),
            Err(why) => {
                let detail = format!("In {name}, {why}. It stays {}.", buffer.element);
                self.fail(format!("These values cannot become {element}"), detail);
            }
        }
    }

    /// Reads the next file that waits, or one whose type a kernel has now settled.
    pub(super) fn load_data(&mut self) {
        let is_settled = self.runs.is_prepared() && !self.needs_proposal || self.is_stopped();
        if !is_settled || self.is_loading() {
            return;
        }
        match self.work.data.waiting.pop_front() {
            Some((file, buffer)) => {
                let (name, target) = self.target_of(&file, buffer);
                self.read_data(file, name, target);
            }
            None => self.retype_passed_data(),
        }
    }

    fn target_of(&self, file: &File, chosen: Option<String>) -> (String, DataTarget) {
        let (launch_file, uses) = (&self.work.file, self.buffer_uses());
        let stem = file.name.rsplit_once('.').map_or(&*file.name, |(stem, _)| stem);
        let is_picture = DataFormat::of(&file.bytes) == DataFormat::Picture;
        let name = chosen.unwrap_or_else(|| {
            let is_named = launch_file.buffer(stem).is_some() && is_input(stem, &uses);
            let input = pictures::input(launch_file, &uses).filter(|_| is_picture && !is_named);
            input.map_or(stem, |buffer| &buffer.name).to_owned()
        });
        let target = match launch_file.buffer(&name) {
            None => DataTarget::Buffer(Wanted::default()),
            Some(buffer) if is_picture && pictures::sides(buffer).is_some() => {
                DataTarget::Picture(PictureSlot {
                    element: buffer.element,
                    shape: buffer.shape.clone(),
                    can_resize: self.resizing(&name, &uses).is_some(),
                    range: pictures::shown_range(launch_file, &name),
                })
            }
            Some(buffer) => DataTarget::Buffer(Wanted::new(buffer.element, &buffer.shape)),
        };
        (name, target)
    }

    /// The file is read again and not converted, which keeps a picture's scale and all digits.
    fn retype_passed_data(&mut self) {
        for index in 0..self.work.data.untyped.len() {
            let name = &self.work.data.untyped[index].buffer;
            let typed = |it: &&PassedBuffer| it.name == *name && it.element.is_some();
            let Some(passed) = self.passed_buffers().flatten().find(typed).cloned() else {
                continue;
            };
            let Untyped { buffer, element, file } = self.work.data.untyped.swap_remove(index);
            let is_as_read = (self.work.file.buffer(&buffer))
                .is_some_and(|it| it.element == element && matches!(it.fill, Fill::Data(_)));
            let is_unfit = passed.is_misread
                || passed.lanes > 1 && DataFormat::of(&file.bytes) == DataFormat::Picture;
            if let Some(taken) = passed.element.filter(|_| is_as_read && is_unfit) {
                let target = DataTarget::Buffer(Wanted::for_pointer(taken, passed.lanes));
                self.read_data(file, buffer, target);
            }
            return self.waker.wake();
        }
    }

    fn read_data(&mut self, file: Arc<File>, name: String, target: DataTarget) {
        let (question, generation) = (ReadData { file: file.clone(), target }, self.generation);
        self.ask("This data cannot be used", question, move |this, decoded: Decoded| {
            if this.generation != generation {
                return;
            }
            this.work.data.untyped.retain(|it| it.buffer != name);
            let (array, mut notes) = (decoded.array, decoded.notes);
            if this.work.file.buffer(&name).is_some() {
                this.replace_data(&name, &array, &mut notes);
                this.notify(format!("Loaded {} into {name}, as {array:?}.", file.name));
            } else {
                let fill = Fill::Data(array.bytes().to_vec());
                this.work.file.buffers.push(Buffer::new(
                    &name,
                    array.element(),
                    array.shape(),
                    fill,
                ));
                this.notify(format!(
                    "Added the buffer {name}. Pass it to the kernel under Launch."
                ));
                this.work.data.untyped.push(Untyped {
                    buffer: name,
                    element: array.element(),
                    file,
                });
            }
            this.work.data.notes.retain(|old| !notes.contains(old));
            this.work.data.notes.append(&mut notes);
            this.edited(Duration::ZERO);
        });
    }

    fn replace_data(&mut self, name: &str, array: &Array, notes: &mut Vec<String>) {
        let uses = self.buffer_uses();
        let resizing = self.resizing(name, &uses);
        let is_resized =
            resizing.is_some_and(|it| it.apply(&mut self.work.file, name, array.shape()));
        if is_input(name, &uses) {
            self.retire_set_up(name, &uses, notes);
        } else if uses.iter().flatten().any(|it| it.name == name) {
            notes.push(format!("the kernel writes over `{name}`, and never reads it"));
        }
        let Some(buffer) = self.work.file.buffers.iter_mut().find(|it| it.name == name) else {
            return;
        };
        if !is_resized && !buffer.shape.is_empty() && buffer.shape != array.shape() {
            let (old, new) = (&buffer.shape, array.shape());
            notes.push(format!(
                "`{name}` now has the shape {new:?}, not {old:?}, so check the grid and the arguments"
            ));
        }
        (buffer.element, buffer.shape) = (array.element(), array.shape().to_vec());
        buffer.fill = Fill::Data(array.bytes().to_vec());
    }

    /// Keeps the launches that fill `name` before it is read from painting over its new data.
    fn retire_set_up(&mut self, name: &str, uses: &[Vec<BufferUse>], notes: &mut Vec<String>) {
        let (unneeded, file) = (unneeded_launches(name, uses), &mut self.work.file);
        let Some(old) = file.buffer(name) else { return };
        let mut spare = Buffer::new(name, old.element, &old.shape, Fill::Zeros);
        while file.buffer(&spare.name).is_some() {
            spare.name += "_unused";
        }
        let mut needs_spare = false;
        for index in fillers(name, uses).filter(|index| !unneeded.contains(index)) {
            for argument in &mut file.launches[index].args {
                if let Argument::Buffer { name: passed, .. } = argument
                    && passed == name
                {
                    passed.clone_from(&spare.name);
                    needs_spare = true;
                }
            }
        }
        if needs_spare {
            notes.push(format!("the set-up now writes `{}` in place of `{name}`", spare.name));
            file.buffers.push(spare);
        }
        for kernel in unneeded.iter().map(|&index| &file.launches[index].kernel) {
            notes.push(format!("the launch of `{kernel}` was removed, since it filled `{name}`"));
        }
        let kept = Vec::from_iter((0..uses.len()).filter(|index| !unneeded.contains(index)));
        self.work.arrange_launches(&kept);
    }

    fn resizing(&self, name: &str, uses: &[Vec<BufferUse>]) -> Option<Resizing> {
        let outline = &self.runs.prepared.outline;
        Resizing::of(&self.work.file, outline, name, &unneeded_launches(name, uses))
    }

    /// For each launch; for none if the launches as they stand cannot run.
    fn passed_buffers(&self) -> impl Iterator<Item = &Vec<PassedBuffer>> {
        let prepared = &self.runs.prepared;
        let job = prepared.job.iter().filter(|_| prepared.file.launches == self.work.file.launches);
        job.flat_map(|job| &job.summary.launches).map(|launch| &launch.buffers)
    }

    /// For each launch. While the code has errors, those that run once are taken to write.
    fn buffer_uses(&self) -> Vec<Vec<BufferUse>> {
        let mut known = self.passed_buffers();
        let of_launch = self.work.file.launches.iter().map(|launch| match known.next() {
            Some(passed) => Vec::from_iter(passed.iter().map(|it| BufferUse {
                name: it.name.clone(),
                is_only_written: it.is_only_written,
            })),
            None => Vec::from_iter(
                pictures::buffer_names(launch)
                    .map(|name| BufferUse { name: name.to_owned(), is_only_written: launch.once }),
            ),
        });
        of_launch.collect()
    }
}

fn reads(launch: &[BufferUse], name: &str) -> bool {
    launch.iter().any(|it| it.name == name && !it.is_only_written)
}

/// Whether some launch reads it.
pub(super) fn is_input(name: &str, uses: &[Vec<BufferUse>]) -> bool {
    uses.iter().any(|launch| reads(launch, name))
}

/// The launches that write `name` before the first that reads it.
fn fillers(name: &str, uses: &[Vec<BufferUse>]) -> impl Iterator<Item = usize> {
    let first_reader = uses.iter().position(|launch| reads(launch, name)).unwrap_or(0);
    (0..first_reader).filter(move |&index| uses[index].iter().any(|it| it.name == name))
}

/// Those of the [`fillers`] that touch no other buffer.
fn unneeded_launches(name: &str, uses: &[Vec<BufferUse>]) -> Vec<usize> {
    fillers(name, uses).filter(|&index| uses[index].iter().all(|it| it.name == name)).collect()
}
