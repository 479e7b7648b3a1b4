//! Storing, naming, linking to and replacing the open work, without ever losing an edit.

use super::store::{Slot, free_name};
use super::{Dialog, Work, Workspace};
use crate::client::Task;
use crate::saved::link::{self, LINK_BYTES, Link};

impl Workspace {
    /// Stores the work if it has edits that are not stored yet.
    pub fn flush(&mut self) {
        if self.save_due.is_some() || self.unsaved.is_some() {
            self.save();
        }
    }

    pub(super) fn save(&mut self) {
        self.save_due = None;
        if self.embedded.is_some() {
            return;
        }
        // Writing more after every edit would stall the window.
        if self.work.bulk() > LINK_BYTES {
            self.unsaved = Some(format!(
                "a work is kept only up to {} MiB of code and data",
                LINK_BYTES >> 20
            ));
            return;
        }
        // Code that is yet to be compiled may be another kernel, and must not take this one's place.
        if std::mem::take(&mut self.stored_is_replaced) {
            self.work.slot = None;
        }
        let host = &mut *self.host;
        let previous = self.work.slot.as_ref().filter(|slot| slot.exists(host));
        let forked = self.work.slot.is_some() && previous.is_none();
        let mut saved = match self.work.to_saved(self.settings) {
            Ok(saved) => saved,
            Err(why) => return self.unsaved = Some(why),
        };
        if previous.is_none() {
            let from_gallery = self.work.entry.is_some_and(|entry| entry.title == saved.name);
            let suffix = if from_gallery { " (edited)" } else { "" };
            saved.name = free_name(host, &format!("{}{suffix}", saved.name));
        }
        match Slot::save(host, &saved, previous) {
            Ok(slot) => {
                self.point_at(&Link::Stored(slot.id.clone()));
                (self.work.slot, self.work.name, self.unsaved) = (Some(slot), saved.name, None);
                if forked {
                    self.notify(format!(
                        "Another tab changed this work, so yours is now “{}”.",
                        self.work.name
                    ));
                }
            }
            Err(why) => self.unsaved = Some(why),
        }
    }

    fn point_at(&mut self, link: &Link) {
        if let Ok(fragment) = link.fragment() {
            self.host.set_fragment(&fragment);
        }
    }

    fn point_at_work(&mut self) {
        if let Ok(fragment) = self.fragment() {
            self.host.set_fragment(&fragment);
        }
    }

    pub fn rename(&mut self, name: &str) {
        if name != self.work.name {
            self.work.name = free_name(&*self.host, name);
        }
        self.save();
        match self.unsaved.clone() {
            None => self.notify(format!("Kept as “{}”. Find it in the gallery.", self.work.name)),
            Some(why) => self.fail("This work cannot be kept here", why),
        }
    }

    /// Opens `work`, unless that would lose edits: then the user decides.
    pub(super) fn replace_work(&mut self, work: Work) {
        self.download = None;
        let Some(work) = self.admit(work) else { return };
        self.flush();
        if self.unsaved.is_some() {
            self.dialog = Some(Dialog::Discard(Box::new(work)));
            return;
        }
        if self.work.slot.is_some() && self.work.is_edited() && self.work.shipped.is_none() {
            self.notify(format!("Your edits are kept in the gallery as “{}”.", self.work.name));
        }
        self.discard_for(work);
    }

    pub fn discard_for(&mut self, work: Work) {
        // The two halves of a lesson are meant to be seen side by side.
        let (old, new) = (self.work.entry, work.entry);
        let related =
            old.zip(new).is_some_and(|(old, new)| old == new || old.partner == Some(new.name));
        if !related {
            self.pins.clear();
        }
        self.work = work;
        self.generation += 1;
        (self.save_due, self.unsaved, self.invalid_field) = (None, None, false);
        (self.arguments, self.proposing) = Default::default();
        (self.needs_proposal, self.stored_is_replaced) =
            (self.work.file.launches.is_empty(), false);
        self.runs.open(&self.work);
        self.start_marking();
        #[cfg(not(target_arch = "wasm32"))]
        self.start_watching();
        match (&self.work.slot, self.work.pristine_entry()) {
            (Some(slot), _) => self.point_at(&Link::Stored(slot.id.clone())),
            (None, _) if self.work.waits => self.point_at_work(),
            (None, Some(entry)) => self.point_at(&Link::Gallery(entry.name.to_owned())),
            (None, None) if self.work.shipped.is_some() => self.point_at_work(),
            (None, None) if self.work.is_served => self.host.set_fragment(""),
            // What was pasted or uploaded is nowhere else, so a reload would lose it.
            (None, None) if self.work.path.is_none() => {
                self.save_due = Some(web_time::Instant::now())
            }
            (None, None) => {}
        }
        self.waker.wake();
    }

