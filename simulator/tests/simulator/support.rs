//! Kernels that are written as a body alone.

use ptxplay_ptx::{AddressMap, AllocationId, Fault, Module};
use ptxplay_simulator::{Launch, Memory, Program, Simulation, Stage, Timeline};

/// The words of the one buffer, `out`. They start as zeros.
pub const WORDS: usize = 4096;

/// Every body finds these set: the thread `%t`, the block `%b`, the buffer `%out`, the thread's
/// own word of it `%own`, and its own word `%s` of the shared array `tile`. `ITEMS` and `BODY` are
/// replaced.
const FRAME: &str = ".version 8.0
.target sm_90
.address_size 64
.shared .align 16 .b8 tile[8192];
ITEMS
.entry test(.param .u64 out) {
.reg .b32 %t, %b, %s, %r<40>; .reg .b64 %out, %own, %d<20>; .reg .pred %p, %q;
mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; ld.param.u64 %out, [out]; mad.wide.u32 %own, %t, 4, %out;
mov.u32 %s, tile; mad.lo.u32 %s, %t, 4, %s;
BODY
ret;
}";

pub struct Kernel {
    text: String,
    module: Module,
    addresses: AddressMap,
    pub program: Program,
    pub launch: Launch,
}

impl Kernel {
    pub fn new(blocks: u32, threads: u32, body: &str) -> Self {
        Self::with_items(blocks, threads, "", body)
    }

    /// `items` stand before the kernel.
    pub fn with_items(blocks: u32, threads: u32, items: &str, body: &str) -> Self {
        let text = FRAME.replace("ITEMS", items).replace("BODY", body);
        let module = ptxplay_ptx::parse(&text).unwrap().remove(0);
        let addresses = AddressMap::new(&module, 1).unwrap();
        let program = Program::new(&module, module.kernels().next().unwrap(), &addresses).unwrap();
        let out = addresses.address(addresses.buffer(0)).to_le_bytes().to_vec();
        let launch = Launch::new([blocks, 1, 1], [threads, 1, 1], vec![out]);
        Self { text, module, addresses, program, launch }
    }

    /// The number of the first line that holds `mark`.
    pub fn line(&self, mark: &str) -> u32 {
        self.text.lines().position(|line| line.contains(mark)).unwrap() as u32 + 1
    }

    pub fn out(&self) -> AllocationId {
        self.addresses.buffer(0)
    }

    pub fn memory(&self, first_words: &[u32]) -> Memory {
        let mut bytes: Vec<_> = first_words.iter().flat_map(|word| word.to_le_bytes()).collect();
        bytes.resize(4 * WORDS, 0);
        let mut memory = Memory::new(&self.module, self.addresses.clone());
        memory.set(self.out(), bytes);
        memory
    }

    pub fn words(&self, memory: &Memory) -> Vec<u32> {
        memory
            .bytes(self.out())
            .as_chunks()
            .0
            .iter()
            .map(|&word| u32::from_le_bytes(word))
            .collect()
    }

    /// The buffer after a run in slices of `steps`, and the run's count of thread-instructions.
    pub fn run_sliced(&self, first_words: &[u32], steps: u64) -> Result<(Vec<u32>, u64), Fault> {
        let mut memory = self.memory(first_words);
        let mut simulation = Simulation::new(&self.program, self.launch.clone()).unwrap();
        while !simulation.run(&mut memory, steps)? {}
        Ok((self.words(&memory), simulation.thread_instructions()))
    }

    pub fn run(&self) -> Result<Vec<u32>, Fault> {
        Ok(self.run_sliced(&[], u64::MAX)?.0)
    }

    /// The launch, as a stage for each of `repeats`.
    pub fn timeline(&self, repeats: &[u32]) -> Timeline {
        let stage = |&repeat: &u32| Stage::new(&self.program, self.launch.clone(), repeat).unwrap();
        Timeline::new(self.memory(&[]), repeats.iter().map(stage).collect())
    }
}
