//! Branches, loops and calls. Every loop has a counter of its own, so every kernel ends.

use super::{Context, Feature, Generator, Together};
use crate::case::Node;
use crate::setup::PARAMETERS;

impl Context {
    /// The context of a body that threads enter by a choice that is or is not `uniform`.
    pub(super) fn inside(&self, uniform: bool) -> Self {
        let mut inner = Self { depth: self.depth + 1, ..self.clone() };
        if !uniform {
            (inner.together, inner.block_escapes) = (Together::None, Vec::new());
        }
        inner
    }

    /// The operand that names the lanes that are together.
    pub(super) fn mask(&self) -> Option<&str> {
        match &self.together {
            Together::Block => Some("-1"),
            Together::Lanes(mask) => Some(mask),
            Together::None => None,
        }
    }

    fn allow_escape(&mut self, label: &str) {
        match self.together {
            Together::Block => self.block_escapes.push(label.to_owned()),
            Together::None => self.own_escapes.push(label.to_owned()),
            Together::Lanes(_) => {}
        }
    }
}

impl Generator {
    /// Whether the next choice is to be alike for the whole block.
    fn choose_uniform(&mut self, context: &Context) -> bool {
        context.together == Together::Block && self.random.one_in(2)
    }

    /// Puts a value in `%t0`.
    fn selector(&mut self, context: &Context, uniform: bool) -> String {
        if !uniform {
            return "shr.u32 %t0, <$R|$R|%thread>, <0|0|3|5>;".to_owned();
        }
        let mut sources = vec!["%block".to_owned(), "%key".to_owned()];
        sources.extend(context.counters.iter().cloned());
        let source = self.random.pick(&sources);
        match self.random.below(3) {
            0 => format!(
                "and.b32 %t0, {source}, 1020; shl.b32 %t0, %t0, 2; mad.wide.u32 %a0, %t0, 1, %input; ld.global.u32 %t0, [%a0];"
            ),
            1 => format!("shr.u32 %t0, %key, $k; add.u32 %t0, %t0, {source};"),
            _ => format!("mov.u32 %t0, {source};"),
        }
    }

    /// Sets `%q2`.
    pub(super) fn condition(&mut self, context: &Context, uniform: bool) -> String {
        match self.random.below(if uniform { 1 } else { 4 }) {
            0 | 1 => {
                self.selector(context, uniform)
                    + "and.b32 %t0, %t0, <1|3>; setp.<eq|ne>.u32 %q2, %t0, 0;"
            }
            2 => "mov.pred %q2, $P;".to_owned(),
            _ => "setp.<lt|ge>.<u32|s32> %q2, <$R, $R|%thread, $b|%lane, $k>;".to_owned(),
        }
    }

    fn nest(&mut self, template: &str, context: &Context) -> Node {
        let bodies = template.matches('#').map(|_| self.body(context)).collect();
        Node { text: self.expand(template), bodies }
    }

    /// The mask of the lanes that are together, if this branch is to keep track of them.
    fn tracked_mask(&mut self, context: &Context, uniform: bool) -> Option<String> {
        let tracks = !uniform && self.has(Feature::Warp) && self.random.one_in(2);
        context.mask().filter(|_| tracks).map(str::to_owned)
    }

    pub(super) fn branch(&mut self, context: &Context) -> Node {
        let uniform = self.choose_uniform(context);
        let (other, end, mut inner) = (self.label(), self.label(), context.inside(uniform));
        let (mut test, mut flip) = (self.condition(context, uniform), String::new());
        if let Some(outer) = self.tracked_mask(context, uniform) {
            let mask = format!("%m{}", context.depth);
            test += &format!("vote.sync.ballot.b32 {mask}, %q2, {outer};");
            flip = format!("xor.b32 {mask}, {mask}, {outer};");
            inner.together = Together::Lanes(mask);
        }
        inner.allow_escape(&end);
        let template = match self.random.below(3) {
            0 => format!("{test} @!%q2 bra {end}; # {end}:"),
            1 => format!("{test} @!%q2 bra {other}; # bra {end}; {other}: {flip} # {end}:"),
            _ => format!("{test} @%q2 bra {other}; {flip} # bra {end}; {other}: # {end}:"),
        };
        self.nest(&template, &inner)
    }

    pub(super) fn repeat(&mut self, context: &Context) -> Node {
        let uniform = self.choose_uniform(context);
        let [head, latch, end] = [(); 3].map(|()| self.label());
        let (counter, mut inner) = (format!("%c{}", context.depth), context.inside(uniform));
        let start = self.selector(context, uniform) + &format!("and.b32 {counter}, %t0, 3;");
        let count = format!("sub.s32 {counter}, {counter}, 1; setp.ge.s32 %q2, {counter}, 0;");
        let mask = self
            .tracked_mask(context, uniform)
            .map(|outer| (format!("%m{}", context.depth), outer));
        let template = match &mask {
            Some((mask, outer)) => format!(
                "{start} mov.b32 {mask}, {outer}; {head}: {count} vote.sync.ballot.b32 {mask}, %q2, {mask};
                 @!%q2 bra {end}; # bra {head}; {end}:"
            ),
            None => match self.random.below(4) {
                0 => format!("{start} {latch}: {count} @!%q2 bra {end}; # bra {latch}; {end}:"),
                1 => format!("{start} bra {latch}; {head}: # {latch}: {count} @%q2 bra {head}; {end}:"),
                2 => format!("{start} {head}: # {latch}: {count} @%q2 bra {head}; {end}:"),
                _ => format!("{start} {head}: # {count} @!%q2 bra {end}; # bra {head}; {latch}: {count} @%q2 bra {head}; {end}:"),
            },
        };
        if let Some((mask, _)) = mask {
            inner.together = Together::Lanes(mask);
        }
        inner.counters.extend(uniform.then(|| counter.clone()));
        inner.allow_escape(&latch);
        inner.allow_escape(&end);
        let mut node = self.nest(&template, &inner);
        // Registers carry the counter out of the loop, as an induction variable would.
        node.bodies[0].push(Node::leaf(self.expand(&format!("add.u32 $R, $R, {counter};"))));
        node
    }

