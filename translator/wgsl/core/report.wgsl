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

// Another thread may have written the record, for a fault that came of this one leaving its loop.
fn report_budget() {
    if first_fault.x != 0u && turns_in_reserve == 0u {
        atomicOr(&report[0], 8u);
    }
}

// Charges the budget for work that is no loop of the kernel's.
fn spend_turns(turns: u32) {
    if turns >= 64u && turns_left != 0u {
        let left = turns_in_reserve + (turns_left - 1u);
        turns_in_reserve = left - min(left, turns);
        turns_left = 1u;
    }
}

// Gives where the record's arguments go, which is past the report's end if it is full.
fn print_begin(format: vec2<u32>, words: u32) -> u32 {
    let room = arrayLength(&report);
    if atomicLoad(&report[8]) > room {
        return room;
    }
    let at = 9u + atomicAdd(&report[8], words + 3u);
    print_word(at, 0u, words);
    print_word(at, 1u, format.x);
    print_word(at, 2u, format.y);
    return at + 3u;
}

fn print_word(record: u32, index: u32, word: u32) {
    if record + index < arrayLength(&report) {
        atomicStore(&report[record + index], word);
    }
}

// Reads one more byte of a format. The state is 0 outside a conversion, 1 inside, 2 after a
// length of 8 bytes, and 3 after one of 4. Gives the next state, the size of the argument that this
// byte takes or 0, and whether that is a string.
fn format_step(state: u32, byte: u32, pointer_bytes: u32) -> vec4<u32> {
    if state == 0u {
        return vec4(u32(byte == 0x25u), 0u, 0u, 0u);
    }
    switch byte {
        // Flags, digits, the point and `h`.
        case 0x20u, 0x23u, 0x2bu, 0x2du, 0x2eu, 0x30u, 0x31u, 0x32u, 0x33u, 0x34u, 0x35u, 0x36u, 0x37u, 0x38u, 0x39u, 0x68u: {
            return vec4(state, 0u, 0u, 0u);
        }
        // `*`
        case 0x2au: {
            return vec4(state, 4u, 0u, 0u);
        }
        // `l`, `t` and `z` are as long as a pointer, but a second `l` is 8 bytes.
        case 0x6cu, 0x74u, 0x7au: {
            return vec4(select(3u, 2u, pointer_bytes == 8u || state == 3u), 0u, 0u, 0u);
        }
        // `L` and `j`
        case 0x4cu, 0x6au: {
            return vec4(2u, 0u, 0u, 0u);
        }
        // `X`, `d`, `i`, `o`, `u` and `x`
        case 0x58u, 0x64u, 0x69u, 0x6fu, 0x75u, 0x78u: {
            return vec4(0u, select(4u, 8u, state == 2u), 0u, 0u);
        }
        // `c`
        case 0x63u: {
            return vec4(0u, 4u, 0u, 0u);
        }
        // `A`, `E`, `F` and `G`, in either case.
        case 0x41u, 0x45u, 0x46u, 0x47u, 0x61u, 0x65u, 0x66u, 0x67u: {
            return vec4(0u, 8u, 0u, 0u);
        }
        // `p` and `s`
        case 0x70u, 0x73u: {
            return vec4(0u, pointer_bytes, u32(byte == 0x73u), 0u);
        }
        default: {}
    }
    return vec4(0u);
}

var<private> has_divided_by_zero: bool;

fn note_zero_divisor(is_zero: bool) {
    has_divided_by_zero |= is_zero;
}

// It is no fault, since NVIDIA hardware goes on too.
fn report_zero_divisor() {
    if has_divided_by_zero {
        atomicOr(&report[0], 512u);
    }
}
