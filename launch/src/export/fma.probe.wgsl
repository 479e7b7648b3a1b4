// Shows whether this device's `fma` rounds once. Only then is the last number not zero.

@group(0) @binding(0) var<storage, read_write> numbers: array<f32, 4>;

@compute @workgroup_size(1)
fn main() {
    numbers[3] = fma(numbers[0], numbers[1], numbers[2]);
}
