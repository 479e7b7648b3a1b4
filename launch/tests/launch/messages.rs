//! What crosses from a worker to a page arrives as it was sent.

use std::fmt::Debug;

use ptxplay_launch::{Array, Element, Marks, Problem, Verdict};
use ptxplay_runtime::{Engine, ErrorKind, Limits, Options, Specialise};
use ptxplay_translator::{Math, Routes};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{job, launch, run};

/// Gives the length of the message.
#[track_caller]
fn round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) -> usize {
    let mut message = Vec::new();
    ciborium::into_writer(value, &mut message).unwrap();
    assert_eq!(&ciborium::from_reader::<T, _>(&message[..]).unwrap(), value);
    message.len()
}

#[test]
fn an_array_goes_as_plain_bytes() {
    for &element in Element::ALL {
        let array = Array::new(element, &[2, 4000], vec![200; 8000 * element.bytes()]).unwrap();
        assert!(round_trip(&array) < array.bytes().len() + 50);
    }
    round_trip(&Array::new(Element::F32, &[3, 0], Vec::new()).unwrap());
}

#[test]
fn options_mismatches_and_marks_arrive_whole() {
    let mut options = Options::on(Engine::Cuda);
    (options.limits, options.specialise) = (Limits::Baseline, Specialise::WhenSteady);
    (options.math, options.force) = (Some(Math::Exact), Routes::default().with("heap").unwrap());
    round_trip(&(options, ErrorKind::Untranslatable));

    let keys = "buffers.x = { type = 'u32', shape = [1] }\nexpect.buffers.x.values = [2]";
    let job = job(&(keys.to_owned() + &launch("count", 1, "'x', 1"))).unwrap();
    round_trip(&run(job, &Options::on(Engine::Sim)).unwrap().mismatches[0]);

    let (mut marks, mut problem) = (Marks::default(), Problem::default());
    problem.line = Some(3);
    marks.refusals.push(problem.clone());
    marks.measures.push(("loads".to_owned(), 1.5));
    round_trip(&(marks, Verdict::Failed(problem)));
}
