//! `[exercise]`. In the file an input says how it differs from the top level. Here each is whole,
//! so that a student who edits the top level changes nothing that is marked.

use serde::{Deserialize, Serialize};

use super::buffer::BufferKeys;
use super::expect::ExpectKeys;
use super::keys::{is_default, named, source, source_keys};
use super::{Argument, Buffer, CompileOptions, Expect, Fill, Launch, LaunchFile, Rules, Source};

/// A task, and how answers to it are marked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Exercise {
    /// Paragraphs between blank lines. Code stands between backticks.
    pub task: String,
    pub hints: Vec<String>,
    /// The CUDA that students start from.
    pub starter: Source,
    /// CUDA that gives the expected results that the inputs leave out.
    pub solution: Option<Source>,
    /// How the starter and answers are compiled. They can include these headers, and no file.
    pub compile: CompileOptions,
    pub compile_solution: CompileOptions,
    /// Never empty in a file that was read.
    pub inputs: Vec<Input>,
    pub rules: Rules,
    /// Whether the file is someone's answer, even though its code is still the starter.
    pub is_answer: bool,
}

/// One of the runs by which an answer is marked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Input {
    pub name: String,
    /// Whether it is left out of what students get.
    pub hidden: bool,
    pub buffers: Vec<Buffer>,
    pub launches: Vec<Launch>,
    pub expect: Expect,
}

impl Input {
    /// Whether `file` has its buffers and launches.
    pub fn is_in(&self, file: &LaunchFile) -> bool {
        self.buffers == file.buffers && self.launches == file.launches
    }

