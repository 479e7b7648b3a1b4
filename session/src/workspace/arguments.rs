//! Keeps the launches in step with a kernel whose name or parameters are being edited.

use std::sync::Arc;
use std::time::Duration;

use ptxplay_launch::{Argument, Buffer, Element, Fill, Launch, LaunchFile, Number, Role, Slider};

use super::Workspace;
use crate::protocol::{Kernel, Outline};

#[derive(Default)]
pub struct ArgumentSync {
    /// Whether the CUDA has been edited since the launches were last fitted to it.
    pub is_due: bool,
    /// The code that they were last seen with.
    outline: Arc<Outline>,
    /// Set while the set-up holds guesses or lacks something that the user had set.
    baseline: Option<Baseline>,
}

/// Each fit starts from the user's own set-up, so that a parameter that is cut and typed again gets
/// its argument back, and one that is half typed leaves nothing behind.
struct Baseline {
    outline: Arc<Outline>,
    own: SetUp,
    fitted: SetUp,
}

#[derive(Clone, PartialEq)]
struct SetUp {
    buffers: Vec<Buffer>,
    launches: Vec<Launch>,
    sliders: Vec<Slider>,
}

/// One of a kernel's parameters.
struct TypedParameter {
    name: String,
    type_name: String,
    role: Role,
}

impl Workspace {
    pub(super) fn sync_arguments(&mut self) {
        let (prepared, sync) = (&self.runs.prepared, &mut self.arguments);
        let new = &prepared.outline;
        if !self.runs.is_prepared() || !prepared.parsed || new.kernels.is_empty() {
            return;
        }
        let last = std::mem::replace(&mut sync.outline, new.clone());
        if !std::mem::take(&mut sync.is_due) {
            return;
        }
        let now = SetUp::of(&self.work.file);
        let baseline = sync.baseline.take().filter(|baseline| baseline.fitted == now);
        let (old, own) = baseline.map_or((last.clone(), now.clone()), |it| (it.outline, it.own));
        let mut fitted = own.clone();
        let mut remarks = Vec::new();
        for (index, launch) in now.launches.iter().enumerate() {
            if let Some(kernel) = successor(&launch.kernel, &last, new) {
                fitted.fit(index, &old, (new, kernel), &mut remarks);
            }
        }
        if !remarks.is_empty() {
            sync.baseline = Some(Baseline { outline: old, own, fitted: fitted.clone() });
        }
        if fitted == now {
            return;
        }
        let file = &mut self.work.file;
        (file.buffers, file.launches, file.sliders) =
            (fitted.buffers, fitted.launches, fitted.sliders);
        if let Some(last) = remarks.pop() {
            self.notify(last);
        }
        self.edited(Duration::ZERO);
    }
}

/// The kernel of `new` that the one called `name` has become.
fn successor<'a>(name: &str, last: &Outline, new: &'a Outline) -> Option<&'a Kernel> {
    let only = |kernels: Vec<&'a Kernel>| kernels.first().copied().filter(|_| kernels.len() == 1);
    let short = last.kernel(name).map_or(name, |kernel| &kernel.short_name);
    let unseen =
        || new.kernels.iter().filter(|it| last.kernels.iter().all(|old| old.name != it.name));
    new.kernel(name)
        .or_else(|| only(unseen().filter(|it| it.short_name == short).collect()))
        .or_else(|| only(unseen().filter(|it| last.kernel(&it.short_name).is_none()).collect()))
}

fn typed_parameters(kernel: &Kernel) -> Option<Vec<TypedParameter>> {
    let typed = kernel.parameters.iter().map(|parameter| {
        let words = parameter.type_name.replace('*', " * ");
        let words = words.split_whitespace().filter(|it| !["const", "__restrict__"].contains(it));
        Some(TypedParameter {
            name: parameter.name.clone(),
            type_name: words.collect(),
            role: parameter.role?,
        })
    });
    typed.collect()
}

impl SetUp {
    fn of(file: &LaunchFile) -> Self {
        let (buffers, launches) = (file.buffers.clone(), file.launches.clone());
        Self { buffers, launches, sliders: file.sliders.clone() }
    }

    /// Adds a sentence to `remarks` for each thing that is guessed or dropped.
    fn fit(
        &mut self,
        index: usize,
        old: &Outline,
        (new, kernel): (&Outline, &Kernel),
        remarks: &mut Vec<String>,
    ) {
        let mut launch = self.launches[index].clone();
        let before = old.kernel(&launch.kernel).and_then(typed_parameters);
        if new.kernel(&launch.kernel).is_none_or(|named| named.name != kernel.name) {
            let overloads = new.kernels.iter().filter(|it| it.short_name == kernel.short_name);
            launch.kernel.clone_from(match overloads.count() {
                1 => &kernel.short_name,
                _ => &kernel.name,
            });
        }
        let Some(after) = typed_parameters(kernel) else { return };
        let before = before.filter(|before| before.len() == launch.args.len());
        let sources = match &before {
            Some(before) => pair(before, &after),
            None => Vec::from_iter(
                (0..after.len()).map(|at| Some(at).filter(|&at| at < launch.args.len())),
            ),
        };
        if (0..launch.args.len()).any(|at| !sources.contains(&Some(at))) {
            remarks.push("The launch now passes one argument for each parameter.".to_owned());
        }
        let shape = self.shape_for(&launch);
        let arguments = after.iter().zip(&sources).map(|(parameter, source)| {
            let Some(at) = *source else { return self.invent(parameter, &shape, remarks) };
            match before.as_ref().map(|before| &before[at]) {
                Some(old) if old.type_name != parameter.type_name => {
                    self.convert(&launch.args[at], (old, parameter), remarks)
                }
                _ => launch.args[at].clone(),
            }
        });
        launch.args = arguments.collect();
        self.launches[index] = launch;
        for slider in &mut self.sliders {
            slider.args.retain_mut(|[launch, at]| {
                let moved = sources.iter().position(|&source| source == Some(*at));
                *launch != index || moved.inspect(|&to| *at = to).is_some()
            });
        }
        self.sliders.retain(|slider| !slider.args.is_empty() || slider.vf32.is_some());
    }

