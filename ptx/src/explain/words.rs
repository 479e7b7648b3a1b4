//! What the words outside mnemonics mean.

use super::suffixes::{of_space, of_type};
use crate::read::special::{SCALARS, VECTORS};
use crate::{Axis, Space, Special, Type};

#[rustfmt::skip]
const DIRECTIVES: &[(&str, &str)] = &[
    ("version", "The version of the PTX language that this file uses."),
    ("target", "The oldest kind of GPU that can run this file."),
    ("address_size", "How many bits a pointer has."),
    ("entry", "Begins a kernel: a `__global__` function, which every thread of a launch runs."),
    ("func", "Begins a `__device__` function, which kernels call."),
    ("visible", "Other files, and the host, may use this name."),
    ("extern", "Defined elsewhere. For shared memory, the launch gives the size."),
    ("weak", "Another file may define this too."),
    ("reg", "Declares registers: a thread's own variables. `%r<4>` declares `%r0` to `%r3`."),
    ("align", "The address is a multiple of this number."),
    ("ptr", "This parameter is a pointer."),
    ("loc", "The file, line and column of the source that the next instructions came from."),
    ("file", "Gives a source file the number that `.loc` uses."),
    ("maxntid", "The most threads that a block of this kernel may have."),
    ("reqntid", "The block size that this kernel must be launched with."),
    ("minnctapersm", "Asks the assembler to leave room for this many blocks on a multiprocessor."),
    ("maxnreg", "The most registers that the assembler may give a thread."),
    ("pragma", "A hint to the assembler. It changes no result."),
    ("section", "Data for debuggers."),
    ("branchtargets", "The labels that a `brx.idx` chooses from."),
    ("callprototype", "The parameters of a function that is called through a pointer."),
];

pub(super) fn describe(word: &str) -> Option<String> {
    if let Some(name) = word.strip_prefix('.') {
        let directive = DIRECTIVES.iter().find(|(known, _)| *known == name);
        return (directive.map(|(_, text)| (*text).to_owned()))
            .or_else(|| Space::named(name).map(|space| format!("Declared in {}.", of_space(space))))
            .or_else(|| Type::named(name).map(|ty| format!("Holds {}.", of_type(ty))));
    }
    float(word).or_else(|| special(word).map(of_special))
}

fn float(word: &str) -> Option<String> {
    let (prefix, digits) = word.split_at_checked(2)?;
    let bits = u64::from_str_radix(digits, 16).ok()?;
    let value = match (prefix, digits.len()) {
        ("0f" | "0F", 8) => format!("`float` {:?}", f32::from_bits(bits as u32)),
        ("0d" | "0D", 16) => format!("`double` {:?}", f64::from_bits(bits)),
        _ => return None,
    };
    Some(format!("The {value}, written as its bits."))
}

fn special(word: &str) -> Option<Special> {
    let Some((name, axis)) = word.split_once('.') else {
        return SCALARS.iter().find(|(known, _)| *known == word).map(|&(_, special)| special);
    };
    let axis = [Axis::X, Axis::Y, Axis::Z].into_iter().find(|&known| letter(known) == axis)?;
    VECTORS.iter().find(|(known, _)| *known == name).map(|(_, component)| component(axis))
}

fn letter(axis: Axis) -> &'static str {
    match axis {
        Axis::X => "x",
        Axis::Y => "y",
        Axis::Z => "z",
    }
}

fn of_special(special: Special) -> String {
    use Special::*;
    let along =
        |what: &str, name: &str, axis| format!("{what}: `{name}.{}` in CUDA.", letter(axis));
    let mask = |lanes: &str| format!("A mask with a bit for {lanes}.");
    match special {
        Tid(axis) => along("This thread's place in its block", "threadIdx", axis),
        Ntid(axis) => along("The size of a block, in threads", "blockDim", axis),
        Ctaid(axis) => along("This block's place in the grid", "blockIdx", axis),
        Nctaid(axis) => along("The size of the grid, in blocks", "gridDim", axis),
        Laneid => "This thread's place in its warp, from 0 to 31.".into(),
        Warpid => "The slot that this warp has on its multiprocessor.".into(),
        Nwarpid => "How many slots for warps a multiprocessor has.".into(),
        Smid => "The multiprocessor that runs this block.".into(),
        Nsmid => "How many multiprocessors the GPU numbers.".into(),
        Gridid => "The number of this launch.".into(),
        LanemaskEq => mask("this lane"),
        LanemaskLe => mask("this lane and each lower one"),
        LanemaskLt => mask("each lower lane"),
        LanemaskGe => mask("this lane and each higher one"),
        LanemaskGt => mask("each higher lane"),
        Clock | ClockHi | Clock64 => "A counter of clock cycles.".into(),
        Globaltimer | GlobaltimerLo | GlobaltimerHi => "A timer, in nanoseconds.".into(),
        DynamicSmemSize => "The bytes of shared memory that the launch asked for.".into(),
        TotalSmemSize => "The bytes of shared memory that this block has in all.".into(),
    }
}
