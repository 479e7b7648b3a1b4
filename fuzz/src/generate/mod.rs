//! Makes a case from a seed.
//!
//! Statements come from templates, in which `<a|b>` is a choice, `$R` is a register of the pool `r`,
//! `$r` is one or a constant, `$k` is a number below 32 and `$b` one below 256.

mod arithmetic;
mod control;
mod cooperation;
mod memory;

use ptxplay_translator::Routes;

use crate::case::{Case, Node};
use crate::random::Random;
use crate::setup::POOLS;

/// A kind of statement. Each kernel uses only some, so that the translator's fast routes, which
/// most kinds would rule out, are met too.
#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
enum Feature {
    Integer, Wide, Narrow, Single, Double, Half,
    Input, Global, Shared, Local, Bytes, Pointers, Atomics, WideAtomics,
    Branch, Loop, Switch, Tangle, Escape, Exit, Call,
    Barrier, SplitBarrier, Team, Warp,
}

/// Each feature's weight, and one in how many kernels has it.
#[rustfmt::skip]
const FEATURES: [(Feature, u32, u32); 25] = {
    use Feature::*;
    [
        (Integer, 8, 1), (Wide, 5, 2), (Narrow, 3, 4), (Single, 5, 3), (Double, 2, 6), (Half, 2, 8),
        (Input, 2, 2), (Global, 3, 2), (Shared, 3, 3), (Local, 3, 3), (Bytes, 2, 4), (Pointers, 4, 4),
        (Atomics, 2, 4), (WideAtomics, 1, 8),
        (Branch, 5, 1), (Loop, 4, 1), (Switch, 1, 4), (Tangle, 2, 3), (Escape, 4, 1), (Exit, 1, 3),
        (Call, 2, 3), (Barrier, 4, 2), (SplitBarrier, 1, 4), (Team, 1, 4), (Warp, 4, 3),
    ]
};

/// Which threads are sure to come to a statement together.
#[derive(Clone, PartialEq, Eq)]
enum Together {
    Block,
    /// The lanes of the mask in this operand.
    Lanes(String),
    None,
}

#[derive(Clone)]
struct Context {
    together: Together,
    depth: u32,
    /// The labels that a thread may go to on its own, and those that the block may go to as one.
    own_escapes: Vec<String>,
    block_escapes: Vec<String>,
    /// The counters that are alike in all threads.
    counters: Vec<String>,
}

struct Generator {
    random: Random,
    /// Each as often as its weight.
    features: Vec<Feature>,
    tiny_floats: bool,
    threads: u32,
    /// The function under way; 0 is the kernel.
    function: usize,
    /// For each function, whether it needs the whole block.
    needs_block: Vec<bool>,
    recurses: bool,
    labels: u32,
    /// How many more statements the function may have.
    room: u32,
}

pub fn generate(seed: u64) -> Case {
    #[rustfmt::skip]
    const BLOCKS: [[u32; 3]; 16] = [
        [1, 1, 1], [5, 1, 1], [32, 1, 1], [32, 1, 1], [33, 1, 1], [64, 1, 1], [64, 1, 1], [7, 3, 3],
        [96, 1, 1], [100, 1, 1], [16, 8, 1], [256, 1, 1], [257, 1, 1], [20, 5, 5], [32, 32, 1], [1000, 1, 1],
    ];
    let mut random = Random(Random(seed).bits());
    let block = random.pick(&BLOCKS);
    let threads = block.iter().product();
    let grid = [1 + random.below(if threads < 32 { 70 } else { 3 }), 1 + random.below(2), 1];
    let mut features = Vec::new();
    for (feature, weight, rarity) in FEATURES {
        features.extend(vec![feature; if random.one_in(rarity) { weight as usize } else { 0 }]);
    }
    let count = if features.contains(&Feature::Call) { 2 + random.below(3) } else { 1 };
    let needs_block = (0..count).map(|number| number == 0 || random.one_in(3)).collect();
    let exact = random.one_in(2);
    let tiny_floats = exact || random.one_in(2);
    let mut generator = Generator {
        random,
        features,
        tiny_floats,
        threads,
        function: 0,
        needs_block,
        recurses: false,
        labels: 0,
        room: 0,
    };
    let functions = (0..count as usize).map(|number| generator.function(number)).collect();
    let random = &mut generator.random;
    let rarity = random.pick(&[u32::MAX, 10, 4]);
    Case {
        seed,
        grid,
        block,
        functions,
        ballast: if random.one_in(12) { 20_000 } else { 0 },
        dynamic_shared: random.one_in(4),
        exact,
        baseline: random.one_in(2),
        checked: !random.one_in(3),
        routes: Routes::NAMES.into_iter().filter(|_| random.one_in(rarity)).collect(),
    }
}

