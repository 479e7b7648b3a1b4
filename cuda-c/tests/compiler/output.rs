//! The PTX is what a student can read, and accesses memory as nvcc's does.

use crate::support::ptx;

fn body(statements: &str) -> String {
    ptx(&format!(
        "__global__ void k(float* a, float4* v, volatile int* flag, int n) {{ {statements} }}"
    ))
}

#[test]
fn a_reduction_keeps_its_names_and_lines() {
    insta::assert_snapshot!(ptx(r#"
__global__ void sum(const float* in, float* out, int n) {
    __shared__ float part[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    part[threadIdx.x] = i < n ? in[i] : 0.0f;
    for (int step = 128; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step) part[threadIdx.x] += part[threadIdx.x + step];
    }
    if (threadIdx.x == 0) atomicAdd(out, part[0]);
}"#));
}

#[test]
fn aligned_structs_move_as_vectors() {
    let text = body("float4 x = v[n]; x.y += 1; v[0] = n ? x : make_float4(0, 0, 0, 0);");
    assert!(text.contains("ld.global.v4.f32") && text.contains("st.global.v4.f32"), "{text}");
    assert!(!text.contains(".local"), "{text}");
}

#[test]
fn a_register_tile_stays_in_registers() {
    let text = body(
        "float tile[4][4] = {};
         for (int k = 0; k < n; k++)
             for (int r = 0; r < 4; r++) for (int c = 0; c < 4; c++) tile[r][c] += a[k + r] * a[c];
         for (int e = 0; e < 16; e++) a[e] = tile[e / 4][e % 4];",
    );
    assert!(!text.contains(".local") && text.matches("fma.rn.f32").count() == 16, "{text}");
}

#[test]
fn a_tiles_dot_product_is_unrolled_on_one_address_for_each_tile() {
    let text = body(
        "__shared__ float p[16][16], q[16][16];
         float sum = 0;
         for (int k = 0; k < 16; k++) sum += p[threadIdx.y][k] * q[k][threadIdx.x];
         *a = sum;",
    );
    assert_eq!(["ld.shared", "add.s64", "bra"].map(|word| text.matches(word).count()), [32, 2, 0]);
}

#[test]
fn a_load_is_repeated_only_if_memory_may_have_changed() {
    let loads = |statements| body(statements).matches("ld.global").count();
    assert_eq!(loads("a[0] = a[n] * a[n];"), 1);
    assert_eq!(loads("float x = a[n]; __syncthreads(); a[0] = x + a[n];"), 2);
    assert_eq!(loads("float x = a[n]; v->x = 1; a[0] = x + a[n];"), 2);
    assert_eq!(body("a[0] = *flag + *flag;").matches("ld.volatile.global").count(), 2);
}

#[test]
fn a_files_name_stays_text() {
    let compiled =
        crate::support::compile("__global__ void k() { assert(0); }", "a\"\n.entry é.cu");
    assert!(compiled.unwrap().ptx.contains("\n.file 1 \"a__.entry _.cu\"\n"));
}