    /// Gives `file` its buffers, launches and expected results.
    pub fn put_in(&self, file: &mut LaunchFile) {
        file.buffers.clone_from(&self.buffers);
        file.launches.clone_from(&self.launches);
        file.expect.clone_from(&self.expect);
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ExerciseKeys {
    task: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    hints: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    answer: bool,
    starter: Option<String>,
    starter_text: Option<String>,
    solution: Option<String>,
    solution_text: Option<String>,
    compile: Option<CompileOptions>,
    compile_solution: Option<CompileOptions>,
    #[serde(default, skip_serializing_if = "is_default")]
    rules: Rules,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    inputs: Vec<InputKeys>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct InputKeys {
    name: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    hidden: bool,
    /// Whether it takes nothing from the top level.
    #[serde(default, skip_serializing_if = "is_default")]
    whole: bool,
    #[serde(default, with = "named", skip_serializing_if = "Vec::is_empty")]
    buffers: Vec<BufferKeys>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    launches: Vec<LaunchKeys>,
    #[serde(default, skip_serializing_if = "is_default")]
    expect: ExpectKeys,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LaunchKeys {
    kernel: Option<String>,
    grid: Option<Sizes>,
    block: Option<Sizes>,
    shared_bytes: Option<u32>,
    repeat: Option<u32>,
    once: Option<bool>,
    args: Option<Vec<Argument>>,
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Sizes(#[serde(with = "super::keys::sizes")] [u32; 3]);

impl ExerciseKeys {
    /// `top` is the rest of the file.
    pub fn read(mut self, top: &LaunchFile) -> Result<Exercise, String> {
        let starter = source("starter", self.starter, self.starter_text)?.or(top.cuda.clone());
        let starter = starter.ok_or("an exercise needs `cuda`: the code to start from")?;
        let solution = source("solution", self.solution, self.solution_text)?;
        if self.inputs.len() > crate::limits::EXERCISE_INPUTS {
            return Err(format!("the limit is {} inputs", crate::limits::EXERCISE_INPUTS));
        }
        // Every input holds a copy of what it takes from the top level.
        let bulk = top.buffers.iter().map(|buffer| buffer.fill.bulk()).sum::<u64>()
            + top.expect.buffers.iter().map(|expected| expected.contents.bulk()).sum::<u64>()
            + top.launches.iter().map(|launch| 32 * (4 + launch.args.len() as u64)).sum::<u64>();
        if bulk * self.inputs.len() as u64 > crate::limits::EXERCISE_BYTES {
            let limit = ptxplay_source::wording::size(crate::limits::EXERCISE_BYTES);
            return Err(format!("the inputs together are larger than the limit of {limit}"));
        }
        if self.inputs.is_empty() {
            self.inputs.push(InputKeys::default());
        }
        let nothing = LaunchFile::default();
        let inputs = self.inputs.into_iter().zip(1..).map(|(keys, number)| {
            let base = if keys.whole { &nothing } else { top };
            keys.read(base, number)
                .map_err(|why| format!("in input {number} of the exercise: {why}"))
        });
        let inputs = inputs.collect::<Result<_, _>>()?;
        let Self { task, hints, rules, answer: is_answer, .. } = self;
        let compile = self.compile.unwrap_or_else(|| top.compile.clone());
        let compile_solution = self.compile_solution.unwrap_or_else(|| compile.clone());
        Ok(Exercise {
            task,
            hints,
            starter,
            solution,
            compile,
            compile_solution,
            inputs,
            rules,
            is_answer,
        })
    }

    pub fn write(exercise: Exercise, top: &LaunchFile) -> Self {
        let Exercise {
            task,
            hints,
            starter,
            solution,
            compile,
            compile_solution,
            inputs,
            rules,
            is_answer,
        } = exercise;
        let compile_solution =
            (solution.is_some() && compile_solution != compile).then_some(compile_solution);
        let compile = (compile != top.compile).then_some(compile);
        let (starter, starter_text) =
            source_keys(Some(starter).filter(|it| top.cuda.as_ref() != Some(it)));
        let (solution, solution_text) = source_keys(solution);
        let inputs = inputs.into_iter().map(|input| InputKeys::write(input, top)).collect();
        Self {
            task,
            hints,
            answer: is_answer,
            starter,
            starter_text,
            solution,
            solution_text,
            compile,
            compile_solution,
            rules,
            inputs,
        }
    }
}

impl InputKeys {
    fn read(self, base: &LaunchFile, number: usize) -> Result<Input, String> {
        let mut buffers = base.buffers.clone();
        for keys in self.buffers {
            keys.apply_to(&mut buffers)?;
        }
        let changed = self.launches.into_iter().enumerate();
        let launches = changed.map(|(index, keys)| keys.read(base.launches.get(index)));
        let mut launches = launches.collect::<Result<Vec<_>, _>>()?;
        launches.extend(base.launches.iter().skip(launches.len()).cloned());

        // The top level's tolerances hold for every input, but its results only for its own.
        let mut expect = base.expect.clone();
        if buffers != base.buffers || launches != base.launches {
            (expect.printed, expect.fault) = (None, None);
            expect.buffers.iter_mut().for_each(|expected| expected.contents = Fill::Zeros);
        }
        let own = Expect::from(self.expect);
        expect.printed = own.printed.or(expect.printed);
        if own.fault.is_some() || expect.fault.is_some() {
            return Err("an exercise cannot expect a fault".to_owned());
        }
        for mut new in own.buffers {
            let Some(old) = expect.buffers.iter_mut().find(|old| old.name == new.name) else {
                expect.buffers.push(new);
                continue;
            };
            (new.atol, new.rtol) = (new.atol.or(old.atol), new.rtol.or(old.rtol));
            new.sorted |= old.sorted;
            if new.contents == Fill::Zeros {
                new.contents = std::mem::take(&mut old.contents);
            }
            *old = new;
        }
        let name = self.name.unwrap_or_else(|| format!("Input {number}"));
        Ok(Input { name, hidden: self.hidden, buffers, launches, expect })
    }

    fn write(input: Input, top: &LaunchFile) -> Self {
        let is_top = input.is_in(top) && input.expect == top.expect;
        let Input { name, hidden, buffers, launches, expect } = input;
        let keys = Self { name: Some(name), hidden, ..Self::default() };
        if is_top {
            return keys;
        }
        let buffers = buffers.into_iter().map(BufferKeys::from).collect();
        let launches = launches.into_iter().map(LaunchKeys::write).collect();
        Self { whole: true, buffers, launches, expect: expect.into(), ..keys }
    }
}

impl LaunchKeys {
    fn read(self, base: Option<&Launch>) -> Result<Launch, String> {
        let missing = |key| format!("missing key `{key}` of a launch that the top level lacks");
        let size = |sizes: Option<Sizes>, inherited: Option<[u32; 3]>, key| {
            sizes.map(|sizes| sizes.0).or(inherited).ok_or_else(|| missing(key))
        };
        Ok(Launch {
            kernel: (self.kernel.or_else(|| Some(base?.kernel.clone())))
                .ok_or_else(|| missing("kernel"))?,
            grid: size(self.grid, base.map(|it| it.grid), "grid")?,
            block: size(self.block, base.map(|it| it.block), "block")?,
            shared_bytes: self.shared_bytes.or(base.map(|it| it.shared_bytes)).unwrap_or(0),
            repeat: self.repeat.or(base.map(|it| it.repeat)).unwrap_or(1),
            once: self.once.or(base.map(|it| it.once)).unwrap_or(false),
            args: self.args.or_else(|| Some(base?.args.clone())).unwrap_or_default(),
        })
    }

    fn write(Launch { kernel, grid, block, shared_bytes, repeat, once, args }: Launch) -> Self {
        Self {
            kernel: Some(kernel),
            grid: Some(Sizes(grid)),
            block: Some(Sizes(block)),
            shared_bytes: (shared_bytes != 0).then_some(shared_bytes),
            repeat: (repeat != 1).then_some(repeat),
            once: once.then_some(true),
            args: Some(args),
        }
    }
}
