//! Runs sample cases on this machine's GPU, against results recorded on NVIDIA hardware.

use std::fmt::Write;

use ptxplay_runtime::{Control, ErrorKind, Job, MemoryFiles, Options, Runner};

use super::saved::{EngineChoice, Settings};
use crate::task::{Poll, Task};

/// Pairs of a name and a self-contained launch file, which a test keeps true to `conformance/`.
const CASES: &str = include_str!("device_cases.json");

pub enum Verdict {
    Passed,
    /// It gave a wrong result or an error.
    Failed(String),
    /// There is no GPU to test.
    Unavailable(String),
}

pub struct DeviceTest {
    runner: Runner,
    options: Options,
    cases: Vec<(String, String)>,
    verdicts: Vec<Verdict>,
    device: Option<String>,
    task: Option<Task<(Verdict, Option<String>)>>,
}

impl DeviceTest {
    pub fn new(runner: Runner, settings: Settings) -> Self {
        let options =
            Settings { engine: EngineChoice::Gpu, loop_budget: None, ..settings }.options();
        let cases = serde_json::from_str(CASES).unwrap_or_default();
        Self { runner, options, cases, verdicts: Vec::new(), device: None, task: None }
    }

    /// Takes the last case's verdict, and starts the next.
    pub fn advance(&mut self, ctx: &egui::Context) {
        match self.task.as_ref().map(Task::poll) {
            Some(Poll::Waiting) => return,
            Some(Poll::Ready((verdict, device))) => {
                self.verdicts.push(verdict);
                self.device = device.or(self.device.take());
            }
            Some(Poll::Abandoned) => self.verdicts.push(Verdict::Failed("ptxplay panicked".into())),
            None => {}
        }
        self.task = self.cases.get(self.verdicts.len()).filter(|_| !self.is_over()).cloned().map(
            |(name, text)| {
                let (runner, options) = (self.runner.clone(), self.options.clone());
                Task::spawn(ctx, async move || {
                    let run = async {
                        let job = Job::from_toml(&name, &text, &MemoryFiles::default())?;
                        runner.run(job, &options, &Control::default()).await
                    };
                    match run.await {
                        Ok(outcome) => {
                            let wrong = outcome.mismatches.first().map(ToString::to_string);
                            (wrong.map_or(Verdict::Passed, Verdict::Failed), Some(outcome.device))
                        }
                        Err(error) if error.kind() == ErrorKind::Unavailable => {
                            (Verdict::Unavailable(error.summary()), None)
                        }
                        Err(error) => (Verdict::Failed(error.summary()), None),
                    }
                })
            },
        );
    }

    pub fn is_over(&self) -> bool {
        self.verdicts.len() == self.cases.len()
            || matches!(self.verdicts.last(), Some(Verdict::Unavailable(_)))
    }

    pub fn progress(&self) -> (usize, usize) {
        (self.verdicts.len(), self.cases.len())
    }

    pub fn passed(&self) -> usize {
        self.verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Passed)).count()
    }

    pub fn report(&self) -> String {
        let place = if cfg!(target_arch = "wasm32") { "a browser" } else { std::env::consts::OS };
        let mut text = format!(
            "ptxplay {} on {place}\nDevice: {}\nLimits: {:?}\n{} of {} cases passed\n",
            env!("CARGO_PKG_VERSION"),
            self.device.as_deref().unwrap_or("none"),
            self.options.limits,
            self.passed(),
            self.cases.len(),
        );
        let mut each = Vec::from_iter(self.cases.iter().zip(&self.verdicts));
        each.sort_by_key(|(_, verdict)| matches!(verdict, Verdict::Passed));
        for ((name, _), verdict) in each {
            _ = match verdict {
                Verdict::Passed => write!(text, "\nok      {name}"),
                Verdict::Failed(why) => write!(text, "\nFAILED  {name}: {why}"),
                Verdict::Unavailable(why) => write!(text, "\nNothing was tested: {why}"),
            };
        }
        text
    }
}
