struct Args {
    param_2: u32,
    primes_bytes: u32,
    counts_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read_write> primes: array<u32>;
@group(0) @binding(2) var<storage, read_write> counts: array<u32>;
@group(0) @binding(3) var<storage, read_write> report: array<atomic<u32>>;
var<workgroup> exchange: array<u32, 128>;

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
    let r11 = block_x * 128u + thread;
    let r14 = r11 + (u32(i32(r11) >> 31u) >> 27u);
    let r1 = u32(i32(r14) >> 5u);
    let r2 = r11 - (r14 & 0xffffffe0u);
    let r3 = r11 + args.param_2;
    var rs4: u32;
    var to_line_70 = false;
    if i32(r3) < 4i {
        to_line_70 = true;
    } else {
        var r28 = 2u;
        loop {
            if runaway(3u) {
                break;
            }
            let t = r28 == 0u;
            note_zero_divisor(t);
            let r28_1 = r28 + 1u;
            if select(remainder_signed(r3, r28), 0xffffffffu, t) == 0u {
                rs4 = 0u;
                break;
            }
            if i32(r28_1 * r28_1) > i32(r3) {
                to_line_70 = true;
                break;
            }
            r28 = r28_1;
        }
    }
    if to_line_70 {
        rs4 = u32(i32(r3) > 1i);
    }
    exchange[thread] = u32(rs4 != 0u);
    warp_barrier();
    var k = 0u;
    var acc = 0u;
    var acc_1: u32;
    loop {
        acc_1 = acc | (u32(exchange[(thread & 0xffffffe0u) + k] != 0u) << k);
        let k_1 = k + 1u;
        if k_1 >= 32u {
            break;
        }
        k = k_1;
        acc = acc_1;
    }
    warp_barrier();
    if rs4 != 0u {
        let r25 = countOneBits(acc_1 & ~select(0u, 0xffffffffu << (r2 & 31u), r2 < 32u));
        let r26 = r25 + (r1 << 5u);
        let t_1 = r26 < args.primes_bytes / 4u;
        if t_1 { primes[r26] = r3; }
        check(t_1, 1u, r26, 0u);
    }
    if r2 == 0u {
        let t_2 = r1 < args.counts_bytes / 4u;
        if t_2 { counts[r1] = countOneBits(acc_1); }
        check(t_2, 2u, r1, 0u);
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
    report_budget();
    report_zero_divisor();
}

fn start_budget(budget: u32, threads: u32) {
    let all_turns = min(budget, 0xffffffffu / threads) * threads;
    turns_left = min(all_turns, 4096u) + 1u;
    turns_in_reserve = all_turns - (turns_left - 1u);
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

fn note_zero_divisor(is_zero: bool) {
    has_divided_by_zero |= is_zero;
}

fn remainder_signed(a: u32, b: u32) -> u32 {
    let size = u32(abs(i32(a))) % u32(abs(i32(b)));
    return select(size, 0u - size, i32(a) < 0);
}

// Only a warp's lanes need to meet here, but WGSL has no barrier for so few.
fn warp_barrier() {
    workgroupBarrier();
}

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

// Another thread may have written the record, for a fault that came of this one leaving its loop.
fn report_budget() {
    if first_fault.x != 0u && turns_in_reserve == 0u {
        atomicOr(&report[0], 8u);
    }
}

// It is no fault, since NVIDIA hardware goes on too.
fn report_zero_divisor() {
    if has_divided_by_zero {
        atomicOr(&report[0], 512u);
    }
}

// The budget is handed out in parts, and each time the launch may be found to have faulted.
var<private> turns_left: u32;

var<private> turns_in_reserve: u32;

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;

var<private> has_divided_by_zero: bool;
