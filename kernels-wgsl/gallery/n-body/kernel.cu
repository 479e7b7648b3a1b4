// Gravity: every star pulls on every other. A star is x, y, z and its mass in w.
#define BLOCK 128

// n must be a multiple of BLOCK.
__global__ void accelerate(const float4 *stars, float4 *velocities, int n, float gravity, float dt) {
    __shared__ float4 tile[BLOCK];
    int i = blockIdx.x * BLOCK + threadIdx.x;
    float4 me = stars[i];
    float ax = 0.0f, ay = 0.0f, az = 0.0f;

    for (int first = 0; first < n; first += BLOCK) {
        // Each thread fetches one star, and then all of them use all the stars.
        tile[threadIdx.x] = stars[first + threadIdx.x];
        __syncthreads();
#pragma unroll 4
        for (int j = 0; j < BLOCK; j++) {
            float4 other = tile[j];
            float dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
            // The 0.01 keeps the pull finite when two stars meet.
            float closeness = rsqrtf(0.01f + dx * dx + dy * dy + dz * dz);
            float pull = other.w * closeness * closeness * closeness;
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        __syncthreads();
    }
    velocities[i].x += ax * gravity * dt;
    velocities[i].y += ay * gravity * dt;
    velocities[i].z += az * gravity * dt;
}

// A launch of its own, so that no star moves while another block still reads it.
__global__ void move(float4 *stars, const float4 *velocities, float dt) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    stars[i].x += velocities[i].x * dt;
    stars[i].y += velocities[i].y * dt;
    stars[i].z += velocities[i].z * dt;
}

// Set-up: turns random numbers into two spiral arms that circle a heavy star.
__global__ void make_galaxy(float4 *stars, float4 *velocities, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    float4 noise = stars[i];
    float radius = 0.15f + 0.8f * i / n + 0.04f * noise.x;
    float angle = (i % 2) * 3.14159f - 5.0f * radius + 0.25f * noise.y;
    float c = __cosf(angle), s = __sinf(angle);
    float closeness = rsqrtf(0.01f + radius * radius);
    float speed = radius * closeness * sqrtf(closeness * (1.0f + 0.1f * i / n));

    stars[i] = make_float4(radius * c, radius * s, 0.03f * noise.z, 0.1f / n);
    velocities[i] = make_float4(-speed * s, speed * c, 0.0f, 0.0f);
    if (i == 0) {
        stars[i] = make_float4(0.0f, 0.0f, 0.0f, 1.0f);
        velocities[i] = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
    }
}
