struct Args {
    param_3: u32,
    keys_bytes: u32,
    table_bytes: u32,
    found_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read> table: array<u32>;
@group(0) @binding(3) var<storage, read_write> found: array<u32>;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation;
    start_budget(args.loop_budget, 1u);
    let r1 = block_x * 256u + thread;
    if i32(r1) < i32(args.param_3) {
        let r2 = keys[r1];
        let r3 = (r2 * 0x9e3779b1u) >> 21u;
        check((r1 < args.keys_bytes / 4u), 1u, r1, 0u);
        var r16 = 0u;
        var r5: u32;
        loop {
            if runaway(4u) {
                break;
            }
            let rd11 = (((r16 + r3) << 2u) & 8188u) >> 2u;
            r5 = table[rd11];
            let r16_1 = r16 + 1u;
            check((rd11 < args.table_bytes / 4u), 2u, rd11, 0u);
            if !(((r5 != r2) & (r5 != 0u)) & (r16_1 < 2048u)) {
                break;
            }
            r16 = r16_1;
        }
        let t = r1 < args.found_bytes / 4u;
        if t { found[r1] = u32(r5 == r2); }
        check(t, 3u, r1, 0u);
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
    report_budget();
}

fn start_budget(budget: u32, threads: u32) {
    let all_turns = min(budget, 0xffffffffu / threads) * threads;
    turns_left = min(all_turns, 4096u) + 1u;
    turns_in_reserve = all_turns - (turns_left - 1u);
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine & (first_fault.x == 0u));
}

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

// Another thread may have written the record, for a fault that came of this one leaving its loop.
fn report_budget() {
    if first_fault.x != 0u && turns_in_reserve == 0u {
        atomicOr(&report[0], 8u);
    }
}

// The budget is handed out in parts, and each time the launch may be found to have faulted.
var<private> turns_left: u32;

var<private> turns_in_reserve: u32;

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;
