//! Runs sample cases on this machine's GPU, against results recorded on NVIDIA hardware.

use std::fmt::Write;

use ptxplay_runtime::{ErrorKind, Options};

use super::fetches::Fetches;
use crate::client::{Client, Pending, Poll, Waker};
use crate::host::Host;
use crate::protocol::{Failure, Outcome, TestCase};
use crate::saved::{EngineChoice, Settings};

/// Pairs of a name and a self-contained launch file, which a test keeps true to `conformance/`.
/// A page fetches them when they are wanted, to keep its first load small.
fn fetch_cases(waker: &Waker, host: &mut dyn Host) -> Fetches {
    let mut fetches = Fetches::default();
    if cfg!(target_arch = "wasm32") {
        fetches.add(waker, host, CASES, CASES);
    } else {
        fetches.insert(CASES, include_bytes!("device_cases.json").to_vec());
    }
    fetches
}

const CASES: &str = "device_cases.json";

pub enum Verdict {
    Passed,
    /// It gave a wrong result or an error.
    Failed(String),
    /// There is no GPU to test.
    Unavailable(String),
}

pub struct DeviceTest {
    client: Client,
    options: Options,
    /// Until the cases have come.
    fetches: Option<Fetches>,
    cases: Vec<(String, String)>,
    verdicts: Vec<Verdict>,
    device: Option<String>,
    pending: Option<Pending<Result<Outcome, Failure>>>,
}

impl DeviceTest {
    pub fn new(client: &Client, host: &mut dyn Host, settings: Settings) -> Self {
        let options =
            Settings { engine: EngineChoice::Gpu, loop_budget: None, ..settings }.options();
        let (fetches, cases) = (Some(fetch_cases(&client.waker(), host)), Vec::new());
        Self {
            client: client.clone(),
            options,
            fetches,
            cases,
            verdicts: Vec::new(),
            device: None,
            pending: None,
        }
    }

    /// Takes the last case's verdict, and starts the next.
    ///
    /// # Errors
    /// Why the cases could not be loaded.
    pub fn advance(&mut self) -> Result<(), String> {
        if let Some(fetches) = &mut self.fetches {
            let Some(arrived) = fetches.poll() else { return Ok(()) };
            let json = arrived?.remove(0).bytes;
            self.cases = serde_json::from_slice(&json).map_err(|why| format!("{CASES}: {why}"))?;
            self.fetches = None;
        }
        let verdict = match self.pending.as_ref().map(Pending::poll) {
            None => None,
            Some(Poll::Waiting) => return Ok(()),
            Some(Poll::Ready(Ok(outcome))) => {
                self.device = Some(outcome.device);
                let wrong = outcome.mismatches.first().map(ToString::to_string);
                Some(wrong.map_or(Verdict::Passed, Verdict::Failed))
            }
            Some(Poll::Ready(Err(failure))) if failure.kind == ErrorKind::Unavailable => {
                Some(Verdict::Unavailable(failure.summary().to_owned()))
            }
            Some(Poll::Ready(Err(failure))) => Some(Verdict::Failed(failure.summary().to_owned())),
            Some(Poll::Abandoned) => Some(Verdict::Failed(self.client.why_abandoned())),
        };
        self.verdicts.extend(verdict);
        let next = self.cases.get(self.verdicts.len()).filter(|_| !self.is_over()).cloned();
        let options = self.options.clone();
        self.pending = next.map(|(name, text)| self.client.call(TestCase { name, text, options }));
        Ok(())
    }

    pub fn is_over(&self) -> bool {
        (self.fetches.is_none() && self.verdicts.len() == self.cases.len())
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
