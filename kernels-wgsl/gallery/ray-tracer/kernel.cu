// A ray tracer: each thread follows one ray from the eye into a scene of shiny balls.

// a + b * t: the point that lies t steps of b away from a.
__device__ float3 along(float3 a, float3 b, float t) {
    return make_float3(a.x + b.x * t, a.y + b.y * t, a.z + b.z * t);
}
__device__ float3 minus(float3 a, float3 b) { return make_float3(a.x - b.x, a.y - b.y, a.z - b.z); }
__device__ float3 times(float3 a, float s) { return make_float3(a.x * s, a.y * s, a.z * s); }
__device__ float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ float3 unit(float3 a) { return times(a, rsqrtf(dot(a, a))); }
__device__ float3 mix(float3 a, float3 b, float t) { return along(a, minus(b, a), t); }
__device__ float clamp01(float x) { return fminf(fmaxf(x, 0.0f), 1.0f); }

struct Ball {
    float3 centre;
    float radius;
    float3 colour;
};

// Farthest first, so that nearer balls are painted over farther ones.
__constant__ Ball balls[3] = {
    {{0.1f, 1.3f, 6.6f}, 1.3f, {0.10f, 0.25f, 0.70f}},
    {{-1.9f, 0.85f, 4.9f}, 0.85f, {0.90f, 0.06f, 0.04f}},
    {{1.5f, 0.65f, 4.2f}, 0.65f, {1.00f, 0.55f, 0.02f}},
};

// Positive if the ray passes through the ball: the square of half its path inside.
__device__ float overlap(Ball ball, float3 from, float3 ray) {
    float3 to_centre = minus(ball.centre, from);
    float3 miss = along(to_centre, ray, -fmaxf(dot(to_centre, ray), 0.0f));
    return ball.radius * ball.radius - dot(miss, miss);
}

// The colour of the sky or the floor along a ray.
__device__ float3 backdrop(float3 from, float3 ray, float3 sun) {
    float3 haze = make_float3(1.0f, 0.72f, 0.5f);
    if (ray.y > -0.001f) return mix(haze, make_float3(0.06f, 0.2f, 0.6f), clamp01(ray.y * 3.0f));

    float distance = from.y / -ray.y;
    float3 point = along(from, ray, distance);
    float wave = __sinf(point.x * 3.0f) * __sinf(point.z * 3.0f);
    float tile = 0.08f + 0.6f * clamp01(0.5f + wave * 200.0f / (1.0f + distance * distance));
    for (int i = 0; i < 3; i++) {
        tile *= 1.0f - 0.8f * clamp01(0.3f + 3.0f * overlap(balls[i], point, sun));  // shadow
    }
    float fog = clamp01(distance / 30.0f);
    return mix(make_float3(tile, tile, tile), haze, fog * fog);
}

// Where a ray meets a ball, where it goes next, and the colour there.
struct Hit {
    float3 point, bounce, colour;
};

__device__ Hit hit_ball(Ball ball, float3 from, float3 ray, float inside, float3 sun) {
    Hit hit;
    hit.point = along(from, ray, dot(minus(ball.centre, from), ray) - sqrtf(inside));
    float3 normal = unit(minus(hit.point, ball.centre));
    hit.bounce = along(ray, normal, -2.0f * dot(ray, normal));
    hit.colour = times(ball.colour, 0.12f + 0.88f * clamp01(dot(normal, sun)));
    return hit;
}

// The colour along a ray that has bounced off ball `mirror`.
__device__ float3 reflection(float3 from, float3 ray, int mirror, float3 sun) {
    float3 colour = backdrop(from, ray, sun);
    for (int i = 0; i < 3; i++) {
        float inside = overlap(balls[i], from, ray);
        if (i != mirror && inside > 0.0f) {
            Hit hit = hit_ball(balls[i], from, ray, inside, sun);
            colour = mix(colour, hit.colour, clamp01(inside * 10.0f));
        }
    }
    return colour;
}

// The colour along a ray from the eye.
__device__ float3 trace(float3 eye, float3 ray, float3 sun, float shine) {
    float3 colour = backdrop(eye, ray, sun);
#pragma unroll 1
    for (int i = 0; i < 3; i++) {
        float inside = overlap(balls[i], eye, ray);
        if (inside > 0.0f) {
            Hit hit = hit_ball(balls[i], eye, ray, inside, sun);
            float3 surface = mix(hit.colour, reflection(hit.point, hit.bounce, i, sun), shine);
            float glint = clamp01(dot(hit.bounce, sun) * 40.0f - 39.0f);
            surface = mix(surface, make_float3(1.0f, 1.0f, 1.0f), glint * glint);

            // A ray that only grazes the ball takes part of its colour: a smooth outline.
            colour = mix(colour, surface, clamp01(inside * 25.0f));
        }
    }
    return colour;
}

__global__ void render(uchar4 *image, int width, int height,
                       float eye_height, float sun_angle, float shine) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    float3 eye = make_float3(0.0f, eye_height, 0.0f);
    float tilt = (1.0f - eye_height) * 0.2f * height;
    float3 ray = unit(make_float3(x - width / 2, height / 2 - y + tilt, height * 1.2f));
    float3 sun = unit(make_float3(__sinf(sun_angle), 1.0f, -__cosf(sun_angle)));
    float3 c = trace(eye, ray, sun, shine);

    // Screens want the square root of the light, roughly.
    image[y * width + x] = make_uchar4(255 * sqrtf(c.x), 255 * sqrtf(c.y), 255 * sqrtf(c.z), 255);
}
