//! Shuffles, votes and the other operations among a warp's lanes.
//!
//! A lane waits until each of its members has exited, or has come to an operation of the same kind
//! with the same members.

use super::execute::Executor;
use super::warp::{Path, State};
use crate::code::{Collective, Exchange, Flow, Reduction};
use crate::lanes::{LANES, Values, first, for_lanes, lanes, low_bits, select, truths};
use crate::observe::{Event, Exchanged};

impl<'a> Executor<'_, 'a, '_> {
    /// Does the operation if the running path holds the members of all its lanes.
    pub fn exchange_here(&mut self, collective: &Collective) -> bool {
        let (here, live, file) = (self.current().lanes, self.warp.live, &mut self.warp.file);
        let members = collective.members.map_or([here.into(); LANES], |row| file[row]);
        let (mut named, mut common) = (0, u32::MAX);
        for_lanes(here, |lane| {
            named |= members[lane] as u32;
            common &= members[lane] as u32;
        });
        if named & live & !here != 0 {
            return false;
        }
        let mut left = here;
        while left != 0 {
            let wanted = members[first(left)] as u32;
            let team =
                if named == common { left } else { select(left, |l| members[l] as u32 == wanted) };
            if self.context.observer.is_some() {
                let (kind, collectives) = (collective.kind, &[Some(collective); LANES]);
                self.tell(&Event::Exchanges(&Exchanged {
                    kind,
                    team,
                    members: wanted,
                    collectives,
                }));
            }
            let sources = collective.sources.map(|row| &self.warp.file[row]);
            let results = exchange(collective.kind, sources, team, wanted & team);
            self.deliver(collective, &results, team);
            left &= !team;
        }
        true
    }

    /// Does each operation whose lanes, on whichever paths, are all waiting.
    pub fn meet(&mut self) {
        let code = self.context.code;
        let mut at: [Option<&'a Collective>; LANES] = [None; LANES];
        let mut left = 0;
        for path in self.warp.paths.iter().filter(|path| path.state == State::Meeting) {
            if let Flow::Collective(collective) = &code.ops[path.pc as usize].flow {
                lanes(path.lanes).for_each(|lane| at[lane] = Some(collective));
                left |= path.lanes;
            }
        }
        while left != 0 {
            let file = &self.warp.file;
            let request =
                |lane: usize| at[lane].and_then(|c| Some((c.kind, file[c.members?][lane] as u32)));
            let wanted = request(first(left));
            let team = select(left, |lane| request(lane) == wanted);
            left &= !team;
            let Some((kind, members)) = wanted else { continue };
            if members & self.warp.live & !team != 0 {
                continue;
            }
            let source = |n: usize| -> Values {
                std::array::from_fn(|lane| at[lane].map_or(0, |c| file[c.sources[n]][lane]))
            };
            let results =
                exchange(kind, [&source(0), &source(1), &source(2)], team, members & team);
            let holds_first = |path: &Path| path.lanes >> first(team) & 1 == 1;
            self.path = self.warp.paths.iter().position(holds_first).unwrap_or(0);
            self.tell(&Event::Exchanges(&Exchanged { kind, team, members, collectives: &at }));
            for index in 0..self.warp.paths.len() {
                let going = self.warp.paths[index].lanes & team;
                let Some(collective) = at[first(going)].filter(|_| going != 0) else { continue };
                self.path = self.warp.split(index, going);
                self.deliver(collective, &results, going);
                let path = self.current();
                (path.state, path.pc) = (State::Ready, code.ops[path.pc as usize].next);
            }
        }
    }

    fn deliver(&mut self, collective: &Collective, (values, flags): &(Values, u32), team: u32) {
        let [value, flag] = collective.results;
        let file = &mut self.warp.file;
        for_lanes(team, |lane| file[flag][lane] = (flags >> lane).into());
        for_lanes(team, |lane| file[value][lane] = values[lane]);
    }
}

/// The value and the predicate of each lane of `team`, to which `members` contribute.
fn exchange(kind: Exchange, [a, b, c]: [&Values; 3], team: u32, members: u32) -> (Values, u32) {
    let ayes = || truths(a) & members;
    let equal_to =
        |lane: usize, bits| select(members, |other| (a[other] ^ a[lane]) & low_bits(bits) == 0);
    let same = |value: u32| ([value.into(); LANES], 0);
    match kind {
        Exchange::Sync => same(0),
        Exchange::Elect => ([first(members) as u64; LANES], 1 << first(members)),
        Exchange::Ballot => same(ayes()),
        Exchange::All => same((ayes() == members).into()),
        Exchange::Any => same((ayes() != 0).into()),
        Exchange::Uniform => same((ayes() == 0 || ayes() == members).into()),
        Exchange::MatchAny { bits } => (std::array::from_fn(|lane| equal_to(lane, bits).into()), 0),
        Exchange::MatchAll { bits } if equal_to(first(members), bits) == members => {
            ([members.into(); LANES], team)
        }
        Exchange::MatchAll { .. } => same(0),
        Exchange::Reduce(reduction) => {
            let flip = |signed: bool| u32::from(signed) << 31;
            let total = lanes(members).map(|lane| a[lane] as u32).reduce(|x, y| match reduction {
                Reduction::Add => x.wrapping_add(y),
                Reduction::And => x & y,
                Reduction::Or => x | y,
                Reduction::Xor => x ^ y,
                Reduction::Min { signed } => std::cmp::min_by_key(x, y, |n| n ^ flip(signed)),
                Reduction::Max { signed } => std::cmp::max_by_key(x, y, |n| n ^ flip(signed)),
            });
            same(total.unwrap_or(0))
        }
        Exchange::Up | Exchange::Down | Exchange::Butterfly | Exchange::Index => {
            let (mut values, mut in_range) = ([0; LANES], 0);
            for lane in lanes(team) {
                let source = shuffle_source(kind, lane, b[lane], c[lane]);
                let (valid, source) = (source.is_some(), source.unwrap_or(lane));
                // PTX leaves open what a lane that takes no part gives.
                values[lane] = if team >> source & 1 == 1 { a[source] } else { 0 };
                in_range |= u32::from(valid) << lane;
            }
            (values, in_range)
        }
    }
}

/// The lane that `lane` shuffles from, unless that lies outside its segment.
#[inline]
pub(crate) fn shuffle_source(
    kind: Exchange,
    lane: usize,
    delta: u64,
    bounds: u64,
) -> Option<usize> {
    let (own, delta) = (lane as i32, delta as i32 & 31);
    let (clamp, segment) = (bounds as i32 & 31, bounds as i32 >> 8 & 31);
    let bound = own & segment | clamp & !segment;
    let source = match kind {
        Exchange::Up => own - delta,
        Exchange::Down => own + delta,
        Exchange::Butterfly => own ^ delta,
        _ => own & segment | delta & !segment,
    };
    let valid = if kind == Exchange::Up { source >= bound } else { source <= bound };
    valid.then_some(source as usize % LANES)
}