    /// For a new buffer: that of the largest that the launch passes, or an element a thread.
    fn shape_for(&self, launch: &Launch) -> Vec<u64> {
        const MOST: u64 = 1 << 20;
        let passed = self.buffers.iter().filter(|buffer| {
            let is_it = |argument: &Argument| matches!(argument, Argument::Buffer { name, .. } if *name == buffer.name);
            !buffer.shape.is_empty() && launch.args.iter().any(is_it)
        });
        let threads = launch.grid.into_iter().chain(launch.block).map(u64::from);
        let largest = passed.map(|buffer| &buffer.shape).max_by_key(|shape| elements(shape));
        largest.cloned().unwrap_or_else(|| vec![threads.fold(1, u64::saturating_mul).min(MOST)])
    }

    /// An argument for a parameter that is new.
    fn invent(
        &mut self,
        parameter: &TypedParameter,
        shape: &[u64],
        remarks: &mut Vec<String>,
    ) -> Argument {
        let stem = parameter.name.replace(' ', "_");
        let (argument, what) = match parameter.role {
            Role::Scalar(element) => {
                let argument = match element {
                    _ if element.is_float() => Argument::Number(1.0.into()),
                    _ if element.bytes() < 4 => Argument::Number(1.into()),
                    _ => Argument::Number(Number::Integer(elements(shape).into())),
                };
                let what = argument.to_string();
                (argument, what)
            }
            Role::Struct => (Argument::Struct(Vec::new()), "zeros".to_owned()),
            role => {
                let element = role.element().unwrap_or_default();
                if self.buffers.iter().all(|buffer| buffer.name != stem) {
                    let fill = match role {
                        Role::Input(_) | Role::Texture(_) if element != Element::Ptr => {
                            Fill::Iota { start: 0.into(), step: 1.into() }
                        }
                        _ => Fill::Zeros,
                    };
                    self.buffers.push(Buffer::new(&stem, element, shape, fill));
                }
                let what = format!("the buffer {stem}");
                match role {
                    Role::Texture(_) => (Argument::Texture(stem), what),
                    _ => (Argument::buffer(&stem), what),
                }
            }
        };
        remarks.push(format!(
            "The new parameter {} gets {what}. Change that under Launch.",
            parameter.name
        ));
        argument
    }

    /// `argument` for a parameter whose type has changed. Its bits would be misread as they are.
    fn convert(
        &mut self,
        argument: &Argument,
        (old, new): (&TypedParameter, &TypedParameter),
        remarks: &mut Vec<String>,
    ) -> Argument {
        let Some((_, to)) = old.role.element().zip(new.role.element()).filter(|(a, b)| a != b)
        else {
            return argument.clone();
        };
        match argument {
            Argument::Number(number) | Argument::Typed(_, number) => {
                let converted = Argument::Number(match number.to_integer() {
                    _ if to.is_float() => number.to_f64().into(),
                    Some(whole) => Number::Integer(whole),
                    None => Number::Integer(number.to_f64() as _),
                });
                remarks.push(format!("{} is now passed as {to}: {converted}.", new.name));
                return converted;
            }
            Argument::Buffer { name, .. } => {
                let buffer =
                    self.buffers.iter_mut().find(|it| it.name == *name && it.element != to);
                remarks.extend(buffer.map(|buffer| match buffer.convert(to) {
                    Ok(()) => format!("The buffer {name} now holds {to}."),
                    Err(why) => format!("The kernel reads {name} as {to}, but {why}."),
                }));
            }
            _ => {}
        }
        argument.clone()
    }
}

fn elements(shape: &[u64]) -> u64 {
    shape.iter().copied().fold(1, u64::saturating_mul)
}

/// For each of `after`, which of `before` it is: the one of its name, or else one that has lost its
/// name. A number never becomes a buffer.
fn pair(before: &[TypedParameter], after: &[TypedParameter]) -> Vec<Option<usize>> {
    let alike = |a: &TypedParameter, b: &TypedParameter| {
        let kind = |parameter: &TypedParameter| {
            (parameter.role.is_buffer(), parameter.role == Role::Struct)
        };
        a.type_name == b.type_name || kind(a) == kind(b)
    };
    let named = |new: &TypedParameter| {
        before.iter().position(|old| old.name == new.name && alike(old, new))
    };
    let mut sources = Vec::from_iter(after.iter().map(named));
    for (at, new) in after.iter().enumerate() {
        let is_free = |old: &usize| !sources.contains(&Some(*old)) && alike(&before[*old], new);
        let renamed = (0..before.len()).filter(is_free).min_by_key(|old| old.abs_diff(at));
        sources[at] = sources[at].or(renamed);
    }
    sources
}
