//! The user's works and preferences, in the host's store.
//!
//! A work's record is never written twice: each save makes a new key and then removes the one
//! that it replaces. So a crash leaves one of the two, and tabs that share a work cannot overwrite
//! each other, with no lock.

use std::hash::BuildHasher;

use serde::{Deserialize, Serialize};
use web_time::{SystemTime, UNIX_EPOCH};

use crate::host::Host;
use crate::saved::Saved;

const PREFERENCES: &str = "preferences";
pub(super) const ZOOMS: [f32; 9] = [0.7, 0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0, 2.5];

/// Where one save of a work lies.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    /// Milliseconds since 1970.
    time: u64,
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

    /// Whether no other tab has replaced or deleted it.
    pub fn exists(&self, host: &dyn Host) -> bool {
        host.keys().contains(&self.key())
    }

    /// # Errors
    /// Why the record cannot be read.
    pub fn load(&self, host: &dyn Host) -> Result<Saved, String> {
        Saved::from_json(host.read(&self.key()).ok_or("it is no longer there")?.as_bytes())
    }

    /// Stores `work` in place of `previous`.
    ///
    /// # Errors
    /// Why nothing changed.
    pub fn save(
        host: &mut dyn Host,
        work: &Saved,
        previous: Option<&Self>,
    ) -> Result<Self, String> {
        let id = previous.map_or_else(nonce, |slot| slot.id.clone());
        let time = now().max(previous.map_or(0, |slot| slot.time + 1));
        let slot = Self { time, id, nonce: nonce() };
        host.write(&slot.key(), &work.to_json())?;
        if let Some(previous) = previous {
            previous.delete(host);
        }
        Ok(slot)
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
    let taken: Vec<String> = works.map(|work| work.name).collect();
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