    /// A jump table, whose cases may fall through.
    pub(super) fn switch(&mut self, context: &Context) -> Node {
        let uniform = self.choose_uniform(context);
        let [table, a, b, c, end] = [(); 5].map(|()| self.label());
        let (index, mut inner) = (self.selector(context, uniform), context.inside(uniform));
        inner.allow_escape(&end);
        let template = format!(
            "{index} and.b32 %t0, %t0, 3; {table}: .branchtargets {a}, {c}, {b}, <{a}|{end}>; brx.idx %t0, {table};
             {a}: # <bra {end};|> {b}: # <bra {end};|> {c}: # {end}:"
        );
        self.nest(&template, &inner)
    }

    /// Blocks that jump to one another until their fuel runs out, entered at several of them.
    pub(super) fn tangle(&mut self, context: &Context) -> Node {
        let uniform = self.choose_uniform(context);
        let blocks: Vec<_> = (0..2 + self.random.below(3)).map(|_| self.label()).collect();
        let (end, fuel, mut inner) =
            (self.label(), format!("%c{}", context.depth), context.inside(uniform));
        inner.counters.extend(uniform.then(|| fuel.clone()));
        inner.allow_escape(&end);
        let jump = |generator: &mut Self| {
            format!(
                "{} @%q2 bra {};",
                generator.condition(&inner, uniform),
                generator.random.pick(&blocks)
            )
        };
        let mut template = format!("mov.u32 {fuel}, <2|3|5>; {}", jump(self));
        for block in &blocks {
            template += &format!(
                "{block}: # sub.s32 {fuel}, {fuel}, 1; setp.lt.s32 %q2, {fuel}, 0; @%q2 bra {end};"
            );
            template += &jump(self);
        }
        self.nest(&format!("{template} <bra {};|> {end}:", blocks[0]), &inner)
    }

    /// `break`, `continue`, `return`, or a `goto` out of several levels.
    pub(super) fn escape(&mut self, context: &Context) -> Option<String> {
        let uniform = context.together == Together::Block;
        let labels = if uniform { &context.block_escapes } else { &context.own_escapes };
        let label = (!labels.is_empty()).then(|| self.random.pick(labels))?;
        Some(format!("{} @%q2 bra {label};", self.condition(context, uniform)))
    }

    pub(super) fn exit(&mut self) -> String {
        let test = self.random.pick(&[
            "and.b32 %t0, $R, 7; setp.eq.u32 %q2, %t0, 0;",
            "setp.ge.u32 %q2, %thread, <20|32|50|200>;",
            "and.b32 %t0, %thread, 96; setp.eq.u32 %q2, %t0, 32;",
        ]);
        let leave = if self.function == 0 { "<ret|exit>" } else { "exit" };
        format!("{test} @%q2 st.global.u32 [%in_global], $R; @%q2 {leave};")
    }

    pub(super) fn call(&mut self, context: &Context) -> Option<String> {
        let callable = |&n: &usize| !self.needs_block[n] || context.together == Together::Block;
        let later: Vec<_> = (self.function + 1..self.needs_block.len()).filter(callable).collect();
        let plain: Vec<_> = later.iter().copied().filter(|&n| !self.needs_block[n]).collect();
        let (before, callee, prototype) = if context.depth < 2 && std::mem::take(&mut self.recurses)
        {
            (
                "sub.s32 %t0, %depth, 1; setp.ge.s32 %q2, %t0, 0; @!%q2 bra SKIP;".to_owned(),
                format!("f{}", self.function),
                "",
            )
        } else if later.is_empty() || context.depth > 2 {
            return None;
        } else if !plain.is_empty() && self.random.one_in(4) {
            let [a, b] = [(); 2].map(|()| self.random.pick(&plain));
            let parameters = PARAMETERS.map(|(_, ty, _)| format!(".param .{ty} _")).join(", ");
            let choose = format!(
                "PROTOTYPE: .callprototype (.param .align 8 .b8 _[16]) _ ({parameters});
                 mov.u64 %a0, f{a}; mov.u64 %a1, f{b}; selp.b64 %a0, %a0, %a1, $P; mov.u32 %t0, 1;"
            );
            (choose, "%a0".to_owned(), ", PROTOTYPE")
        } else {
            ("and.b32 %t0, $R, 3;".to_owned(), format!("f{}", self.random.pick(&later)), "")
        };
        let pass = PARAMETERS.map(|(name, ty, from)| {
            format!(".param .{ty} p_{name}; st.param.{ty} [p_{name}], {from};")
        });
        let (pass, names) =
            (pass.concat(), PARAMETERS.map(|(name, ..)| format!("p_{name}")).join(", "));
        Some(format!(
            "{{ {before} {pass} .param .align 8 .b8 back[16]; call (back), {callee}, ({names}){prototype};
             ld.param.b32 $R, [back]; ld.param.b64 $D, [back+8]; SKIP: }}"
        ))
    }
}
