struct Args {
    param_0: u32,
    param_1: f32,
    grid_x: u32,
    x_bytes: u32,
    y_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> x: array<f32>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;
@group(0) @binding(3) var<storage, read_write> report: array<atomic<u32>>;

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
    let r27 = block_x * 128u + thread;
    let r2 = args.grid_x * 128u;
    if i32(r27) < i32(args.param_0) {
        let r3 = (r2 + args.param_0 + ~(r27 + r2)) / r2;
        let r26 = (r3 + 1u) & 3u;
        var r27_1: u32;
        if r26 == 0u {
            r27_1 = r27;
        } else {
            let t = r27 << 2u;
            let t_1 = (u32(i32(r27) >> 31u) << 2u) + (r27 >> 30u);
            let t_2 = r2 << 2u;
            let t_3 = (u32(i32(r2) >> 31u) << 2u) + (r2 >> 30u);
            var r27_2 = r27;
            var r26_1 = r26;
            var rd24 = t;
            var rd24_1 = t_1 + 512u;
            var rd23 = t;
            var rd23_1 = t_1 + 256u;
            loop {
                if runaway(16u) {
                    break;
                }
                let t_4 = rd23 >> 2u;
                let t_5 = rd23_1 - 256u == 0u && t_4 < args.x_bytes / 4u;
                check(t_5, 1u, rd23, rd23_1);
                let t_6 = rd24 >> 2u;
                let t_7 = rd24_1 - 512u == 0u && t_6 < args.y_bytes / 4u;
                check(t_7, 2u, rd24, rd24_1);
                check(t_7, 3u, rd24, rd24_1);
                if t_7 { y[t_6] = fma(x[select(0u, t_4, t_5)], args.param_1, y[select(0u, t_6, t_7)]); }
                let r27_3 = r27_2 + r2;
                let t_8 = rd24 + t_2;
                let t_9 = rd24_1 + t_3 + u32(t_8 < t_2);
                let t_10 = rd23 + t_2;
                let t_11 = rd23_1 + t_3 + u32(t_10 < t_2);
                let r26_2 = r26_1 - 1u;
                if r26_2 == 0u {
                    r27_1 = r27_3;
                    break;
                }
                r27_2 = r27_3;
                r26_1 = r26_2;
                rd24 = t_8;
                rd24_1 = t_9;
                rd23 = t_10;
                rd23_1 = t_11;
            }
        }
        if r3 >= 3u {
            let t_12 = r2 << 2u;
            let t_13 = (u32(i32(r2) >> 31u) << 2u) + (r2 >> 30u);
            var r27_4 = r27_1;
            loop {
                if runaway(17u) {
                    break;
                }
                let t_14 = (u32(i32(r27_4) >> 31u) << 2u) + (r27_4 >> 30u);
                let t_15 = args.x_bytes / 4u;
                let t_16 = r27_4 < t_15;
                check(t_16, 4u, r27_4, 0u);
                let t_17 = args.y_bytes / 4u;
                let t_18 = r27_4 < t_17;
                check(t_18, 5u, r27_4, 0u);
                check(t_18, 6u, r27_4, 0u);
                if t_18 { y[r27_4] = fma(x[select(0u, r27_4, t_16)], args.param_1, y[select(0u, r27_4, t_18)]); }
                let t_19 = (r27_4 << 2u) + t_12;
                let t_20 = u32(t_19 < t_12);
                let t_21 = t_14 + 256u + t_13 + t_20;
                let t_22 = t_19 >> 2u;
                let t_23 = t_21 - 256u == 0u && t_22 < t_15;
                check(t_23, 7u, t_19, t_21);
                let t_24 = t_14 + 512u + t_13 + t_20;
                let t_25 = t_24 - 512u == 0u && t_22 < t_17;
                check(t_25, 8u, t_19, t_24);
                check(t_25, 9u, t_19, t_24);
                if t_25 { y[t_22] = fma(x[select(0u, t_22, t_23)], args.param_1, y[select(0u, t_22, t_25)]); }
                let t_26 = t_19 + t_12;
                let t_27 = u32(t_26 < t_12);
                let t_28 = t_21 + t_13 + t_27;
                let t_29 = t_26 >> 2u;
                let t_30 = t_28 - 256u == 0u && t_29 < t_15;
                check(t_30, 10u, t_26, t_28);
                let t_31 = t_24 + t_13 + t_27;
                let t_32 = t_31 - 512u == 0u && t_29 < t_17;
                check(t_32, 11u, t_26, t_31);
                check(t_32, 12u, t_26, t_31);
                if t_32 { y[t_29] = fma(x[select(0u, t_29, t_30)], args.param_1, y[select(0u, t_29, t_32)]); }
                let t_33 = t_26 + t_12;
                let t_34 = u32(t_33 < t_12);
                let t_35 = t_28 + t_13 + t_34;
                let t_36 = t_33 >> 2u;
                let t_37 = t_35 - 256u == 0u && t_36 < t_15;
                check(t_37, 13u, t_33, t_35);
                let t_38 = t_31 + t_13 + t_34;
                let t_39 = t_38 - 512u == 0u && t_36 < t_17;
                check(t_39, 14u, t_33, t_38);
                check(t_39, 15u, t_33, t_38);
                if t_39 { y[t_36] = fma(x[select(0u, t_36, t_37)], args.param_1, y[select(0u, t_36, t_39)]); }
                let r27_5 = r27_4 + r2 + r2 + r2 + r2;
                if i32(r27_5) >= i32(args.param_0) {
                    break;
                }
                r27_4 = r27_5;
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
