//! What the compiler tells of each kernel.

use ptxplay_cuda_c::{KernelDeclaration, NoHeaders, Options, declared_kernels};
use ptxplay_source::SourceFile;

use crate::support::compile;

/// The text at its span, and each parameter as `name: type`.
fn show(source: &str, kernel: &KernelDeclaration) -> String {
    let parameters: Vec<_> = (kernel.parameters.iter())
        .map(|each| format!("{}: {}", each.name.as_deref().unwrap_or("_"), each.type_name))
        .collect();
    let name = &source[kernel.span.start as usize..kernel.span.end as usize];
    format!("{name}({})", parameters.join(", "))
}

#[test]
fn a_compiled_kernel_has_its_entry_place_and_parameters() {
    let source = "// __global__ void scale(int wrong)
        __global__ void scale(const float*, int);
        __global__ void scale(const float* __restrict__ x, int) {}
        template <class T> __global__ void fill(T* out) {}
        template __global__ void fill<char>(char*);";
    let kernels = compile(source, "k.cu").unwrap().kernels;
    let shown: Vec<_> =
        kernels.iter().map(|k| format!("{} {}", k.entry, show(source, &k.declaration))).collect();
    assert_eq!(
        shown,
        ["_Z5scalePKfi scale(x: const float*, _: int)", "_Z4fillIcEvPT_ fill(out: char*)"]
    );
    assert_eq!(kernels[0].declaration.span.line, 3);
}

#[test]
fn kernels_are_found_in_a_source_that_does_not_compile() {
    let text = "// __global__ void a(int wrong) {}
        __global__ void a(float*);
        __global__ void __launch_bounds__(256) a(thrust::pair<int, A<int>> p, unsigned int, float m[][4], int n = f(1, 2)) {}
        template <> __global__ void b<4>(int (*op)(int, int), const ns::T, const T* __restrict__ x) { new int; }
        __global__ void c(void) {}
        __global__ void d(int x) {} __global__ void d(float y) {}";
    for source in [text.to_owned(), format!("#include \"missing.h\"\n{text}")] {
        let (found, _) =
            declared_kernels(SourceFile::new("k.cu", &source), &Options::default(), &NoHeaders);
        let find =
            |name, count| KernelDeclaration::find(&found, name, count).map(|k| show(&source, k));
        assert_eq!(
            find("a", 4).unwrap(),
            "a(p: thrust::pair<int, A<int>>, _: unsigned int, m: float[][4], n: int)"
        );
        assert_eq!(
            find("ns::b<4>", 3).unwrap(),
            "b(op: int (*)(int, int), _: const ns::T, x: const T*)"
        );
        assert_eq!(find("c", 0).unwrap(), "c()");
        assert_eq!([find("a", 1), find("d", 1)], [None, None]);
    }
}
