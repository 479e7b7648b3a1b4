//! Kernels are named as nvcc names them.

use crate::support::ptx;

/// From nvcc 12.9.
const NVCC: &[&str] = &[
    "_Z4nonev",
    "_Z5boxes3BoxIfLi2EEPS_I5PointLi3EEN5outer5inner4ItemE",
    "_Z5foundILi1EcEvPT0_",
    "_Z5foundILi2EsEvPT0_",
    "_Z5foundILi3EiEvPT0_",
    "_Z5foundILi4EfEvPT0_",
    "_Z5foundILi5EsEvPT0_",
    "_Z6arraysPA4_fPFii5PointEy",
    "_Z7deducedIdEvPT_i",
    "_Z7genericI5PointLj8ELb1ELi1EEvPT_PKS1_S1_P3BoxIS1_XT2_EE",
    "_Z7numbersbcahsjlmxd",
    "_Z7records5PointPKS_5Sized4ModeP6float4P6__half7__half24dim3",
    "_Z7repeatsPKfS0_PfPS1_PVKi",
    "_Z8launchedILin4EL4Mode0EEvPf",
    "_ZN5outer6nestedEPNS_5inner4ItemES1_5Point",
    "plain",
];

/// From g++ 12, which mangles by the same rules.
const GCC: &[&str] = &[
    "_Z6memberI6TraitsEvPNT_10value_typeES2_NS1_5Inner4typeES1_",
    "_Z7wrappedIiEvN4WrapIT_E4typeES2_PS1_S0_IS3_E",
];

#[test]
fn kernels_and_the_instances_that_the_host_launches() {
    let module = ptxplay_ptx::parse(&ptx(include_str!("programs/names.cu"))).unwrap().remove(0);
    let mut names: Vec<_> = module.kernels().map(|kernel| module[kernel].name.clone()).collect();
    names.sort();
    let mut expected = [NVCC, GCC].concat();
    expected.sort_unstable();
    assert_eq!(names, expected);
}

#[test]
fn the_sources_names_may_be_ptxs_own() {
    let source = "__device__ int r1; extern \"C\" __global__ void test(int r1) {
        int tid = r1, p1 = 2, clock = 3, laneid = 4, _ = 5, test = 6, i;
        for (i = 0; i < 2 * r1; i++) { int i = tid++; p1 += i; clock++; laneid++; _++; test++; ::r1++; }
        assert(tid + p1 + clock + laneid + _ + test + ::r1 == 36);
    }";
    assert_eq!(crate::support::fault(source), None);
}
