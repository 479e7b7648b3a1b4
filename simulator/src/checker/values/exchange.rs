//! The shades of what shuffles and votes give.

use super::ValueCheck;
use super::compute::worse;
use super::shade::{Handling, Origin, Shade, Unset};
use crate::checker::{Detail, IssueKind, Usage};
use crate::code::{Collective, Exchange};
use crate::lanes::{LANES, first, lanes, low_bits};
use crate::machine::shuffle_source;
use crate::observe::Exchanged;

impl ValueCheck<'_> {
    pub fn exchange(&mut self, &Exchanged { kind, team, members, collectives }: &Exchanged) {
        let at = self.at;
        let all = || lanes(team).filter_map(|lane| Some((lane, collectives[lane]?)));
        let strangers = members & at.live & !team;
        if strangers != 0 {
            let (own, other) = (self.now(first(team)), self.now(first(strangers)));
            self.issues.report(IssueKind::WarpMask, own, Some(other), Detail::MasksDiffer(members));
        }
        for (lane, collective) in all() {
            for row in collective.sources[1..].iter().copied().chain(collective.members) {
                self.demand(row, 1 << lane, Usage::Address);
            }
        }
        let mut shades = Vec::new();
        match kind {
            Exchange::Up | Exchange::Down | Exchange::Butterfly | Exchange::Index => {
                for (lane, collective) in all() {
                    let [_, delta, bounds] = collective.sources.map(|row| at.file[row][lane]);
                    let source = shuffle_source(kind, lane, delta, bounds).unwrap_or(lane);
                    match self.shuffled(
                        lane,
                        source,
                        collectives[source].filter(|_| team >> source & 1 == 1),
                    ) {
                        Shade::Set => {}
                        shade => shades.push((lane, shade)),
                    }
                }
            }
            _ => {
                let unset = || {
                    all().filter_map(|(lane, it)| Some((lane, self.unset(it.sources[0], lane)?)))
                };
                let bits = match kind {
                    Exchange::Ballot => unset().fold(0, |bits, (lane, _)| bits | 1 << lane),
                    _ => low_bits(32),
                };
                if let Some(cause) = unset().map(|(_, unset)| unset).reduce(worse) {
                    let used = cause.used.or(Some(self.now(first(team))));
                    let result = Unset { handling: Handling::Computed, used, ..cause };
                    shades.extend(lanes(team).map(|lane| (lane, result.with_bits(bits))));
                }
            }
        }
        for (lane, collective) in all() {
            collective.results.iter().for_each(|&row| self.warp.file[row].clear(1 << lane));
        }
        for (lane, shade) in shades {
            collectives[lane].into_iter().for_each(|it| self.assign(it.results[0], lane, shade));
        }
    }

    /// What `lane` gets from `source`, which is at this operation if it takes part.
    #[inline]
    fn shuffled(&self, lane: usize, source: usize, giver: Option<&Collective>) -> Shade {
        let Some(&Collective { sources: [row, ..], .. }) = giver else {
            let origin = Origin::Lane { shuffle: self.now(lane), lane: (source % LANES) as u8 };
            return Shade::Unset(Unset::new(low_bits(32), origin, true));
        };
        match self.shade(row, source) {
            shade @ (Shade::Generic | Shade::Owned(_)) => {
                self.received(self.sent(row, source, shade), lane)
            }
            shade => shade,
        }
    }
}
