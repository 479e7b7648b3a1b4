// The state machine's rules of waiting. A round has two halves with a barrier between: threads
// post what they wait for in the first, and poll in the second. `w` is a waiter: the round's
// number, the thread's number, what it waits for, and a detail. A poll gives whether the wait is
// over, and its result. What is summed or merged has a copy for odd rounds and one for even
// rounds, so that one can be cleared while the other is read.

const GONE = 1u;

const WAIT_ROUND = 2u;

const WAIT_BLOCK = 3u;

const WAIT_VOTE = 4u;

const WAIT_WARP = 5u;

const WAIT_LANES = 6u;

const WAIT_CONVERGE = 7u;

const WAIT_NAMED = 8u;

const WAIT_EXCLUSIVE = 9u;

// The latest round in which some thread became ready.
var<workgroup> progress_round: atomic<u32>;

// The latest round in which some live thread was not at a barrier.
var<workgroup> absent_round: atomic<u32>;

var<workgroup> round_votes: array<atomic<u32>, 2>;

// For each warp and parity, masks of its lanes: the live ones, those that wait for a mask, those
// that wait to converge, and those at a named barrier.
var<workgroup> lane_masks: array<atomic<u32>, 8 * BLOCK_WARPS>;

var<workgroup> wait_details: array<u32, 32 * BLOCK_WARPS>;

// The thread that may next use each class of addresses.
var<workgroup> address_owners: array<atomic<u32>, 32>;

fn start_machine(thread: u32) {
    if thread == 0u {
        atomicStore(&progress_round, 0u);
        atomicStore(&absent_round, 0u);
        atomicStore(&round_votes[1], 0u);
    }
}

fn note_progress(round_number: u32, ready: bool) {
    if ready {
        atomicStore(&progress_round, round_number);
    }
}

fn latest_progress() -> u32 {
    return workgroupUniformLoad(&progress_round);
}

// naga 28 and earlier refuse that load of an atomic, so for them one thread copies it first.
var<workgroup> copied_round: u32;

fn copy_progress(thread: u32) {
    if thread == 0u {
        copied_round = atomicLoad(&progress_round);
    }
}

fn copied_progress() -> u32 {
    return workgroupUniformLoad(&copied_round);
}

fn poll_round(w: vec4<u32>) -> vec2<u32> {
    return vec2(u32(w.z == WAIT_ROUND), 0u);
}

fn post_block(w: vec4<u32>) {
    if w.z != GONE && w.z != WAIT_BLOCK && w.z != WAIT_VOTE {
        atomicStore(&absent_round, w.x);
    }
}

fn poll_block(w: vec4<u32>) -> vec2<u32> {
    return vec2(u32(w.z == WAIT_BLOCK && atomicLoad(&absent_round) != w.x), 0u);
}

fn post_vote(w: vec4<u32>) {
    if w.y == 0u {
        atomicStore(&round_votes[~w.x & 1u], 0u);
    }
    if w.z == WAIT_VOTE {
        atomicAdd(&round_votes[w.x & 1u], select(0x10000u, 1u, w.w != 0u));
    }
}

fn poll_vote(w: vec4<u32>) -> vec2<u32> {
    if w.z != WAIT_VOTE || atomicLoad(&absent_round) == w.x {
        return vec2(0u);
    }
    return vec2(1u, atomicLoad(&round_votes[w.x & 1u]));
}

// Where the masks of a thread's warp start for a round.
fn masks_at(round_number: u32, thread: u32) -> u32 {
    return thread / 32u * 8u + (round_number & 1u) * 4u;
}

fn clear_masks(round_number: u32, thread: u32) {
    if thread % 32u == 0u {
        let at = masks_at(round_number, thread);
        atomicStore(&lane_masks[at], 0u);
        atomicStore(&lane_masks[at + 1u], 0u);
        atomicStore(&lane_masks[at + 2u], 0u);
        atomicStore(&lane_masks[at + 3u], 0u);
    }
}

fn start_lanes(thread: u32) {
    clear_masks(1u, thread);
}

fn post_lanes(w: vec4<u32>) {
    clear_masks(w.x + 1u, w.y);
    let at = masks_at(w.x, w.y);
    let lane = 1u << (w.y % 32u);
    if w.z != GONE {
        atomicOr(&lane_masks[at], lane);
    }
    if w.z >= WAIT_WARP && w.z <= WAIT_NAMED {
        atomicOr(&lane_masks[at + max(w.z - WAIT_WARP, 1u)], lane);
    }
}

fn post_detail(w: vec4<u32>) {
    wait_details[w.y] = w.w;
}

fn poll_warp(w: vec4<u32>) -> vec2<u32> {
    let at = masks_at(w.x, w.y);
    let live = atomicLoad(&lane_masks[at]);
    let all_here = w.z == WAIT_WARP && atomicLoad(&lane_masks[at + 1u]) == live;
    return select(vec2(0u), vec2(1u, live), all_here);
}

// Over when each live lane of the mask waits with the same mask.
fn poll_lanes(w: vec4<u32>) -> vec2<u32> {
    let at = masks_at(w.x, w.y);
    let members = w.w & atomicLoad(&lane_masks[at]);
    if w.z != WAIT_LANES || (members & ~atomicLoad(&lane_masks[at + 1u])) != 0u {
        return vec2(0u);
    }
    var agreed = true;
    for (var rest = members; rest != 0u; rest &= rest - 1u) {
        agreed &= wait_details[(w.y & ~31u) + firstTrailingBit(rest)] == w.w;
    }
    return select(vec2(0u), vec2(1u, members), agreed);
}

// Of the lanes that wait to converge, those at the earliest point go on.
fn poll_converge(w: vec4<u32>) -> vec2<u32> {
    if w.z != WAIT_CONVERGE {
        return vec2(0u);
    }
    var earliest = true;
    var together = 0u;
    let waiting = atomicLoad(&lane_masks[masks_at(w.x, w.y) + 2u]);
    for (var rest = waiting; rest != 0u; rest &= rest - 1u) {
        let lane = firstTrailingBit(rest);
        let point = wait_details[(w.y & ~31u) + lane];
        earliest &= point >= w.w;
        together |= u32(point == w.w) << lane;
    }
    return select(vec2(0u), vec2(1u, together), earliest);
}

// A thread that has just run makes no claim, so that one that spins lets others have a turn.
fn post_exclusive(w: vec4<u32>, ran: bool) {
    if w.z == WAIT_EXCLUSIVE {
        note_progress(w.x, true);
        if !ran {
            atomicStore(&address_owners[w.w / 8u % 32u], w.y);
        }
    }
}

fn poll_exclusive(w: vec4<u32>) -> vec2<u32> {
    let owner = atomicLoad(&address_owners[w.w / 8u % 32u]);
    return vec2(u32(w.z == WAIT_EXCLUSIVE && owner == w.y), 0u);
}
