struct Args {
    param_3: u32,
    grid_x: u32,
    input_bytes: u32,
    output_bytes: u32,
    owner_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;
@group(0) @binding(3) var<storage, read_write> owner: array<u32>;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;

@compute @workgroup_size(128)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation;
    start_budget(args.loop_budget, 1u);
    let r4 = block_x * 128u + thread;
    let r6 = args.grid_x * 128u;
    if i32(args.param_3) >= 1i {
        let r30 = args.param_3 & 3u;
        var r28: u32;
        if args.param_3 - 1u < 3u {
            r28 = 0u;
        } else {
            let r8 = r6 << 2u;
            let r9 = r30 - args.param_3;
            let t = (u32(i32(r6) >> 31u) << 2u) + (r6 >> 30u);
            var r28_1 = 0u;
            var r26 = r4;
            loop {
                if runaway(16u) {
                    break;
                }
                let t_1 = (u32(i32(r26) >> 31u) << 2u) + (r26 >> 30u);
                let t_2 = args.input_bytes / 4u;
                let t_3 = r26 < t_2;
                check(t_3, 1u, r26, 0u);
                let t_4 = args.output_bytes / 4u;
                let t_5 = r26 < t_4;
                check(t_5, 2u, r26, 0u);
                if t_5 { output[r26] = input[select(0u, r26, t_3)]; }
                let t_6 = args.owner_bytes / 4u;
                let t_7 = r26 < t_6;
                check(t_7, 3u, r26, 0u);
                if t_7 { owner[r26] = r4; }
                let t_8 = (r26 << 2u) + r8;
                let t_9 = u32(t_8 < r8);
                let t_10 = t_1 + 256u + t + t_9;
                let t_11 = t_8 >> 2u;
                let t_12 = t_10 - 256u == 0u && t_11 < t_2;
                check(t_12, 4u, t_8, t_10);
                let t_13 = t_1 + 512u + t + t_9;
                let t_14 = t_13 - 512u == 0u && t_11 < t_4;
                check(t_14, 5u, t_8, t_13);
                if t_14 { output[t_11] = input[select(0u, t_11, t_12)]; }
                let t_15 = t_1 + 768u + t + t_9;
                let t_16 = t_15 - 768u == 0u && t_11 < t_6;
                check(t_16, 6u, t_8, t_15);
                if t_16 { owner[t_11] = r4; }
                let t_17 = t_8 + r8;
                let t_18 = u32(t_17 < r8);
                let t_19 = t_10 + t + t_18;
                let t_20 = t_17 >> 2u;
                let t_21 = t_19 - 256u == 0u && t_20 < t_2;
                check(t_21, 7u, t_17, t_19);
                let t_22 = t_13 + t + t_18;
                let t_23 = t_22 - 512u == 0u && t_20 < t_4;
                check(t_23, 8u, t_17, t_22);
                if t_23 { output[t_20] = input[select(0u, t_20, t_21)]; }
                let t_24 = t_15 + t + t_18;
                let t_25 = t_24 - 768u == 0u && t_20 < t_6;
                check(t_25, 9u, t_17, t_24);
                if t_25 { owner[t_20] = r4; }
                let t_26 = t_17 + r8;
                let t_27 = u32(t_26 < r8);
                let t_28 = t_19 + t + t_27;
                let t_29 = t_26 >> 2u;
                let t_30 = t_28 - 256u == 0u && t_29 < t_2;
                check(t_30, 10u, t_26, t_28);
                let t_31 = t_22 + t + t_27;
                let t_32 = t_31 - 512u == 0u && t_29 < t_4;
                check(t_32, 11u, t_26, t_31);
                if t_32 { output[t_29] = input[select(0u, t_29, t_30)]; }
                let t_33 = t_24 + t + t_27;
                let t_34 = t_33 - 768u == 0u && t_29 < t_6;
                check(t_34, 12u, t_26, t_33);
                if t_34 { owner[t_29] = r4; }
                let r26_1 = r26 + r8;
                let r28_2 = r28_1 + 4u;
                if r9 + r28_2 == 0u {
                    r28 = r28_2;
                    break;
                }
                r28_1 = r28_2;
                r26 = r26_1;
            }
        }
        if r30 != 0u {
            var r30_1 = r30;
            var r29 = (args.grid_x * r28 + block_x) * 128u + thread;
            loop {
                if runaway(17u) {
                    break;
                }
                let t_35 = r29 < args.input_bytes / 4u;
                check(t_35, 13u, r29, 0u);
                let t_36 = r29 < args.output_bytes / 4u;
                check(t_36, 14u, r29, 0u);
                if t_36 { output[r29] = input[select(0u, r29, t_35)]; }
                let t_37 = r29 < args.owner_bytes / 4u;
                check(t_37, 15u, r29, 0u);
                if t_37 { owner[r29] = r4; }
                let r29_1 = r29 + r6;
                let r30_2 = r30_1 - 1u;
                if r30_2 == 0u {
                    break;
                }
                r30_1 = r30_2;
                r29 = r29_1;
            }
        }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn start_budget(budget: u32, threads: u32) {
    turns_left = min(budget, 0xfffffffeu / threads) * threads + 1u;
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

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine && first_fault.x == 0u);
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
