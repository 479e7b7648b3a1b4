//! Barriers and warp operations, only where their partners are sure to come or to have exited.

use super::{Context, Feature, Generator, Together};
use crate::case::Node;

/// Each thread posts a value, and reads that of one of the first `count` threads.
fn exchange(barrier: &str, count: &str) -> String {
    format!(
        "st.shared.u32 [%cell], $R; {barrier} add.u32 %t0, %thread, <1|33|$R>; rem.u32 %t0, %t0, {count};
         mov.u32 %t1, cells; mad.lo.u32 %t0, %t0, 4, %t1; ld.shared.u32 $R, [%t0]; {barrier}"
    )
}

const REDUCTIONS: &[&str] = &[
    "vote.sync.ballot.b32 $R, <|!>$P, @;",
    "vote.sync.<all|any|uni>.pred $P, $P, @;",
    "redux.sync.<add.u32|min.s32|max.u32|and.b32|xor.b32> $R, $R, @;",
    "and.b32 %t0, $R, 3; match.any.sync.b32 $R, %t0, @;",
    "bar.warp.sync @;",
];

/// A mode of shuffle, its clamp, and how the source lane follows from the operand in `%t1`.
const SHUFFLES: [(&str, u32, &str); 4] = [
    ("idx", 31, "mov.u32 %t2, %t1;"),
    ("bfly", 31, "xor.b32 %t2, %lane, %t1;"),
    ("up", 0, "sub.u32 %t2, %lane, %t1;"),
    ("down", 31, "add.u32 %t2, %lane, %t1;"),
];

impl Generator {
    pub(super) fn barrier(&mut self, context: &Context) -> Option<String> {
        (context.together == Together::Block).then(|| match self.random.below(6) {
            0 => "bar.red.<popc.u32 $R|or.pred $P|and.pred $P>, 0, <|!>$P;".to_owned(),
            1 => "bar.sync 0;".to_owned(),
            2 if self.function == 0 => "mad.wide.u32 %a0, %index, 4, %board; st.global.u32 [%a0], $R; bar.sync 0;
                  rem.u32 %t0, $R, %count; mad.lo.u32 %t0, %block, %count, %t0; mad.wide.u32 %a0, %t0, 4, %board;
                  ld.global.u32 $R, [%a0]; bar.sync 0;"
                .to_owned(),
            _ => exchange("bar.sync 0;", "%count"),
        })
    }

    /// The two sides of a divergent branch meet at barriers of their own.
    pub(super) fn split_barrier(&mut self, context: &Context) -> Option<Node> {
        (context.together == Together::Block).then(|| {
            let (other, end, inner) = (self.label(), self.label(), context.inside(false));
            let (test, meet) =
                (self.condition(context, false), exchange("barrier.sync 0;", "%count"));
            let text = self.expand(&format!(
                "{test} @%q2 bra {other}; # {meet} bra {end}; {other}: {meet} # {end}:"
            ));
            Node { text, bodies: vec![self.body(&inner), self.body(&inner)] }
        })
    }

    /// The first warps meet at a named barrier, or hand values to the next one.
    pub(super) fn team(&mut self, context: &Context) -> Option<String> {
        if context.together != Together::Block || self.has(Feature::Exit) || self.threads < 64 {
            return None;
        }
        let (count, [other, end]) =
            (32 * (1 + self.random.below(self.threads / 32 - 1)), [(); 2].map(|()| self.label()));
        let team = format!("setp.ge.u32 %q2, %thread, {count}; @%q2 bra {other};");
        Some(if self.random.one_in(2) {
            format!(
                "{team} {} {other}:",
                exchange(&format!("bar.sync 1, {count};"), &count.to_string())
            )
        } else {
            let both = count + 32;
            format!(
                "{team} st.shared.u32 [%cell], $R; bar.arrive 2, {both}; bra {end}; {other}:
                 setp.ge.u32 %q2, %thread, {both}; @%q2 bra {end}; bar.sync 2, {both};
                 ld.shared.u32 $R, [%cell+-128]; {end}: bar.sync 0;"
            )
        })
    }

    pub(super) fn warp_operation(&mut self, context: &Context) -> Option<String> {
        let mask = context.mask()?;
        let is_whole = mask == "-1" && self.threads.is_multiple_of(32) && !self.has(Feature::Exit);
        let (mode, clamp, source) = self.random.pick(&SHUFFLES);
        Some(match self.random.below(5) {
            0 | 1 => self.random.pick(REDUCTIONS).replace('@', mask),
            2 if is_whole => {
                let segment = self.random.pick(&[0, 16, 24, 30]) << 8;
                let results = self.random.pick(&["$R", "$R|$P"]);
                format!("shfl.sync.{mode}.b32 {results}, $R, <$k|$R>, {}, -1;", segment | clamp)
            }
            3 if is_whole => "st.shared.u32 [%cell], $R; bar.warp.sync -1; xor.b32 %t0, %thread, $k; mov.u32 %t1, cells;
                 mad.lo.u32 %t0, %t0, 4, %t1; ld.shared.u32 $R, [%t0]; bar.warp.sync -1;"
                .to_owned(),
            // What comes from a lane that is not there is undefined, and is dropped.
            _ => format!(
                "setp.eq.u32 %q0, 0, 0; vote.sync.ballot.b32 %t0, %q0, {mask}; and.b32 %t1, <$R|$k>, 31; {source}
                 shfl.sync.{mode}.b32 %t3, $R, %t1, {clamp}, {mask}; shr.u32 %t0, %t0, %t2; and.b32 %t0, %t0, 1;
                 setp.ne.u32 %q0, %t0, 0; selp.b32 $R, %t3, $r, %q0;"
            ),
        })
    }
}
