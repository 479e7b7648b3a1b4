// The lanes that a thread's warp has: the last warp of a block may lack some.
fn lanes_of_warp(thread: u32) -> u32 {
    return 0xffffffffu >> (32u - min(BLOCK_THREADS - (thread & ~31u), 32u));
}

// Only a warp's lanes need to meet here, but WGSL has no barrier for so few.
fn warp_barrier() {
    workgroupBarrier();
}

fn warp_storage_barrier() {
    storageBarrier();
}

var<workgroup> block_votes: atomic<u32>;

fn open_vote(thread: u32) {
    if thread == 0u {
        atomicStore(&block_votes, 0u);
    }
}

fn cast_vote(vote: bool) {
    atomicAdd(&block_votes, select(0x10000u, 1u, vote));
}

fn count_votes() -> u32 {
    return workgroupUniformLoad(&block_votes);
}

// naga 28 and earlier refuse that load of an atomic, so for them one thread copies it first.
var<workgroup> copied_votes: u32;

fn copy_votes(thread: u32) {
    if thread == 0u {
        copied_votes = atomicLoad(&block_votes);
    }
}

fn count_copied_votes() -> u32 {
    return workgroupUniformLoad(&copied_votes);
}

// Nonzero once a subgroup has turned out not to be the warp that the kernel named.
var<private> lanes_missing: u32;

var<private> own_lane: u32;

fn confirm_lanes(size: u32, lane: u32, invocation: u32) {
    lanes_missing = (size ^ 32u) | (lane ^ (invocation % 32u));
}

// The lanes of `mask` that exist, which must all be here.
fn subgroup_members(mask: u32, thread: u32) -> u32 {
    let members = select(mask & lanes_of_warp(thread), mask, BLOCK_THREADS % 32u == 0u);
    lanes_missing |= members & ~subgroupBallot(true).x;
    return members;
}

fn subgroup_ballot(vote: bool) -> u32 {
    return subgroupBallot(vote).x;
}

fn subgroup_word(word: u32, lane: u32) -> u32 {
    return subgroupShuffle(word, lane);
}

var<private> clock_ticks: u32;

// WGSL has no clock. This one only goes forward, so that a wait on it ends.
fn clock_tick() -> vec2<u32> {
    clock_ticks++;
    return vec2(clock_ticks << 10u, clock_ticks >> 22u);
}
