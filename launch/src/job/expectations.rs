//! `[expect]`, with its arrays read.

use ptxplay_source::suggest;

use super::arguments::find_slot;
use super::{Slot, all, fill};
use crate::compare::Rule;
use crate::{Array, Expect, ExpectedBuffer, Files, Mismatch, Outcome, compare};
use ptxplay_runtime::{Message, Result};

#[derive(Debug)]
pub(crate) struct Expectations {
    buffers: Vec<(String, Rule, Option<Array>)>,
    printed: Option<Vec<String>>,
    pub fault: Option<String>,
}

impl Expectations {
    pub(super) fn new(
        expect: &Expect,
        slots: &[Slot],
        files: &dyn Files,
        notes: &mut Vec<Message>,
    ) -> Result<Self> {
        if let Some(name) =
            expect.fault.as_deref().filter(|name| !ptxplay_runtime::FAULT_NAMES.contains(name))
        {
            let error = Message::error(format!("no kind of fault is called `{name}`"));
            return Err(error
                .help(suggest(name, ptxplay_runtime::FAULT_NAMES))
                .at("expect.fault")
                .into());
        }
        let buffers = all(expect.buffers.iter().map(|expected| {
            let ExpectedBuffer { name, contents, atol, rtol, sorted } = expected;
            let key = format!("expect.buffers.{name}");
            let slot = find_slot(slots, name).map_err(|error| error.at(&key))?;
            let array =
                fill::read(contents, slot, files, &format!("{key}.{}", contents.key()), notes)?;
            let tolerance = atol.or(*rtol).map(|_| (atol.unwrap_or(0.0), rtol.unwrap_or(0.0)));
            Ok((name.clone(), Rule { tolerance, sorted: *sorted }, array))
        }))?;
        Ok(Self { buffers, printed: expect.printed.clone(), fault: expect.fault.clone() })
    }

    /// Records how a run that ended without a fault compares.
    pub fn judge(&self, outcome: &mut Outcome) {
        let buffers = self.buffers.iter().filter_map(|(name, rule, want)| {
            Some(compare::arrays(name, outcome.buffer(name)?, want.as_ref()?, *rule))
        });
        let printed = self.printed.as_ref().map(|want| compare::lines(&outcome.printed, want));
        let fault = self.fault.as_ref().map(|name| {
            Some(Mismatch::new(format!("the run should have ended in the fault `{name}`")))
        });
        let verdicts: Vec<_> = buffers.chain(printed).chain(fault).collect();
        let given = self.buffers.iter().filter(|(.., want)| want.is_some());
        outcome.expected_buffers = given.map(|(name, ..)| name.clone()).collect();
        outcome.expectations = verdicts.len();
        outcome.mismatches = verdicts.into_iter().flatten().collect();
    }

    /// The contents that the buffer `name` must have.
    pub fn wanted(&self, name: &str) -> Option<&Array> {
        self.buffers.iter().find(|(known, ..)| known == name)?.2.as_ref()
    }

    pub fn first_mismatch(&self, got: &[(String, Array)], printed: &[String]) -> Option<Mismatch> {
        let buffer = self.buffers.iter().find_map(|(name, rule, want)| {
            let (_, got) = got.iter().find(|(known, _)| known == name)?;
            compare::arrays(name, got, want.as_ref()?, *rule)
        });
        buffer.or_else(|| compare::lines(printed, self.printed.as_ref()?))
    }

    pub fn compare(&self, got: &Outcome, want: &Outcome) -> Vec<Mismatch> {
        let buffers = got.buffers.iter().filter_map(|(name, array)| {
            let rule = self.buffers.iter().find(|(known, ..)| known == name).map(|entry| entry.1);
            let rule = rule.or_else(|| self.buffers.is_empty().then(Rule::default))?;
            compare::arrays(name, array, want.buffer(name)?, rule)
        });
        buffers.chain(compare::lines(&got.printed, &want.printed)).collect()
    }
}
