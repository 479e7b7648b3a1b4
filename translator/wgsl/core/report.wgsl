// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine & (first_fault.x == 0u));
}

// The first invocation to get here with a fault writes the record.
fn report_fault(block: vec3<u32>, invocation: u32) {
    if first_fault.x != 0u && (atomicOr(&report[0], 1u) & 1u) == 0u {
        atomicStore(&report[1], first_fault.x);
        atomicStore(&report[2], first_fault.y);
        atomicStore(&report[3], first_fault.z);
        atomicStore(&report[4], invocation);
        atomicStore(&report[5], block.x);
        atomicStore(&report[6], block.y);
        atomicStore(&report[7], block.z);
    }
}

fn report_lanes() {
    if lanes_missing != 0u {
        atomicOr(&report[0], 2u);
    }
}

// A driver that has cut one of this invocation's loops cuts all later ones too.
fn report_cut_loops() {
    var steps = 0u;
    while steps < 3u + opaque_zero() {
        steps++;
    }
    if steps < 3u {
        atomicOr(&report[0], 4u);
    }
}

// The budget is handed out in parts, and each time the launch may be found to have faulted.
var<private> turns_left: u32;

var<private> turns_in_reserve: u32;

fn runaway(site: u32) -> bool {
    turns_left--;
    var spent = false;
    if turns_left == 0u {
        check(turns_in_reserve != 0u, site, 0u, 0u);
        spent = (first_fault.x | atomicLoad(&report[0])) != 0u;
        turns_left = select(min(turns_in_reserve, 4096u), 1u, spent);
        turns_in_reserve -= min(turns_in_reserve, turns_left);
    }
    return spent;
}

fn start_budget(budget: u32, threads: u32) {
    let all_turns = min(budget, 0xffffffffu / threads) * threads;
    turns_left = min(all_turns, 4096u) + 1u;
    turns_in_reserve = all_turns - (turns_left - 1u);
}

// Gives where the record's arguments go, which is past the report's end if it is full.
fn print_begin(format: vec2<u32>, words: u32) -> u32 {
    let room = arrayLength(&report);
    if atomicLoad(&report[8]) > room {
        return room;
    }
    let at = 9u + atomicAdd(&report[8], words + 3u);
    print_word(at, words);
    print_word(at + 1u, format.x);
    print_word(at + 2u, format.y);
    return at + 3u;
}

fn print_word(at: u32, word: u32) {
    if at < arrayLength(&report) {
        atomicStore(&report[at], word);
    }
}
