struct Args {
    ids_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    grid_x: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read_write> ids: array<u32>;
@group(0) @binding(2) var<storage, read_write> report: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x * 64u + invocation / 4u;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation % 4u;
    if block_x < args.grid_x {
        let r4 = block_x * 4u + thread;
        let record = print_begin(vec2(0u, 256u), 6u);
        print_word(record, 0u, thread);
        print_word(record, 1u, block_x);
        print_word(record, 2u, r4);
        print_word(record, 3u, 0u);
        print_word(record, 4u, 0u);
        print_word(record, 5u, 0u);
        let t = r4 < args.ids_bytes / 4u;
        if t { ids[r4] = r4; }
        check(t, 1u, r4, 0u);
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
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

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;
