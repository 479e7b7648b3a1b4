//! Writes a structured function as a WGSL module.

mod expression;
mod interface;
mod memory;
mod names;
mod plan;
mod statement;

use std::collections::BTreeMap;

use interface::Interface;
use names::Names;
use plan::Plan;
use ptxplay_ptx::heap;
use ptxplay_source::Span;
use rustc_hash::FxHashSet;

use crate::ir::{Cell, Function, Home, Input, Intrinsic, Op, StoreId, Ty, Value};
use crate::layout::Layout;
use crate::structure::Structured;
use crate::{Binding, Request, Uniform, library};

pub struct Emitted {
    pub wgsl: String,
    pub ptx_lines: Vec<u32>,
    pub bindings: Vec<Binding>,
    pub uniforms: Vec<Uniform>,
    pub confirms_lanes: bool,
}

/// Lines of WGSL, each with the PTX line that it came from.
#[derive(Clone, Default)]
struct Code {
    text: String,
    ptx_lines: Vec<u32>,
    depth: usize,
}

impl Code {
    fn line(&mut self, line: &str, span: Span) {
        self.text.extend(std::iter::repeat_n("    ", self.depth).chain([line, "\n"]));
        self.ptx_lines.push(span.line);
    }

    /// Adds lines that come from no PTX.
    fn plain(&mut self, text: &str) {
        text.lines().for_each(|line| self.line(line, Span::default()));
    }

    /// `other` may hold a whole kernel, so its room is the one kept.
    fn append(&mut self, mut other: Code) {
        if other.text.len() > self.text.len() {
            other.text.insert_str(0, &self.text);
            other.ptx_lines.splice(..0, self.ptx_lines.drain(..));
            (self.text, self.ptx_lines) = (other.text, other.ptx_lines);
            return;
        }
        self.text += &other.text;
        self.ptx_lines.extend(other.ptx_lines);
    }
}

struct Emitter<'a> {
    f: &'a Function,
    request: &'a Request<'a>,
    layout: Layout,
    plan: Plan,
    code: Code,
    interface: Interface<'a>,
    names: Names,
    value_names: Vec<Option<Box<str>>>,
    store_names: BTreeMap<StoreId, String>,
    /// The functions made from templates: what each is for, its name and its text.
    helpers: Vec<((Cell, String), String, String)>,
    inputs: FxHashSet<Input>,
    /// The number of the statement that is being written.
    position: u32,
    /// How many instructions there are, with each call counted as many.
    size: usize,
    in_turns: bool,
    /// Variables whose first assignment is to declare them.
    undeclared: Vec<Value>,
}

/// What the kernel's body asks of the code around it.
#[derive(Clone, Copy)]
struct Needs {
    faults: bool,
    budget: bool,
    /// Whether subgroups must turn out to be warps.
    warps: bool,
    merges: bool,
    watches: bool,
    divides: bool,
    prints: bool,
}

pub fn emit(f: &Function, structured: &Structured, request: &Request, layout: Layout) -> Emitted {
    let mut emitter = Emitter {
        f,
        request,
        layout,
        plan: Plan::new(f, structured, layout.turns > 1),
        code: Code { depth: 1 + usize::from(layout.blocks > 1), ..Code::default() },
        interface: Interface::new(f, request),
        names: Names::default(),
        value_names: vec![None; f.insts.len()],
        store_names: BTreeMap::new(),
        helpers: Vec::new(),
        inputs: FxHashSet::default(),
        position: 0,
        size: f.placed().map(|value| if matches!(f[value].op, Op::Call(_)) { 8 } else { 1 }).sum(),
        in_turns: false,
        undeclared: Vec::new(),
    };
    // Stores are named first, so that they keep the names that the user gave.
    for cell in f.placed().filter_map(|value| f[value].op.cell()) {
        emitter.store_name(cell.store);
    }
    emitter.body(&structured.body);
    let [budget, checks, prints, divides] = library::mentions(
        &emitter.code.text,
        [Intrinsic::Runaway, Intrinsic::Check, Intrinsic::PrintBegin, Intrinsic::NoteZeroDivisor]
            .map(Intrinsic::name),
    );
    let merges =
        f.placed().any(|v| matches!(f[v].op, Op::Write(cell) if emitter.merges_writes(cell)));
    let warps = f.placed().any(|value| is_subgroup_operation(f[value].op))
        || (merges && request.target.subgroups_vary);
    let watches = f.placed().any(|value| f[value].op.watches());
    let needs = Needs { faults: budget || checks, budget, warps, merges, watches, divides, prints };
    let main = emitter.main(needs);
    emitter.module(main, needs)
}

