//! A work as the store and links hold it. Version 1 must stay readable: add only optional fields.

pub mod archive;
pub mod link;

use ptxplay_launch::View;
use ptxplay_runtime::{Engine, Limits, Options};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    version: u32,
    pub name: String,
    /// The gallery entry that it started from.
    pub entry: Option<String>,
    /// A self-contained launch file.
    pub launch: String,
    #[serde(default)]
    pub settings: Settings,
    pub view: Option<View>,
    /// Whether it came from a stranger and has yet to be run.
    #[serde(default)]
    pub waits: bool,
    /// Whether its PTX was edited by hand.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_hand: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<Attempt>,
    /// In a link: whether it sets an exercise, and so gives way to the reader's own code.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_handout: bool,
    /// In the store: the files that it holds from outside its launch file's folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outside: Vec<String>,
}

impl Saved {
    pub fn new(name: &str, launch: String, settings: Settings) -> Self {
        let name = name.to_owned();
        Self {
            version: VERSION,
            name,
            entry: None,
            launch,
            settings,
            view: None,
            waits: false,
            by_hand: false,
            attempt: None,
            is_handout: false,
            outside: Vec::new(),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it holds no map, so JSON can hold all of it")
    }

    /// # Errors
    /// A clause on why it cannot be read.
    pub fn from_json(json: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        let damaged = |error| format!("it is damaged ({error})");
        if serde_json::from_slice::<Head>(json).map_err(damaged)?.version > VERSION {
            return Err("it was saved by a newer ptxplay".to_owned());
        }
        serde_json::from_slice(json).map_err(damaged)
    }
}

/// How many checks passed, and how many there are.
pub type Score = [usize; 2];

/// What a stored work or a link says of the exercise that it answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    /// The name of an exercise that comes with the playground, which the work then leaves out; or
    /// the fingerprint of another.
    pub exercise: String,
    /// When it was last marked.
    pub score: Option<Score>,
    /// In the store: whether the code came in a link or a file, and has not been edited since.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_received: bool,
}

/// How to run, as far as the launch file does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub engine: EngineChoice,
    /// Whether the device is opened with WebGPU's minimum limits.
    pub baseline: bool,
    /// Iterations of loops that a thread may take, if not the usual number.
    pub loop_budget: Option<u32>,
}

/// The engines on offer wherever a link may be opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EngineChoice {
    #[default]
    Auto,
    Gpu,
    Sim,
}

impl Settings {
    pub fn options(self) -> Options {
        let mut options = Options::default();
        options.engine = match self.engine {
            EngineChoice::Auto => Engine::Auto,
            EngineChoice::Gpu => Engine::Gpu,
            EngineChoice::Sim => Engine::Sim,
        };
        options.limits = if self.baseline { Limits::Baseline } else { Limits::Adapter };
        options.loop_budget = self.loop_budget.unwrap_or(options.loop_budget);
        options.specialise = ptxplay_runtime::Specialise::WhenSteady;
        options
    }
}
