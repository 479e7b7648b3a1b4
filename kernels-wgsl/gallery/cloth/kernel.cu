// A flag in the wind: a net of knots, each tied to its eight neighbours by springs.
#define COLUMNS 21
#define ROWS 12
#define SPACING 0.08f
#define DT 0.001f

// One block holds the whole flag, so a barrier is enough to keep its knots in step.
__global__ void flutter(float3 *knots, float3 *velocities, float *clock,
                        float wind, float stiffness, int steps) {
    __shared__ float3 net[ROWS][COLUMNS];
    int x = threadIdx.x, y = threadIdx.y;
    float3 p = knots[y * COLUMNS + x];
    float3 v = velocities[y * COLUMNS + x];
    float time = *clock;

    for (int step = 0; step < steps; step++) {
        net[y][x] = p;
        __syncthreads();

        // Wind, gravity and drag.
        float gust = 0.6f * __sinf(9.0f * time - 6.0f * p.x + 2.0f * p.y);
        float3 force = make_float3(wind - 2.0f * v.x, -2.0f - 2.0f * v.y, wind * gust - 2.0f * v.z);

        for (int j = max(y - 1, 0); j <= min(y + 1, ROWS - 1); j++) {
            for (int i = max(x - 1, 0); i <= min(x + 1, COLUMNS - 1); i++) {
                if (i == x && j == y) continue;
                // A spring pulls as hard as it is stretched.
                float dx = net[j][i].x - p.x, dy = net[j][i].y - p.y, dz = net[j][i].z - p.z;
                float rest = i != x && j != y ? 1.41421f * SPACING : SPACING;
                float pull = stiffness * (1.0f - rest * rsqrtf(dx * dx + dy * dy + dz * dz));
                force = make_float3(force.x + pull * dx, force.y + pull * dy, force.z + pull * dz);
            }
        }
        __syncthreads();

        if (x > 0) {  // The first column is tied to the pole.
            v = make_float3(v.x + force.x * DT, v.y + force.y * DT, v.z + force.z * DT);
            p = make_float3(p.x + v.x * DT, p.y + v.y * DT, p.z + v.z * DT);
        }
        time += DT;
    }
    knots[y * COLUMNS + x] = p;
    velocities[y * COLUMNS + x] = v;
    if (x == 0 && y == 0) *clock = time;
}

// Set-up: a flag with one ripple in it.
__global__ void hang(float3 *knots) {
    int x = threadIdx.x, y = threadIdx.y;
    float ripple = 0.005f * x * __sinf(0.4f * x - 0.2f * y);
    knots[y * COLUMNS + x] = make_float3(x * SPACING - 0.85f, 0.55f - y * SPACING, ripple);
}
