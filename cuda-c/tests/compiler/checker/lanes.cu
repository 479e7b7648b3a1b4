// Shuffles and votes: their masks, the lanes that they read, and what they do not order.
#include <cooperative_groups.h>
#define KERNEL(name) __global__ void name(int* o, int n)
#define T ((int)threadIdx.x)

KERNEL(caller_outside_its_mask) { // 32 threads
    o[T] = __shfl_down_sync((1u << n) - 1, T, 1); // finds WarpMask
}

KERNEL(voter_outside_its_mask) { // 32 threads
    o[T] = __ballot_sync(0xffff, T < n); // finds WarpMask
}

KERNEL(masks_that_differ) { // 32 threads
    o[T] = __any_sync(T < 16 ? 0xffffu : ~0u, T < n); // finds WarpMask
}

KERNEL(full_mask_in_a_branch) { // 32 threads
    if (T < 16) o[32 + T] = __shfl_xor_sync(~0u, T, 1); // finds WarpMask
    o[T] = n;
}

KERNEL(full_mask_in_a_loop_of_unequal_length) { // 32 threads
    int sum = 0;
    for (int i = T; i < 8 * n; i += 32) sum += __popc(__ballot_sync(~0u, i % 2)); // finds WarpMask
    if (T == 0) o[0] = sum;
}

KERNEL(width_that_is_no_power_of_two) { // 32 threads
    o[T] = __shfl_sync(~0u, T, 0, 4 * n); // finds WarpMask, not in nvcc's
}

KERNEL(lanes_that_do_not_exist) { // 20 threads
    int v = T + n;
    for (int d = 16; d; d /= 2) v = min(v, __shfl_down_sync(~0u, v, d)); // finds MissingLane
    if (T == 0) o[0] = v;
}

KERNEL(lanes_that_have_returned) { // 32 threads
    if (T >= n) return;
    float v = T;
    for (int d = 16; d; d /= 2) v += __shfl_xor_sync(~0u, v, d); // finds MissingLane
    if (T == 0) atomicAdd((float*)o, v);
}

KERNEL(lanes_outside_the_mask) { // 32 threads
    unsigned mask = __ballot_sync(~0u, T < n);
    if (T < n) o[T] = __shfl_down_sync(mask, T, 1); // finds MissingLane
}

KERNEL(missing_lanes_by_way_of_shared_memory) { // 48 threads
    __shared__ double partial[2];
    double v = T;
    for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d); // finds MissingLane
    if (T % 32 == 0) partial[T / 32] = v;
    __syncthreads();
    if (T == 0) o[0] = partial[0] + partial[1];
}

KERNEL(only_spare_lanes_read_missing_ones) { // 16 threads
    __shared__ int s[16];
    int v = T;
    for (int d = 8; d; d /= 2) v += __shfl_down_sync(0xffff, v, d);
    s[T] = v;
    __syncthreads();
    o[T] = s[0];
}

KERNEL(only_spare_lanes_branch_on_missing_ones) { // 16 threads
    int best = T * 7 % 11, at = T;
    for (int d = 8; d; d /= 2) {
        int other = __shfl_down_sync(0xffff, best, d), its = __shfl_down_sync(0xffff, at, d);
        if (other > best) best = other, at = its;
    }
    if (T == 0) o[0] = at;
}

KERNEL(a_branch_that_a_missing_lane_decides) { // 20 threads
    int other = __shfl_down_sync(~0u, T, 1), larger = T; // finds MissingLane
    if (other > larger) larger = other / n;
    o[T] = larger;
}

KERNEL(a_store_that_a_missing_lane_decides) { // 20 threads
    if (__shfl_down_sync(~0u, T, 1) < n) o[T] = 1; // finds MissingLane
}

KERNEL(what_missing_lanes_give_is_ignored) { // 20 threads
    int v = T;
    for (int d = 16; d; d /= 2) {
        int other = __shfl_down_sync(~0u, v, d);
        if (T + d < 4 * n) v += other;
    }
    o[T] = v;
}

KERNEL(full_mask_after_a_return) { // 32 threads
    if (T >= n) {
        o[T] = -1;
        return;
    }
    o[T] = __shfl_sync(~0u, T, 0) + __popc(__ballot_sync(~0u, 1));
}

KERNEL(each_side_has_its_mask) { // 64 threads
    unsigned odd = __ballot_sync(~0u, T % 2);
    int v;
    if (T % 2) v = __shfl_xor_sync(odd, T, 2);
    else v = __all_sync(~odd, T < n);
    o[T] = v + __shfl_sync(T % 32 < 16 ? 0xffff : 0xffff0000, T, 3, 16);
}

KERNEL(a_tile_in_a_branch) { // 64 threads
#ifndef __CUDACC_DEBUG__ // That build reads one of the driver's registers.
    auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
    int v = T;
    if (T / 8 % 2) for (int d = 4; d; d /= 2) v += tile.shfl_down(v, d);
    o[T] = v;
#endif
}

KERNEL(a_vote_orders_no_write) { // 32 threads
    __shared__ int s[32];
    s[T] = T;
    int count = __any_sync(~0u, T < n);
    o[T] = s[31 - T] + count; // finds Race
}

KERNEL(a_shuffle_orders_no_write) { // 32 threads
    o[32 + T] = T;
    int v = __shfl_xor_sync(~0u, T, 1);
    o[T] = o[32 + v]; // finds Race
}

KERNEL(a_vote_orders_no_unrelated_read) { // 32 threads
    __shared__ int s[32];
    s[T] = T;
    __syncwarp();
    o[T] = s[31 - T]; // finds Race
    s[T] = __ballot_sync(~0u, T < n);
    __syncwarp();
    o[32 + T] = s[0];
}

KERNEL(a_sum_replaces_what_went_into_it) { // 32 threads
    int v = o[T];
    for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d);
    if (T == 0) o[n] = v;
}

KERNEL(syncwarp_orders_them) { // 32 threads
    __shared__ int s[32];
    s[T] = T;
    __syncwarp();
    o[T] = s[31 - T];
}

KERNEL(a_write_after_all_readers_but_one) { // 32 threads
    int v = 0;
    for (int turn = 0; turn < 2 * n; turn++) if (T == turn) v = o[64]; // finds Race
    if (T != 3) __syncwarp(~8u);
    if (T == 0) o[64] = 1;
    o[T] = v;
}
