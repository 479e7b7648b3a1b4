// Named barriers count whole warps. One thread keeps their books, between the halves of a round.

struct NamedBarrier {
    arrived: u32,
    // In threads; 0 for all that are live.
    needed: u32,
    votes: u32,
    waiting_warps: u32,
}

var<workgroup> named_barriers: array<NamedBarrier, 16>;

// For each warp: the round in which it was last let go, or `WARP_HELD`, and the votes.
var<workgroup> warp_releases: array<vec2<u32>, BLOCK_WARPS>;

const WARP_HELD = 0xffffffffu;

fn named_detail(vote: bool, number: u32, threads: u32, waits: bool) -> u32 {
    return (threads << 8u) | (u32(waits) << 5u) | (u32(vote) << 4u) | (number & 15u);
}

fn start_named(thread: u32) {
    if thread == 0u {
        named_barriers = array<NamedBarrier, 16>();
        warp_releases = array<vec2<u32>, BLOCK_WARPS>();
    }
}

fn open_if_full(number: u32, live_threads: u32, round_number: u32) {
    let books = named_barriers[number];
    if books.arrived != 0u && books.arrived >= select(books.needed, live_threads, books.needed == 0u) {
        for (var rest = books.waiting_warps; rest != 0u; rest &= rest - 1u) {
            warp_releases[firstTrailingBit(rest)] = vec2(round_number, books.votes);
        }
        named_barriers[number] = NamedBarrier();
    }
}

fn schedule_named(w: vec4<u32>) {
    if w.y != 0u {
        return;
    }
    var live_threads = 0u;
    for (var warp = 0u; warp < BLOCK_WARPS; warp++) {
        live_threads += 32u * u32(atomicLoad(&lane_masks[masks_at(w.x, 32u * warp)]) != 0u);
    }
    for (var warp = 0u; warp < BLOCK_WARPS; warp++) {
        let at = masks_at(w.x, 32u * warp);
        let lanes = atomicLoad(&lane_masks[at + 3u]);
        if lanes == 0u || lanes != atomicLoad(&lane_masks[at]) || warp_releases[warp].x >= w.x {
            continue;
        }
        let first = wait_details[32u * warp + firstTrailingBit(lanes)];
        let number = first & 15u;
        for (var rest = lanes; rest != 0u; rest &= rest - 1u) {
            let vote = wait_details[32u * warp + firstTrailingBit(rest)] & 16u;
            named_barriers[number].votes += select(0x10000u, 1u, vote != 0u);
        }
        let waits = (first & 32u) != 0u;
        named_barriers[number].arrived += 32u;
        named_barriers[number].needed = first >> 8u;
        named_barriers[number].waiting_warps |= u32(waits) << warp;
        warp_releases[warp] = vec2(select(w.x, WARP_HELD, waits), 0u);
        open_if_full(number, live_threads, w.x);
    }
    // A barrier also fills when the warps that it waits for exit.
    for (var number = 0u; number < 16u; number++) {
        open_if_full(number, live_threads, w.x);
    }
}

fn poll_named(w: vec4<u32>) -> vec2<u32> {
    let release = warp_releases[w.y / 32u];
    return select(vec2(0u), vec2(1u, release.y), w.z == WAIT_NAMED && release.x == w.x);
}