    /// The fragment of the shortest link to the work as it stands.
    pub(super) fn fragment(&self) -> Result<String, String> {
        let plain =
            self.work.view.is_none() && self.settings == Default::default() && !self.work.waits;
        let link = match self.work.pristine_entry().filter(|_| plain) {
            Some(entry) => Link::Gallery(entry.name.to_owned()),
            None if let Some(exercise) =
                self.work.pristine_exercise().filter(|_| !self.work.waits) =>
            {
                Link::Exercise(exercise.name.to_owned())
            }
            None => Link::Whole(Box::new(self.work.to_saved(self.settings)?)),
        };
        link.fragment()
    }

    pub(super) fn share(&mut self) {
        let fragment = match self.work.bulk() > LINK_BYTES {
            true => Err(link::too_large()),
            false => self.fragment(),
        };
        self.dialog = Some(Dialog::Share(fragment));
    }

    /// The whole address that ends in `fragment`.
    pub fn shared_link(&self, fragment: &str) -> String {
        format!(
            "{}#{fragment}",
            self.host.page_url().unwrap_or_else(|| self.preferences.page.clone())
        )
    }

    pub fn open_link(&mut self, fragment: &str) {
        let opened = Link::parse(fragment).and_then(|link| match link {
            Link::Gallery(name) => {
                let entry = ptxplay_kernels::find(&name);
                self.open_entry(entry.ok_or(format!("The gallery has no entry called `{name}`."))?);
                Ok(())
            }
            Link::Exercise(name) => {
                let exercise = ptxplay_kernels::find_exercise(&name);
                self.open_exercise(exercise.ok_or(format!("No exercise is called `{name}`."))?);
                Ok(())
            }
            Link::Stored(id) => {
                self.flush();
                let slot = Slot::all(&*self.host).into_iter().find(|slot| slot.id == id);
                self.open_stored(&slot.ok_or(
                    "This address names a work that was deleted, or is kept in another browser. \
                     To send a work to someone, use Share.",
                )?);
                Ok(())
            }
            Link::Whole(saved) => {
                let work = Work { waits: true, ..Work::from_saved(&saved)? };
                self.flush();
                self.settings = saved.settings;
                self.replace_work(work);
                Ok(())
            }
        });
        if let Err(why) = opened {
            self.fail(
                "This link cannot be opened",
                format!("{why} Your saved works are untouched."),
            );
        }
    }

    pub fn open_stored(&mut self, slot: &Slot) {
        if self.work.slot.as_ref() == Some(slot) {
            return;
        }
        let loaded = slot
            .load(&*self.host)
            .and_then(|saved| Ok((Work::from_saved(&saved)?, saved.settings)));
        match loaded {
            Ok((work, settings)) => {
                self.flush();
                self.settings = settings;
                self.replace_work(Work { slot: Some(slot.clone()), ..work });
            }
            Err(why) => self.fail("This work cannot be opened", why),
        }
    }

    pub(super) fn show_gallery(&mut self) {
        self.flush();
        let (mut works, mut attempts) = (Vec::new(), Vec::new());
        for slot in Slot::all(&*self.host) {
            let saved = slot.load(&*self.host).map(|work| (work.name, work.attempt));
            let (name, attempt) = saved.unwrap_or(("Unreadable work".to_owned(), None));
            works.push((slot, name));
            attempts.extend(attempt);
        }
        let (search, exercises) = (String::new(), super::marking::list(&attempts));
        self.dialog = Some(Dialog::Gallery { search, works, exercises, deleting: None });
    }

    pub fn delete(&mut self, slot: &Slot) {
        slot.delete(&mut *self.host);
        if self.work.slot.take_if(|open| open == slot).is_some() {
            self.host.set_fragment("");
        }
    }

    pub(super) fn download_launch_file(&mut self) {
        let mut file = self.work.launch_file();
        file.title = Some(self.work.name.clone());
        if let Some(view) = &self.work.view {
            file.views.retain(|other| other != view);
            file.views.insert(0, view.clone());
        }
        let name = self.work.name.clone();
        let stem = [".toml", ".ptx", ".cu"].iter().find_map(|end| name.strip_suffix(end));
        match file.to_toml() {
            Ok(text) => self.save_file(stem.unwrap_or(&name), "toml", text.into_bytes()),
            Err(error) => self.fail("The file was not saved", error.summary()),
        }
    }

    /// `name` may be any text.
    pub fn save_file(&mut self, name: &str, extension: &str, bytes: Vec<u8>) {
        let stem = ptxplay_launch::file_stems([name]).concat();
        let (task, reply) = Task::reply(&self.waker);
        self.host.save_file(&format!("{stem}.{extension}"), bytes, reply);
        self.saving = Some(task);
    }
}
