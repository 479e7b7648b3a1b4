//! Puts a solution's results in its place.

use std::borrow::Cow;

use super::trial::{self, ToolDriver};
use super::{Marks, compile};
use crate::{Array, Exercise, ExpectedBuffer, Fill, Input, LaunchFile, MemoryFiles};
use ptxplay_runtime::{Control, Error, Message, Result};

impl Exercise {
    /// The same exercise with every expected result written out, and no solution. It must name
    /// no file. Where `[expect]` names no buffer, those that the solution changes are expected.
    ///
    /// # Errors
    /// If the solution does not pass, an input expects nothing, or `control` was cancelled.
    pub async fn solved(&self, control: &Control) -> Result<Cow<'_, Self>> {
        let Some(solution) = &self.solution else {
            self.inputs.iter().try_for_each(check_is_stated)?;
            return Ok(Cow::Borrowed(self));
        };
        let solution = solution.read(&MemoryFiles::default())?;
        let program = compile(&solution, &self.compile_solution)
            .map_err(|errors| failure(&self.refused(errors)))?;
        let (mut driver, mut results, mut changed) =
            (ToolDriver::new(self, control), vec![], vec![]);
        for (index, input) in self.inputs.iter().enumerate() {
            driver.input = index;
            let on_input = |why: String| format!("on the input “{}”: {why}", input.name);
            let (job, start) =
                trial::prepare(input, &program).map_err(|error| misfit(error, &input.name))?;
            let (profiler, problem) = driver.profile(&job, start).await?;
            if let Some(problem) = problem {
                return Err(Error::input(format!(
                    "the solution fails {}",
                    on_input(problem.to_string())
                )));
            }
            let buffers = job.buffers_on(profiler.timeline());
            for ((name, before), (_, after)) in job.buffers().into_iter().zip(&buffers) {
                if before.bytes() != after.bytes() && !changed.contains(&name) {
                    changed.push(name);
                }
            }
            results.push((buffers, trial::printed(profiler.timeline())));
        }

        let mut solved =
            Self { solution: None, compile_solution: self.compile.clone(), ..self.clone() };
        let prints = results.iter().any(|(_, printed)| !printed.is_empty());
        for (input, (buffers, printed)) in solved.inputs.iter_mut().zip(results) {
            record(input, &buffers, &changed);
            input.expect.printed = input.expect.printed.take().or(prints.then_some(printed));
            check_is_stated(input)?;
        }
        let marks = solved.judge(&solution, &self.compile_solution, control).await?;
        if marks.is_pass() { Ok(Cow::Owned(solved)) } else { Err(failure(&marks)) }
    }
}

impl LaunchFile {
    /// What students get of an exercise: the starter, expected results in place of the solution,
    /// no hidden input, and none of the teacher's comments.
    /// The file must be [self-contained](Self::self_contained).
    ///
    /// # Errors
    /// If it is no exercise, or all its inputs are hidden; and as [`Exercise::solved`].
    pub async fn handout(&self, control: &Control) -> Result<Self> {
        let exercise =
            self.exercise.as_ref().ok_or(Error::input("there is no [exercise] table"))?;
        let mut exercise = exercise.solved(control).await?.into_owned();
        exercise.inputs.retain(|input| !input.hidden);
        exercise.is_answer = false;
        let mut file = self.clone();
        file.forget_comments();
        // The top level may hold the solution's code, or a hidden input.
        file.set_cuda(exercise.starter.clone());
        file.compile = exercise.compile.clone();
        exercise.compile_solution = exercise.compile.clone();
        let shown = exercise.inputs.iter().find(|input| input.is_in(self));
        let shown = shown.or(exercise.inputs.first());
        shown
            .ok_or(Error::input("every input is hidden, so students would have none"))?
            .put_in(&mut file);
        file.exercise = Some(exercise);
        Ok(file)
    }
}

fn record(input: &mut Input, buffers: &[(String, Array)], changed: &[String]) {
    let expected = &mut input.expect.buffers;
    if expected.is_empty() {
        let names = buffers.iter().map(|(name, _)| name).filter(|name| changed.contains(name));
        expected.extend(names.map(|name| ExpectedBuffer::new(name, Fill::Zeros)));
    }
    for expected in expected.iter_mut().filter(|expected| expected.contents == Fill::Zeros) {
        if let Some((_, array)) = buffers.iter().find(|(name, _)| *name == expected.name) {
            expected.contents = Fill::Data(array.bytes().to_vec());
        }
    }
}

/// An input that leaves a result unstated would pass wrong answers.
fn check_is_stated(Input { name, expect, .. }: &Input) -> Result<(), Message> {
    let what = match expect.buffers.iter().find(|expected| expected.contents == Fill::Zeros) {
        Some(expected) => format!("does not say what `{}` must hold", expected.name),
        None if expect.buffers.is_empty() && expect.printed.is_none() => "expects nothing".into(),
        None => return Ok(()),
    };
    let help = "give the exercise a `solution` that writes a result, or the input an `expect`";
    Err(Message::error(format!("the input “{name}” {what}")).help(help.to_owned()))
}

/// The keys that `error` names are those of one input.
fn misfit(mut error: Error, input: &str) -> Error {
    for message in error.messages_mut() {
        message.text = format!("{}, in the input “{input}”", message.text);
    }
    error
}

fn failure(marks: &Marks) -> Error {
    let error = Message::error("the solution does not pass its own exercise");
    error.help(marks.reasons().join("\n")).into()
}
