//! Marks answers to an exercise. All runs are on the simulator and are bounded in steps, so an
//! answer gets the same marks on every machine.

mod handout;
mod measures;
mod rules;
mod trial;

use std::fmt;

use ptxplay_source::wording::size;
use ptxplay_source::{FileId, SourceFile};
use rules::Rule;
use trial::{ToolDriver, Trial};

use serde::{Deserialize, Serialize};

use crate::{CompileOptions, Exercise, MemoryFiles, limits};
use ptxplay_runtime::{Control, Message, Program, Result};

/// How an answer did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Marks {
    /// Why nothing could run, such as the compiler's errors. Every check is then open.
    pub refusals: Vec<Problem>,
    /// One for each of [`Exercise::inputs`].
    pub inputs: Vec<Check>,
    /// One for each of [`Exercise::rule_titles`].
    pub rules: Vec<Check>,
    /// Each key of `at_most`, with its highest value on any input that ran to its end.
    pub measures: Vec<(String, f64)>,
}

/// The result of one input or one rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Check {
    pub title: String,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    Passed,
    Failed(Problem),
    /// Not broken, but not earned: a rule is met only by code that gives the right results.
    Open,
}

/// What went wrong, in a student's terms.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Problem {
    pub text: String,
    pub advice: Option<String>,
    /// The line of the answer, from 1.
    pub line: Option<u32>,
    /// The input that shows it, as an index into [`Exercise::inputs`].
    pub input: Option<usize>,
}

impl Marks {
    /// The inputs, and then the rules.
    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.inputs.iter().chain(&self.rules)
    }

    /// How many checks passed.
    pub fn passed(&self) -> usize {
        self.checks().filter(|check| check.verdict == Verdict::Passed).count()
    }

    pub fn is_pass(&self) -> bool {
        self.refusals.is_empty() && self.passed() == self.checks().count()
    }

    /// One line for each reason why it does not pass.
    pub fn reasons(&self) -> Vec<String> {
        let told =
            Vec::from_iter(self.inputs.iter().map(|it| it.problem().map(Problem::to_string)));
        let common = match &told[..] {
            [Some(first), _, ..] if told.iter().all(|it| *it == told[0]) => Some(first),
            _ => None,
        };
        let skipped = common.map_or(0, |_| self.inputs.len());
        let failures = self.checks().skip(skipped).filter_map(|check| {
            let problem = check.problem()?;
            let input = problem.input.and_then(|index| self.inputs.get(index));
            let other = input.filter(|input| !std::ptr::eq(*input, check));
            let on = other.map(|input| format!(", on “{}”", input.title)).unwrap_or_default();
            Some(format!("{}{on}: {problem}", check.title))
        });
        let common = common.map(|problem| format!("Every input: {problem}"));
        self.refusals.iter().map(Problem::to_string).chain(common).chain(failures).collect()
    }
}

impl Check {
    pub fn problem(&self) -> Option<&Problem> {
        match &self.verdict {
            Verdict::Failed(problem) => Some(problem),
            Verdict::Passed | Verdict::Open => None,
        }
    }
}

impl Problem {
    fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    fn advising(self, advice: &str) -> Self {
        Self { advice: Some(advice.to_owned()), ..self }
    }

    /// `message` is about the answer's source, or a program that was compiled from it.
    fn of(message: &Message) -> Self {
        let is_cuda = |file: &SourceFile| !file.text.starts_with(ptxplay_cuda_c::BANNER);
        let place = message.excerpt.as_ref().filter(|(file, span)| span.line != 0 && is_cuda(file));
        let (text, line) = match place {
            Some((header, span)) if span.file != FileId::MAIN => {
                (format!("{}:{}: {}", header.name, span.line, message.text), None)
            }
            _ => (message.text.clone(), place.map(|(_, span)| span.line)),
        };
        Self { text, advice: message.help.clone(), line, input: None }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.text)
    }
}

impl Exercise {
    /// What the rules ask, a phrase each.
    pub fn rule_titles(&self) -> Vec<String> {
        Rule::all(&self.rules).into_iter().map(Rule::title).collect()
    }

    /// Marks the CUDA `source`. The exercise must name no file. If it still has its solution,
    /// that is run first; to mark many answers, use [`Self::solved`] once. In a browser this gives
    /// way to the page between slices; natively it blocks.
    ///
    /// # Errors
    /// What is wrong with the exercise, or that `control` was cancelled. Whatever is wrong with
    /// the answer is in its marks.
    pub async fn mark(&self, source: &str, control: &Control) -> Result<Marks> {
        self.solved(control).await?.judge(source, &self.compile, control).await
    }

    /// The marks of an answer that cannot be run at all.
    pub fn refuse(&self, why: &str) -> Marks {
        self.refused(vec![Problem::new(why)])
    }

    fn refused(&self, refusals: Vec<Problem>) -> Marks {
        let open = |title| Check { title, verdict: Verdict::Open };
        Marks {
            refusals,
            inputs: self.inputs.iter().map(|input| open(input.name.clone())).collect(),
            rules: self.rule_titles().into_iter().map(open).collect(),
            measures: Vec::new(),
        }
    }

    /// Marks `source` against the results that the inputs hold.
    async fn judge(
        &self,
        source: &str,
        options: &CompileOptions,
        control: &Control,
    ) -> Result<Marks> {
        let program = match compile(source, options) {
            Ok(program) => program,
            Err(refusals) => return Ok(self.refused(refusals)),
        };
        let (mut driver, mut trials) = (ToolDriver::new(self, control), Vec::new());
        for (index, input) in self.inputs.iter().enumerate() {
            driver.input = index;
            trials.push(Trial::run(input, &program, &mut driver).await?);
        }
        let inputs = self.inputs.iter().zip(&trials).enumerate().map(|(index, (input, trial))| {
            let problem = trial.problem.clone().map(|it| Problem { input: Some(index), ..it });
            let verdict = problem.map_or(Verdict::Passed, Verdict::Failed);
            Check { title: input.name.clone(), verdict }
        });
        let rules = Rule::all(&self.rules).into_iter().map(|rule| rule.check(&trials));
        let (inputs, rules) = (inputs.collect(), rules.collect());
        Ok(Marks { refusals: Vec::new(), inputs, rules, measures: measures::highest(&trials) })
    }
}

/// No file is at hand, so an answer can include only the headers in `options`.
fn compile(source: &str, options: &CompileOptions) -> Result<Program, Vec<Problem>> {
    const SHOWN: usize = 5;
    let too_large = |what: &str, limit: u64| {
        vec![Problem::new(format!("{what} larger than the limit of {}", size(limit)))]
    };
    if source.len() as u64 > limits::ANSWER_BYTES {
        return Err(too_large("the source is", limits::ANSWER_BYTES));
    }
    let program = options
        .compile(options.inline_path(), source, &MemoryFiles::default())
        .map_err(|error| Vec::from_iter(error.messages().iter().take(SHOWN).map(Problem::of)))?;
    // Making memory takes no steps, so it needs a bound of its own.
    let variables = program.modules().iter().flat_map(|module| &module.variables);
    let bytes = variables.map(|variable| match variable.space {
        ptxplay_ptx::Space::Local => {
            variable.bytes.saturating_mul(ptxplay_ptx::limits::BLOCK_THREADS.into())
        }
        _ => variable.bytes,
    });
    if bytes.fold(0, u64::saturating_add) > limits::ANSWER_VARIABLE_BYTES {
        let what = "the arrays that it declares, for a block of 1,024 threads, are";
        return Err(too_large(what, limits::ANSWER_VARIABLE_BYTES));
    }
    Ok(program)
}