pub fn is_subgroup_operation(op: Op) -> bool {
    matches!(
        op,
        Op::Effect(
            Intrinsic::SubgroupBallot | Intrinsic::SubgroupMembers | Intrinsic::SubgroupWord
        )
    )
}

impl Emitter<'_> {
    fn store_name(&mut self, store: StoreId) -> String {
        // A template's locals would hide a store of the same name.
        let is_hidden = |name: &str| self.f[store].atomic && memory::templates_mention(name);
        let fresh = || loop {
            match self.names.fresh(&self.f[store].name) {
                name if is_hidden(&name) => {}
                name => return name,
            }
        };
        self.store_names.entry(store).or_insert_with(fresh).clone()
    }

    fn argument(&mut self, uniform: Uniform) -> String {
        format!("args.{}", self.interface.uniform(uniform, Ty::U32))
    }

    /// The entry point: the body, with what must come before and after it.
    fn main(&mut self, needs: Needs) -> Code {
        let Layout { invocations, turns, blocks, .. } = self.layout;
        let body = std::mem::take(&mut self.code);
        let mut inner = Code { depth: 1, ..Code::default() };
        if needs.faults {
            self.inputs.extend([0, 1, 2].map(Input::Block));
        }
        inner.plain(&self.coordinates());
        if needs.merges {
            inner.plain("own_lane = lane_number;");
        }
        if needs.warps {
            inner.plain("confirm_lanes(lane_count, lane_number, invocation);");
        }
        if needs.budget {
            inner
                .plain(&format!("start_budget({}, {turns}u);", self.argument(Uniform::LoopBudget)));
        }
        if blocks > 1 {
            inner.plain(&format!("if block_x < {} {{", self.argument(Uniform::Grid(0))));
        }
        inner.append(body);
        let closings = [
            (blocks > 1, "}"),
            (needs.faults, "report_fault(vec3(block_x, block_y, block_z), invocation);"),
            (needs.budget, "report_budget();"),
            (needs.warps, "report_lanes();"),
            (needs.watches, "report_tiny_floats();"),
            (needs.divides, "report_zero_divisor();"),
            (self.request.target.cuts_loops, "report_cut_loops();"),
        ];
        closings.into_iter().filter(|(wanted, _)| *wanted).for_each(|(_, line)| inner.plain(line));

        let builtins = [
            ("group", "workgroup_id", "vec3<u32>"),
            ("groups", "num_workgroups", "vec3<u32>"),
            ("invocation", "local_invocation_index", "u32"),
            ("lane_count", "subgroup_size", "u32"),
            ("lane_number", "subgroup_invocation_id", "u32"),
        ];
        let mentioned = library::mentions(&inner.text, builtins.map(|(name, ..)| name));
        let mut main = Code::default();
        main.plain(&format!("@compute @workgroup_size({invocations})"));
        main.line("fn main(", self.request.module[self.request.kernel].span);
        for ((name, builtin, ty), _) in builtins.into_iter().zip(mentioned).filter(|(_, is)| *is) {
            main.plain(&format!("    @builtin({builtin}) {name}: {ty},"));
        }
        main.plain(") {");
        main.append(inner);
        main.plain("}");
        main
    }

    /// Defines those of the thread's coordinates that are used.
    fn coordinates(&mut self) -> String {
        let Layout { threads, turns, blocks, .. } = self.layout;
        let mut lines = Vec::new();
        for (axis, name) in (0..).zip(["x", "y", "z"]) {
            let is_packed = axis == 0 && blocks > 1;
            if is_packed || self.inputs.contains(&Input::Block(axis)) {
                let first = self.argument(Uniform::FirstBlock(axis));
                let rest = match (is_packed, threads) {
                    (false, _) => String::new(),
                    (true, 1) => format!(" * {blocks}u + invocation"),
                    (true, _) => format!(" * {blocks}u + invocation / {threads}u"),
                };
                lines.push(format!("let block_{name} = {first} + group.{name}{rest};"));
            }
        }
        if self.inputs.contains(&Input::Thread) && turns == 1 {
            let rest = if blocks > 1 { format!(" % {threads}u") } else { String::new() };
            lines.push(format!("let thread = invocation{rest};"));
        }
        if self.inputs.contains(&Input::Workgroup) {
            let number = "(group.z * groups.y + group.y) * groups.x + group.x";
            lines.push(format!("let workgroup_number = {number};"));
        }
        lines.join("\n")
    }

    fn module(mut self, main: Code, needs: Needs) -> Emitted {
        let mut items: Vec<&str> = self.helpers.iter().map(|(.., text)| text.as_str()).collect();
        let linked = library::link([&main.text, &items.join("\n")], self.request.target);
        items.extend(linked.items);
        let mentioned: FxHashSet<_> = items.iter().flat_map(|item| library::words(item)).collect();

        if mentioned.contains("opaque_zero") {
            self.interface.uniform(Uniform::Zero, Ty::U32);
        }
        self.interface.declare_uniforms();
        let (bound, own): (Vec<_>, Vec<_>) = (self.store_names.iter())
            .partition(|&(&store, _)| matches!(self.f[store].home, Home::Binding(_)));
        bound
            .into_iter()
            .for_each(|(&store, name)| self.interface.declare_store(name, &self.f[store]));
        if mentioned.contains("report") {
            self.interface.declare_report(needs.prints);
        }
        own.into_iter()
            .for_each(|(&store, name)| self.interface.declare_store(name, &self.f[store]));
        let constants = [
            ("BLOCK_THREADS", self.layout.threads),
            ("BLOCK_WARPS", self.layout.warps()),
            ("HEAP_FIRST", heap::FIRST),
            ("HEAP_GRAINS", heap::GRAINS),
            ("HEAP_REST_SHIFT", heap::REST_SHIFT),
            ("HEAP_TAKEN", heap::TAKEN),
        ];
        for (name, number) in constants.into_iter().filter(|(name, _)| mentioned.contains(name)) {
            self.interface.text += &format!("const {name} = {number}u;\n");
        }

        let subgroups = needs.warps || needs.merges;
        let directives = [
            (linked.uses_f64, "enable wgpu_f64;"),
            (subgroups && self.request.target.browser, "enable subgroups;"),
            (subgroups, "diagnostic(off, subgroup_uniformity);"),
        ];
        let directives = directives.into_iter().filter_map(|(wanted, line)| wanted.then_some(line));
        let mut code = Code::default();
        for part in [&directives.collect::<Vec<_>>().join("\n"), &self.interface.text] {
            if !part.is_empty() {
                code.plain(&format!("{}\n\n", part.trim_end()));
            }
        }
        code.append(main);
        items.iter().for_each(|item| code.plain(&format!("\n{item}")));
        let Interface { bindings, uniforms, .. } = self.interface;
        Emitted {
            wgsl: code.text,
            ptx_lines: code.ptx_lines,
            bindings,
            uniforms,
            confirms_lanes: needs.warps,
        }
    }
}