impl Generator {
    fn function(&mut self, number: usize) -> Vec<Node> {
        let needs_block = self.needs_block[number];
        (self.function, self.recurses) = (number, !needs_block && self.random.one_in(4));
        self.room = 3 + self.random.below(if number == 0 { 36 } else { 6 });
        let returns = Vec::from_iter((number > 0).then(|| "RETURN".to_owned()));
        let context = Context {
            together: if needs_block { Together::Block } else { Together::None },
            depth: 0,
            own_escapes: if needs_block { Vec::new() } else { returns.clone() },
            block_escapes: if needs_block { returns } else { Vec::new() },
            counters: Vec::new(),
        };
        let mut body = Vec::new();
        while self.room > 0 {
            body.push(self.statement(&context));
        }
        body
    }

    fn body(&mut self, context: &Context) -> Vec<Node> {
        let (length, mut body) = (1 + self.random.below(4) as usize, vec![self.statement(context)]);
        while body.len() < length && self.room > 0 {
            body.push(self.statement(context));
        }
        body
    }

    fn statement(&mut self, context: &Context) -> Node {
        self.room = self.room.saturating_sub(1);
        loop {
            let feature = self.random.pick(&self.features);
            if let Some(node) = self.try_statement(feature, context) {
                return node;
            }
        }
    }

    /// `None` if the context allows no statement of the kind.
    fn try_statement(&mut self, feature: Feature, context: &Context) -> Option<Node> {
        use Feature::*;
        const DEEPEST: u32 = 4;
        let text = match feature {
            Integer | Wide | Narrow | Single | Double | Half => self.arithmetic(feature),
            Input => self.read_input(),
            Global | Shared | Local => self.own_memory(feature),
            Bytes => self.random.pick(memory::BYTES).to_owned(),
            Pointers => self.pointers(),
            Atomics => self.random.pick(memory::ATOMICS).to_owned(),
            WideAtomics => self.random.pick(memory::WIDE_ATOMICS).to_owned(),
            Escape => self.escape(context)?,
            Exit => self.exit(),
            Call => self.call(context)?,
            Barrier => self.barrier(context)?,
            Team => self.team(context)?,
            Warp => self.warp_operation(context)?,
            Branch | Loop | Switch | Tangle | SplitBarrier
                if context.depth >= DEEPEST || self.room == 0 =>
            {
                return None;
            }
            Branch => return Some(self.branch(context)),
            Loop => return Some(self.repeat(context)),
            Switch => return Some(self.switch(context)),
            Tangle => return Some(self.tangle(context)),
            SplitBarrier => return self.split_barrier(context),
        };
        Some(Node::leaf(self.expand(&text)))
    }

    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn label(&mut self) -> String {
        self.labels += 1;
        format!("L{}", self.labels)
    }

    fn expand(&mut self, template: &str) -> String {
        let (mut text, mut rest) = (String::new(), template);
        while let Some(at) = rest.find(['<', '$']) {
            text += &rest[..at];
            if let Some((choices, after)) =
                rest[at..].strip_prefix('<').and_then(|r| r.split_once('>'))
            {
                let choice = self.random.pick(&choices.split('|').collect::<Vec<_>>());
                (text, rest) = (text + &self.expand(choice), after);
            } else {
                (text, rest) =
                    (text + &self.operand(rest.as_bytes()[at + 1].into()), &rest[at + 2..]);
            }
        }
        text + rest
    }

    fn operand(&mut self, letter: char) -> String {
        const SINGLES: [f32; 9] =
            [0.0, -0.0, 1.0, -1.0, 0.1, 3.5, 16_777_216.0, 1e38, f32::INFINITY];
        let random = &mut self.random;
        let is_constant = random.one_in(3);
        match letter {
            'k' => random.below(32).to_string(),
            'b' => random.below(256).to_string(),
            'h' if is_constant => random.edgy(16).to_string(),
            'r' if is_constant => (random.edgy(32) as i32).to_string(),
            'd' if is_constant => format!("{:#x}", random.edgy(64)),
            'f' if is_constant => format!("0f{:08X}", random.pick(&SINGLES).to_bits()),
            'g' if is_constant => format!("0d{:016X}", f64::from(random.pick(&SINGLES)).to_bits()),
            _ => {
                let letter = letter.to_ascii_lowercase();
                let size = POOLS.iter().find(|pool| pool.0 == letter).map_or(1, |pool| pool.1);
                format!("%{letter}{}", random.below(size))
            }
        }
    }
}
