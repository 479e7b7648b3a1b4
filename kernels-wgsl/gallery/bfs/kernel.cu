// Breadth-first search: how many steps is each square of a maze from its centre?
// A square is a wall if its terrain is below `walls`. A distance of 0 means not reached.

__global__ void search(const unsigned char *terrain, int *distance, int *queue,
                       int width, int height, int walls) {
    __shared__ int queued;
    if (threadIdx.x == 0) {
        int centre = height / 2 * width + width / 2;
        distance[centre] = 1;
        queue[0] = centre;
        queued = 1;
    }

    // The frontier is queue[begin] to queue[end - 1]: all the squares at one distance.
    int begin = 0;
    for (int level = 2;; level++) {
        __syncthreads();
        int end = queued;
        __syncthreads();
        if (begin == end) break;

        for (int i = begin + threadIdx.x; i < end; i += blockDim.x) {
            int square = queue[i];
            for (int side = 0; side < 4; side++) {
                int x = square % width + (side == 0) - (side == 1);
                int y = square / width + (side == 2) - (side == 3);
                if (x < 0 || x >= width || y < 0 || y >= height) continue;

                // Several threads may reach a square at once. Only one finds the 0.
                int next = y * width + x;
                if (terrain[next] >= walls && atomicCAS(&distance[next], 0, level) == 0) {
                    queue[atomicAdd(&queued, 1)] = next;
                }
            }
        }
        begin = end;
    }
}
