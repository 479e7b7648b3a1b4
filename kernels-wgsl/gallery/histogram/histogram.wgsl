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
        check(p1, 1u, thread, 0u);
        if p1 { atomicStore(&own[thread], 0u); }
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
                    let t = r14 + 3u;
                    var r74_1 = 0u;
                    var r76_1 = 0u;
                    var rd16 = t;
                    var rd16_1 = u32(i32(r14) >> 31u) + 256u + u32(t < 3u);
                    var r72 = r12;
                    loop {
                        if runaway(12u) {
                            break;
                        }
                        let t_1 = rd16 - 3u;
                        let t_2 = rd16_1 - 1u;
                        let t_3 = u32(t_1 < 0xfffffffdu);
                        let t_4 = rd16_1 - 257u;
                        let t_5 = t_4 + t_3 == 0u && t_1 < args.rolls_bytes;
                        check(t_5, 2u, t_1, t_2 + t_3);
                        let t_6 = select(0u, t_1, t_5);
                        let r48 = r76_1 + ((rolls[t_6 >> 2u] >> ((t_6 & 3u) * 8u)) & 255u);
                        let t_7 = rd16 - 2u;
                        let t_8 = u32(t_7 < 0xfffffffeu);
                        let t_9 = t_4 + t_8 == 0u && t_7 < args.rolls_bytes;
                        check(t_9, 3u, t_7, t_2 + t_8);
                        let t_10 = select(0u, t_7, t_9);
                        let r50 = r48 + ((rolls[t_10 >> 2u] >> ((t_10 & 3u) * 8u)) & 255u);
                        let t_11 = rd16 - 1u;
                        let t_12 = u32(t_11 < 0xffffffffu);
                        let t_13 = t_4 + t_12 == 0u && t_11 < args.rolls_bytes;
                        check(t_13, 4u, t_11, t_2 + t_12);
                        let t_14 = select(0u, t_11, t_13);
                        let r52 = r50 + ((rolls[t_14 >> 2u] >> ((t_14 & 3u) * 8u)) & 255u);
                        let t_15 = rd16_1 - 256u == 0u && rd16 < args.rolls_bytes;
                        check(t_15, 5u, rd16, rd16_1);
                        let t_16 = select(0u, rd16, t_15);
                        let r76_2 = r52 + ((rolls[t_16 >> 2u] >> ((t_16 & 3u) * 8u)) & 255u);
                        let r74_2 = r74_1 + 4u;
                        let t_17 = rd16 + 4u;
                        let t_18 = rd16_1 + u32(t_17 < 4u);
                        let r72_1 = r72 - 4u;
                        if r72_1 == 0u {
                            r74 = r74_2;
                            r76 = r76_2;
                            break;
                        }
                        r74_1 = r74_2;
                        r76_1 = r76_2;
                        rd16 = t_17;
                        rd16_1 = t_18;
                        r72 = r72_1;
                    }
                }
                var r76_3: u32;
                if r11 == 0u {
                    r76_3 = r76;
                } else {
                    let r24 = r74 + r14;
                    let t_19 = r24 < args.rolls_bytes;
                    check(t_19, 6u, r24, 0u);
                    let t_20 = select(0u, r24, t_19);
                    let r76_4 = r76 + ((rolls[t_20 >> 2u] >> ((t_20 & 3u) * 8u)) & 255u);
                    if r11 == 1u {
                        r76_3 = r76_4;
                    } else {
                        let r55 = r24 + 1u;
                        let t_21 = r55 < args.rolls_bytes;
                        check(t_21, 7u, r55, 0u);
                        let t_22 = select(0u, r55, t_21);
                        let r76_5 = r76_4 + ((rolls[t_22 >> 2u] >> ((t_22 & 3u) * 8u)) & 255u);
                        if r11 == 2u {
                            r76_3 = r76_5;
                        } else {
                            let t_23 = r24 + 2u;
                            let t_24 = t_23 < args.rolls_bytes;
                            check(t_24, 8u, t_23, 0u);
                            let t_25 = select(0u, t_23, t_24);
                            r76_3 = r76_5 + ((rolls[t_25 >> 2u] >> ((t_25 & 3u) * 8u)) & 255u);
                        }
                    }
                }
                let t_26 = u32(i32((r76_3 << 2u) + 0x10002000u) >> 2u) + 0xfbfff800u;
                let t_27 = t_26 < 50u;
                check(t_27, 9u, t_26, 0u);
                if t_27 { atomicAdd(&own[t_26], 1u); }
                let r68_2 = r68_1 + r7;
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
        check(p1, 10u, thread, 0u);
        let t_28 = thread < args.counts_bytes / 4u;
        check(t_28, 11u, thread, 0u);
        if t_28 { atomicAdd(&counts[thread], atomicLoad(&own[select(0u, thread, p1)])); }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn start_budget(budget: u32, threads: u32) {
    turns_left = min(budget, 0xfffffffeu / threads) * threads + 1u;
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine && first_fault.x == 0u);
}

// Counts a turn of a loop. Now and then it also looks whether the launch has faulted already.
fn runaway(site: u32) -> bool {
    turns_left--;
    if turns_left % 1024u != 0u {
        return false;
    }
    let spent = turns_left == 0u || first_fault.x != 0u || atomicLoad(&report[0]) != 0u;
    check(turns_left != 0u, site, 0u, 0u);
    turns_left = select(turns_left, 1u, spent);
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

var<private> turns_left: u32;

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;
