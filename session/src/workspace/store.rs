//! The user's works and preferences, in the host's store.
//!
//! A work's record is never written twice: each save makes a new key and then removes the one
//! that it replaces. So a crash leaves one of the two, and tabs that share a work cannot overwrite
//! each other, with no lock.

use std::collections::HashSet;
use std::hash::BuildHasher;

use serde::{Deserialize, Serialize};
use web_time::{SystemTime, UNIX_EPOCH};

use crate::host::{Host, WriteState};
use crate::saved::Saved;

const PREFERENCES: &str = "preferences";
pub(super) const ZOOMS: [f32; 9] = [0.7, 0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0, 2.5];

/// Where one save of a work lies.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    /// Of the last edit, in milliseconds since 1970.
    pub(super) time: u64,
    /// The same for every save of the work.
    pub id: String,
    nonce: String,
}

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as u64)
}

fn nonce() -> String {
    let random = std::hash::RandomState::new().hash_one((web_time::Instant::now(), now()));
    format!("{:010x}", random >> 24)
}

impl Slot {
    /// For a new work.
    pub(super) fn new(time: u64) -> Self {
        Self { time, id: nonce(), nonce: nonce() }
    }

    /// For the next save of the same work.
    pub(super) fn successor(&self, time: u64) -> Self {
        Self { time, id: self.id.clone(), nonce: nonce() }
    }

    /// Later than every stored work, even if the clock has been set back.
    pub(super) fn next_time(host: &dyn Host) -> u64 {
        now().max(Self::all(host).first().map_or(0, |newest| newest.time.saturating_add(1)))
    }

    fn key(&self) -> String {
        format!("work-{}-{}-{}", self.id, self.time, self.nonce)
    }

    fn from_key(key: &str) -> Option<Self> {
        let ["work", id, time, nonce] = Vec::from_iter(key.split('-'))[..] else { return None };
        Some(Self { time: time.parse().ok()?, id: id.to_owned(), nonce: nonce.to_owned() })
    }

    /// Every work, newest first.
    pub fn all(host: &dyn Host) -> Vec<Self> {
        let mut slots = Vec::from_iter(host.keys().iter().filter_map(|key| Self::from_key(key)));
        slots.sort_by(|a, b| b.cmp(a));
        slots
    }

    /// The latest save of a work.
    pub fn find(host: &dyn Host, id: &str) -> Option<Self> {
        Self::all(host).into_iter().find(|slot| slot.id == id)
    }

    /// Whether no other tab has replaced or deleted it.
    pub fn exists(&self, host: &dyn Host) -> bool {
        host.contains(&self.key())
    }

    pub(super) fn read(&self, host: &dyn Host) -> Option<String> {
        host.read(&self.key())
    }

    /// # Errors
    /// Why the record cannot be read.
    pub fn load(&self, host: &dyn Host) -> Result<Saved, String> {
        Saved::from_json(self.read(host).ok_or("it is no longer there")?.as_bytes())
    }

    /// Stores `record` here, in place of `previous`.
    ///
    /// # Errors
    /// Why nothing changed.
    pub(super) fn write(
        &self,
        host: &mut dyn Host,
        record: &str,
        previous: Option<&Self>,
    ) -> Result<(), String> {
        match previous {
            Some(previous) => host.replace(&self.key(), record, &previous.key()),
            None => host.write(&self.key(), record),
        }
    }

    pub(super) fn write_state(&self, host: &dyn Host) -> WriteState {
        host.write_state(&self.key())
    }

    pub fn delete(&self, host: &mut dyn Host) {
        host.remove(&self.key());
    }

    pub fn age(&self) -> String {
        match now().saturating_sub(self.time) / 60_000 {
            0 => "just now".to_owned(),
            minutes @ 1..120 => format!("{minutes} min ago"),
            minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
            minutes => format!("{} days ago", minutes / 1440),
        }
    }
}

/// `wanted`, numbered if a stored work has that name.
pub fn free_name(host: &dyn Host, wanted: &str) -> String {
    let works = Slot::all(host).into_iter().filter_map(|slot| slot.load(host).ok());
    unused_name(&works.map(|work| work.name).collect(), wanted)
}

pub(super) fn unused_name(taken: &HashSet<String>, wanted: &str) -> String {
    let mut name = wanted.to_owned();
    let mut number = 1;
    while taken.contains(&name) {
        number += 1;
        name = format!("{wanted} {number}");
    }
    name
}

/// Later versions may only add fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// `None` follows the system.
    pub dark: Option<bool>,
    pub zoom: f32,
    /// The page that the desktop's links point to.
    pub page: String,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { dark: None, zoom: 1.0, page: "http://localhost:8080/".to_owned() }
    }
}

impl Preferences {
    pub fn load(host: &dyn Host) -> Self {
        let stored = host.read(PREFERENCES).and_then(|text| serde_json::from_str(&text).ok());
        let stored: Self = stored.unwrap_or_default();
        Self { zoom: stored.zoom.clamp(ZOOMS[0], ZOOMS[ZOOMS.len() - 1]), ..stored }
    }

    /// A preference that cannot be stored still holds until the playground closes.
    pub fn save(&self, host: &mut dyn Host) {
        if let Ok(text) = serde_json::to_string(self) {
            host.write(PREFERENCES, &text).ok();
        }
    }
}
