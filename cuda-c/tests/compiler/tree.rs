//! The typed tree, as text.

use ptxplay_cuda_c::{NoHeaders, Options, dump_tree};
use ptxplay_source::SourceFile;

fn tree(source: &str) -> String {
    dump_tree(SourceFile::new("k.cu", source), &Options::default(), &NoHeaders).unwrap()
}

#[test]
fn conversions_are_spelt_out() {
    insta::assert_snapshot!(tree(
        "__global__ void add(float* a, const short* b, int n) {
            int i = threadIdx.x;
            if (i < n) a[i] += b[i];
        }"
    ));
}

#[test]
fn statements() {
    insta::assert_snapshot!(tree(
        "__global__ void k(int n) {
            __shared__ bool done;
            for (int i = 0; done;) { if (done) continue; else if (n) break; else goto end; }
            switch (n) { case -1: return; default: do asm(\"trap;\"); while (false); }
            end:;
        }"
    ));
}

#[test]
fn temporaries_and_clean_ups() {
    insta::assert_snapshot!(tree(
        "struct Lock { int* flag; __device__ ~Lock() { *flag = 0; } };
        struct Pair { Lock first, second; };
        __device__ Lock take(int* flag) { Lock lock{flag}; return lock; }
        __global__ void k(int* flag) {
            const Lock& kept = take(flag);
            int* brief = Pair{}.second.flag;
        }"
    ));
}

#[test]
fn bases_and_instances() {
    insta::assert_snapshot!(tree(
        "struct Tag { char c; };
        template <class T> struct Box { typedef T value_type; T held; };
        struct Both : Tag, Box<float> {};
        template <class B> __device__ typename B::value_type open(B* box) { return box->held; }
        __global__ void k(Both* both) { Box<float>* box = both; open(both); }"
    ));
}
