struct Args {
    param_2: u32,
    param_3: u32,
    grid_x: u32,
    rolls_bytes: u32,
    counts_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> rolls: array<u32>;
@group(0) @binding(2) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> report: array<atomic<u32>>;
var<workgroup> own: array<atomic<u32>, 52>;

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
    let p1 = thread < 50u;
    if p1 {
        if p1 { atomicStore(&own[thread], 0u); }
        check(p1, 1u, thread, 0u);
    }
    workgroupBarrier();
    let r68 = block_x * 256u + thread;
    if i32(r68) < i32(args.param_2) {
        let r7 = args.grid_x * 256u;
        if 0i < i32(args.param_3) {
            let r10 = args.param_3 - 1u;
            let r11 = args.param_3 & 3u;
            let r12 = args.param_3 - r11;
            var r68_1 = r68;
            loop {
                if runaway(13u) {
                    break;
                }
                let r14 = r68_1 << 3u;
                var r74: u32;
                var r76: u32;
                if r10 < 3u {
                    r74 = 0u;
                    r76 = 0u;
                } else {
                    var r74_1 = 0u;
                    var r76_1 = 0u;
                    var rd16 = r14 + 3u;
                    var r72 = r12;
                    loop {
                        if runaway(12u) {
                            break;
                        }
                        let t = rd16 - 3u;
                        let t_1 = four_bytes(rolls[t >> 2u], rolls[rd16 >> 2u], t);
                        let t_2 = rd16 - 2u;
                        let t_3 = rd16 - 1u;
                        let r51 = (t_1 >> 16u) & 255u;
                        let r53 = t_1 >> 24u;
                        let r76_2 = r76_1 + (t_1 & 255u) + ((t_1 >> 8u) & 255u) + r51 + r53;
                        let r74_2 = r74_1 + 4u;
                        let t_4 = rd16 + 4u;
                        let r72_1 = r72 - 4u;
                        let p7 = r72_1 != 0u;
                        if !((t < args.rolls_bytes) & (rd16 < args.rolls_bytes)) {
                            check((t < args.rolls_bytes), 2u, t, 0u);
                            check((t_2 < args.rolls_bytes), 3u, t_2, 0u);
                            check((t_3 < args.rolls_bytes), 4u, t_3, 0u);
                            check((rd16 < args.rolls_bytes), 5u, rd16, 0u);
                        }
                        if !p7 {
                            r74 = r74_2;
                            r76 = r76_2;
                            break;
                        }
                        r74_1 = r74_2;
                        r76_1 = r76_2;
                        rd16 = t_4;
                        r72 = r72_1;
                    }
                }
                var r76_3: u32;
                if r11 == 0u {
                    r76_3 = r76;
                } else {
                    let r24 = r74 + r14;
                    let r76_4 = r76 + ((rolls[r24 >> 2u] >> ((r24 * 8u) & 31u)) & 255u);
                    check((r24 < args.rolls_bytes), 6u, r24, 0u);
                    if r11 == 1u {
                        r76_3 = r76_4;
                    } else {
                        let r55 = r24 + 1u;
                        let r76_5 = r76_4 + ((rolls[r55 >> 2u] >> ((r55 * 8u) & 31u)) & 255u);
                        check((r55 < args.rolls_bytes), 7u, r55, 0u);
                        if r11 == 2u {
                            r76_3 = r76_5;
                        } else {
                            let t_5 = r24 + 2u;
                            check((t_5 < args.rolls_bytes), 8u, t_5, 0u);
                            r76_3 = r76_5 + ((rolls[t_5 >> 2u] >> ((t_5 * 8u) & 31u)) & 255u);
                        }
                    }
                }
                let t_6 = u32(i32(r76_3 << 2u) >> 2u);
                let t_7 = t_6 < 50u;
                if t_7 { atomicAdd(&own[t_6], 1u); }
                let r68_2 = r68_1 + r7;
                check(t_7, 9u, t_6, 0u);
                if i32(r68_2) >= i32(args.param_2) {
                    break;
                }
                r68_1 = r68_2;
            }
        } else {
            var r68_3 = r68;
            loop {
                if runaway(14u) {
                    break;
                }
                atomicAdd(&own[0], 1u);
                let r68_4 = r68_3 + r7;
                if i32(r68_4) >= i32(args.param_2) {
                    break;
                }
                r68_3 = r68_4;
            }
        }
    }
    workgroupBarrier();
    if thread <= 49u {
        let t_8 = args.counts_bytes / 4u;
        let t_9 = thread < t_8;
        if t_9 { atomicAdd(&counts[thread], atomicLoad(&own[select(0u, thread, p1)])); }
        if !(p1 & t_9) {
            check((thread < 50u), 10u, thread, 0u);
            check((thread < t_8), 11u, thread, 0u);
        }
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

// The four bytes that start at byte `index % 4` of `low`, and go on into `high`.
fn four_bytes(low: u32, high: u32, index: u32) -> u32 {
    let shift = (index * 8u) & 31u;
    return (low >> shift) | ((high << 1u) << (31u - shift));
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
