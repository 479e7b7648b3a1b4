//! A buffer whose type is not its pointer's is converted or reported.

use ptxplay_launch::{Array, Buffer, Element, Fill, Job, MemoryFiles, Number};
use ptxplay_runtime::Result;

use crate::{assert_refused, inline_job, launch, values};

fn notes(job: Result<Job>) -> String {
    Vec::from_iter(job.unwrap().data_notes().map(|note| note.text.clone())).join("; ")
}

fn cuda_job(cuda: &str, keys: &str) -> Result<Job> {
    let text = format!("format = 1\ncuda_text = {cuda:?}\n{keys}");
    Job::from_toml("launch.toml", &text, &MemoryFiles::default())
}

#[test]
fn the_source_tells_a_pointers_type() {
    for (parameter, held, taken) in [
        ("const float *__restrict__ p", "i32", Some("f32")),
        ("double p[]", "f32", Some("f64")),
        ("int *p", "f32", Some("i32")),
        ("int *p", "i64", Some("i32")),
        ("unsigned char *p", "i32", Some("u8")),
        ("float4 *p", "u8", Some("f32")),
        ("real *p", "i32", Some("f32")),
        ("float4 *p", "f32", None),
        ("unsigned *p", "i32", None),
        ("uchar4 *p", "u32", None),
        ("void *p", "f32", None),
    ] {
        for linkage in ["", "extern \"C\""] {
            let cuda =
                format!("typedef float real;\n{linkage} __global__ void k({parameter}) {{}}");
            let keys =
                format!("buffers.x = {{ type = '{held}', shape = [4] }}{}", launch("k", 1, "'x'"));
            let want = taken.map(|taken| {
                format!("`x` holds {held}, but `k` takes its bytes for {taken}, which gives other values")
            });
            assert_eq!(notes(cuda_job(&cuda, &keys)), want.unwrap_or_default(), "{cuda}");
        }
    }
}

#[test]
fn a_field_of_a_struct_and_a_variable_are_checked_too() {
    let cuda = "struct S { int n; float *p; }; __constant__ float w[2];
        __global__ void k(S s) { s.p[s.n] *= w[1]; }";
    let keys =
        "buffers.x = { type = 'i32', shape = [1] }\nbuffers.w = { type = 'i32', symbol = 'w' }";
    let notes = notes(cuda_job(cuda, &(keys.to_owned() + &launch("k", 1, "[{ i32 = 0 }, 'x']"))));
    assert!(notes.contains("`x` holds i32") && notes.contains("`w` holds i32"), "{notes}");
}

#[test]
fn ptx_tells_by_what_it_computes() {
    let copy = "ld.global.u32 r, [at]; st.global.u32 [at+4], r;";
    for (body, held, is_reported) in [
        ("ld.global.b32 r, [at]; add.f32 r, r, r;", "i32", true),
        ("ld.global.b32 r, [at]; add.f32 r, r, r;", "f32", false),
        ("ld.global.u32 r, [at]; add.s32 r, r, 1;", "f32", true),
        ("ld.global.u32 r, [at]; add.s32 r, r, 1;", "u32", false),
        ("red.global.add.u32 [at], 1;", "f32", true),
        ("ld.global.b32 r, [at]; slct.b32.f32 r, r, r, 0f00000000;", "u32", false),
        (copy, "f32", false),
        (copy, "i32", false),
    ] {
        let keys = format!("buffers.x = {{ type = '{held}', shape = [4] }}");
        assert_eq!(!notes(inline_job("", body, &keys)).is_empty(), is_reported, "{body} {held}");
    }
}

#[test]
fn data_that_a_set_up_launch_writes_over_is_reported() {
    let keys =
        format!("buffers.x = {{ type = 'i32', values = [7] }}{}once = true", launch("k", 1, "'x'"));
    assert!(
        notes(cuda_job("__global__ void k(int *p) { *p = 1; }", &keys))
            .contains("writes over the data in `x`")
    );
    assert_eq!(notes(cuda_job("__global__ void k(int *p) { *p += 1; }", &keys)), "");
}

#[test]
fn a_new_type_keeps_the_values_or_is_refused() {
    let whole = [1, -2, 300].map(Number::from);
    let data = Fill::Data(Array::from_numbers(Element::I32, &whole).unwrap().bytes().to_vec());
    for fill in [data, Fill::Values(whole.to_vec())] {
        let mut buffer = Buffer::new("x", Element::I32, &[3], fill);
        for element in [Element::F32, Element::F16, Element::I64, Element::F64, Element::I16] {
            buffer.convert(element).unwrap();
            let array = match &buffer.fill {
                Fill::Data(bytes) => Array::new(element, &[3], bytes.clone()),
                Fill::Values(numbers) => Array::from_numbers(element, numbers),
                other => panic!("{other:?}"),
            };
            assert_eq!(values(&array.unwrap()), [1.0, -2.0, 300.0]);
        }
        let before = buffer.clone();
        assert_refused(buffer.convert(Element::U16), &["-2 does not fit in u16"]);
        assert_eq!(buffer, before);
    }
    let convert = |from, fill, to| Buffer::new("x", from, &[300], fill).convert(to);
    assert_refused(convert(Element::F32, Fill::Value(1.5.into()), Element::I32), &["not a whole"]);
    assert_refused(convert(Element::F32, Fill::Value(1e5.into()), Element::F16), &["does not fit"]);
    let count = Fill::Iota { start: 0.into(), step: 1.into() };
    assert_refused(convert(Element::I32, count, Element::U8), &["299.0 does not fit"]);
}
