//! Saves all stored works as one file, and adds those of such a file to the store.

use std::collections::{BTreeSet, HashSet};

use super::store::{Slot, unused_name};
use super::{SaveState, Workspace};
use crate::host::WriteState;
use crate::saved::Saved;
use crate::saved::archive::{self, ArchivedWork};

/// The works of a file, on their way into the store.
#[derive(Default)]
pub(super) struct Import {
    pending: Vec<Slot>,
    added: usize,
    /// How many the store had already.
    known: usize,
    /// Why each of the others is missing.
    failures: Vec<String>,
}

impl Workspace {
    pub(super) fn download_all(&mut self) {
        self.flush();
        let (host, mut works) = (&*self.host, Vec::new());
        // What the store cannot take needs saving most.
        if let SaveState::Failed(_) | SaveState::Deleted = self.save_state() {
            match self.work.to_saved(self.settings) {
                Ok(it) => {
                    works.push(ArchivedWork { time: Slot::next_time(host), record: it.to_json() })
                }
                Err(why) => return self.fail("The file was not saved", why),
            }
        }
        let stored = Slot::all(host).into_iter();
        works.extend(
            stored.filter_map(|it| Some(ArchivedWork { time: it.time, record: it.read(host)? })),
        );
        if works.is_empty() {
            return self.notify("You have no works yet. An edit makes one.");
        }
        let readable = works.iter().filter_map(|it| Saved::from_json(it.record.as_bytes()).ok());
        let outside = BTreeSet::from_iter(readable.flat_map(|saved| saved.outside));
        let bytes = archive::write(works).into_bytes();
        self.save_file_made_from(Vec::from_iter(outside), "ptxplay-works.json".to_owned(), bytes);
    }

    /// No stored work is changed, and none is added twice.
    pub(super) fn import(&mut self, text: &str) {
        let works = match archive::read(text) {
            Ok(_) if self.embedded.is_some() => {
                return self.fail(NOT_ADDED, "A frame in another page stores nothing.");
            }
            Ok(works) => works,
            Err(why) => return self.fail(NOT_ADDED, why),
        };
        self.flush();
        let (host, import) = (&mut *self.host, self.import.get_or_insert_default());
        let (mut names, mut known) = (HashSet::new(), HashSet::new());
        for slot in Slot::all(host) {
            let record = slot.read(host).unwrap_or_default();
            let saved = Saved::from_json(record.as_bytes()).ok();
            names.extend(saved.as_ref().map(|saved| saved.name.clone()));
            known.insert((slot.time, saved.map_or(record, |saved| saved.launch)));
        }
        for ArchivedWork { time, mut record } in works {
            let saved = Saved::from_json(record.as_bytes()).ok();
            let contents = saved.as_ref().map_or(&record, |saved| &saved.launch);
            if known.contains(&(time, contents.clone())) {
                import.known += 1;
                continue;
            }
            if let Some(mut saved) = saved {
                saved.name = unused_name(&names, &saved.name);
                names.insert(saved.name.clone());
                record = saved.to_json();
            }
            let slot = Slot::new(time);
            match slot.write(host, &record, None) {
                Ok(()) => import.pending.push(slot),
                Err(why) => import.failures.push(why),
            }
        }
        self.waker.wake();
    }

    /// Says what became of the works, once the store has taken or refused each.
    pub(super) fn finish_import(&mut self) {
        let Some(import) = &mut self.import else { return };
        for slot in std::mem::take(&mut import.pending) {
            match slot.write_state(&*self.host) {
                WriteState::Pending => import.pending.push(slot),
                WriteState::Done => import.added += 1,
                WriteState::Failed(why) => import.failures.push(why),
            }
        }
        let Some(Import { added, known, failures, .. }) =
            self.import.take_if(|import| import.pending.is_empty())
        else {
            return;
        };
        let mut text = format!("Works added: {added} of {}.", added + known + failures.len());
        if known > 0 {
            text += &format!(" Here already: {known}.");
        }
        match failures.first() {
            Some(why) => self.fail(NOT_ADDED, format!("{text} Keep the file, since {why}")),
            None => {
                self.notify(text);
                self.show_gallery();
            }
        }
    }
}

const NOT_ADDED: &str = "Not every work could be added";
