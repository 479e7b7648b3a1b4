//! Each exercise: its expected results are right, its solution passes, and its starter and the
//! classic mistakes fail for their reasons.

use libtest_mimic::Failed;
use ptxplay_kernels::{Exercise as Shipped, exercises, find};
use ptxplay_launch::{
    Argument, Array, Exercise, Fill, Job, LaunchFile, Marks, MemoryFiles, Runner, Source,
};
use ptxplay_runtime::{Control, Engine, Options};

use crate::Checked;

/// An exercise, a piece of its solution, what stands there instead, and part of a reason.
#[rustfmt::skip]
const MISTAKES: &[(&str, &str, &str, &str)] = &[
    ("first-index", "blockDim.x", "gridDim.x", "`out[20]` is -1, and should be 20"),
    ("first-index", "blockDim.x", "8", "3 blocks of 50 threads: `out[66]` is -1"),
    ("add-vectors", "i < n", "true", "threads to spare: line 4: out-of-bounds read"),
    ("add-vectors", "i < n", "i <= n", "element 100 of buffer"),
    ("add-vectors", "c[i] =", "c[i] +=", "two full blocks: line 4: `c[0]` is"),
    ("grid-stride", "i += threads", "i += blockDim.x", "No races"),
    ("grid-stride", "i += threads", "i += 0", "Every input: line 3: "),
    ("grid-stride", "x[i] *=", "x[i * 7 % n] *=", "At most 4 sectors per request"),
    ("mirror-image", "width - 1 - x", "width - x", "out-of-bounds read"),
    ("mirror-image", "out[y * width", "out[y * height", "40 wide and 12 high: "),
    ("mirror-image", " && y < height", "", "out-of-bounds"),
    ("coalesce", "row * n + column", "column * n + row", "line 6: it takes 32 sectors per request"),
    ("count-above", "> limit", ">= limit", "equal the limit: line 4: `count[0]` is 40, and should be 39"),
    ("reverse-array", "__syncthreads();", "", "line 9: thread"),
    ("reverse-array", "n - 1 - i", "255 - i", "which has no value yet"),
    ("moving-sum", "__syncthreads();", "", "No races"),
    ("moving-sum", "j >= 0 && ", "", "element -3 of buffer `in`"),
    ("moving-sum", "tile[k] = j >= 0 && j < n ? in[j] : 0;", "if (j >= 0 && j < n) tile[k] = in[j];", "which has no value yet"),
    ("block-histogram", "counts[threadIdx.x] = 0;", "", "which has no value yet"),
    ("block-histogram", "atomicAdd(&counts[x[i]], 1)", "counts[x[i]]++", "No races"),
    ("block-histogram", "atomicAdd(&bins[threadIdx.x], counts[threadIdx.x])", "bins[threadIdx.x] += counts[threadIdx.x]", "No races"),
    ("prefix-sum", "0;\n        __syncthreads();", "0;", "No races"),
    ("prefix-sum", "out[i] = sums[i];", "int s = 0; for (int j = 0; j <= i; j++) s += in[j]; out[i] = s;", "At most 1 global read per thread"),
    ("block-sum", "i < n ? x[i] : 0", "x[i]", "777 elements: line 7: out-of-bounds"),
    ("block-sum", "if (t == 0) {\n        atomicAdd(total, partial[0]);", "if (i < n) {\n atomicAdd(total, x[i]);", "it takes 256 atomics per block"),
    ("block-sum", HALVING, "stride = 1; stride < BLOCK; stride *= 2) { if (t % (2 * stride) == 0) { partial[t] += partial[t + stride];", "At most 2 divergent branches per warp"),
    ("block-sum", HALVING, "stride = 1; stride < BLOCK; stride *= 2) { int k = 2 * stride * t; if (k < BLOCK) { partial[k] += partial[k + stride];", "No bank conflicts"),
    ("transpose", "[TILE + 1]", "[TILE]", "it takes 31 bank conflicts per request"),
    ("transpose", "out_row < columns && out_column < rows", "row < rows && column < columns", "35 rows and 33 columns: "),
    ("tiled-product", "        }\n        __syncthreads();", "        }", "No races"),
    ("tiled-product", "float sum", "if (row >= m || column >= n) return; float sum", "19 by 45, times 45 by 23: "),
    ("tiled-product", "start < k", "start + TILE <= k", "Smaller than a tile: line 23: `c[0]` (row 0, column 0) is 0"),
    ("warp-sum", "distance = 16", "distance = 8", "8 rows of 32: line 16: `sums[0]`"),
    ("warp-sum", "column += 32", "column += columns", "warps to spare: line 16: `sums[0]`"),
    ("warp-sum", "sums[row] = sum", "atomicExch(&sums[row], sum)", "Uses no atomics"),
];

const HALVING: &str = "stride = BLOCK / 2; stride > 0; stride /= 2) {
        if (t < stride) {
            partial[t] += partial[t + stride];";

/// Each exercise, and part of a reason why its starter fails.
const STARTERS: &[(&str, &str)] = &[
    ("first-index", "`out[8]` is -1, and should be 8; 24 of 32 elements are wrong"),
    ("add-vectors", "`c[0]` is -1"),
    ("grid-stride", "`x[128]` is 33"),
    ("mirror-image", "`out[0]` (row 0, column 0) is 0, and should be 217"),
    ("coalesce", "32 sectors per request"),
    ("count-above", "No races"),
    ("reverse-array", "no thread used barriers"),
    ("moving-sum", "At most 1.5 global reads per thread"),
    ("block-histogram", "256 global atomics per block"),
    ("prefix-sum", "No races"),
    ("block-sum", "`total[0]` is 0"),
    ("transpose", "32 sectors per request"),
    ("tiled-product", "64 global reads per thread"),
    ("warp-sum", "no thread used warp shuffles"),
];

/// The exercise as students get it, after a trip through its text.
fn handout(shipped: &Shipped) -> Result<(LaunchFile, Exercise), Failed> {
    let file = LaunchFile::parse(shipped.name, shipped.launch)?;
    let file = file.self_contained(&MemoryFiles::from_iter(shipped.files()))?;
    let text = pollster::block_on(file.handout(&Control::new()))?.to_toml()?;
    let file = LaunchFile::parse(shipped.name, &text)?;
    Ok((file.clone(), file.exercise.ok_or("there is no exercise")?))
}

fn mark(exercise: &Exercise, source: &str) -> Result<Marks, Failed> {
    Ok(pollster::block_on(exercise.mark(source, &Control::new()))?)
}

pub fn course() -> Checked {
    let folder = crate::folder().with_file_name("exercises");
    assert_eq!(folder.read_dir()?.count(), exercises().len(), "a folder is not listed");
    assert!(exercises().iter().map(|it| it.name).eq(STARTERS.iter().map(|it| it.0)));
    for shipped in exercises() {
        assert!(find(shipped.name).is_none(), "the gallery has `{}` too", shipped.name);
        assert!(MISTAKES.iter().any(|mistake| mistake.0 == shipped.name), "{}", shipped.name);
    }
    Ok(())
}

pub fn marks(shipped: &Shipped) -> Checked {
    let (_, exercise) = handout(shipped)?;
    assert!(exercise.inputs.len() >= 3 && !exercise.hints.is_empty());
    let marks = mark(&exercise, shipped.solution)?;
    assert!(marks.is_pass(), "{:#?}", marks.reasons());

    let starters = STARTERS.iter().filter(|it| it.0 == shipped.name);
    let starters = starters.map(|&(_, reason)| (shipped.starter.to_owned(), reason));
    let mistakes = MISTAKES.iter().filter(|it| it.0 == shipped.name);
    let mistakes = mistakes.map(|&(_, right, wrong, reason)| {
        assert_eq!(shipped.solution.matches(right).count(), 1, "{right}");
        (shipped.solution.replace(right, wrong), reason)
    });
    for (source, reason) in starters.chain(mistakes) {
        let marks = mark(&exercise, &source)?;
        assert_eq!(marks.refusals, [], "{source}");
        let reasons = marks.reasons().join("\n");
        assert!(!marks.is_pass() && reasons.contains(reason), "no {reason:?} in:\n{reasons}");
    }
    Ok(())
}

/// On each input the expected result is what plain Rust computes, and the GPU engine meets it.
pub fn results(shipped: &Shipped, runner: &Runner) -> Checked {
    let (mut file, exercise) = handout(shipped)?;
    file.set_cuda(Source::Text(shipped.solution.to_owned()));
    for input in &exercise.inputs {
        input.put_in(&mut file);
        let job = Job::new(&file, &MemoryFiles::default())?;
        let [expected] = &input.expect.buffers[..] else { return Err("not one result".into()) };
        let Fill::Data(bytes) = &expected.contents else { return Err("not recorded".into()) };
        let buffer = file.buffer(&expected.name).ok_or("no such buffer")?;
        let recorded = numbers(&Array::new(buffer.element, &buffer.shape, bytes.clone())?);
        let computed = compute(shipped.name, &job, &input.launches[0].args);
        assert_eq!(recorded.len(), computed.len(), "{}", input.name);
        for (got, want) in recorded.into_iter().zip(computed) {
            let allowed = expected.atol.unwrap_or(0.0) + expected.rtol.unwrap_or(0.0) * want.abs();
            let is_right = got == f64::from(want as f32) || (got - want).abs() <= allowed;
            assert!(is_right, "{}: recorded {got}, computed {want}", input.name);
        }
        let (options, control) = (Options::on(Engine::Gpu), Control::new());
        let outcome = pollster::block_on(runner.run(job, &options, &control))?;
        assert_eq!((outcome.expectations, outcome.mismatches), (1, vec![]), "{}", input.name);
    }
    Ok(())
}

fn numbers(array: &Array) -> Vec<f64> {
    (0..array.len()).map(|index| array.get_f64(index)).collect()
}

/// The result that the task of the exercise `name` asks for.
fn compute(name: &str, job: &Job, args: &[Argument]) -> Vec<f64> {
    let buffers = job.buffers();
    let (first, last) = (&buffers[0].1, &buffers[buffers.len() - 1].1);
    let (x, y) = (numbers(first), buffers.get(1).map(|(_, it)| numbers(it)).unwrap_or_default());
    let scalar = |index: usize| match args[index] {
        Argument::Number(number) => f64::from(number.to_f64() as f32),
        _ => panic!("argument {index} is no number"),
    };
    let width = |array: &Array| array.shape()[array.shape().len() - 1] as usize;
    let (w, v, n) = (width(first), width(last), x.len());
    let element = |i: usize| match name {
        "first-index" => i as f64,
        "add-vectors" | "coalesce" => x[i] + y[i],
        "grid-stride" => x[i] * scalar(1),
        "mirror-image" => x[i / w * w + (w - 1 - i % w)],
        "count-above" => x.iter().filter(|&&value| value > scalar(1)).count() as f64,
        "reverse-array" => x[n - 1 - i],
        "moving-sum" => x[i.saturating_sub(3)..n.min(i + 4)].iter().sum(),
        "block-histogram" => x.iter().filter(|&&value| value == i as f64).count() as f64,
        "prefix-sum" => x[..=i].iter().sum(),
        "block-sum" => x.iter().sum(),
        "transpose" => x[i % v * w + i / v],
        "tiled-product" => (0..w).map(|j| x[i / v * w + j] * y[j * v + i % v]).sum(),
        "warp-sum" => x[i * w..][..w].iter().sum(),
        _ => panic!("nothing computes `{name}`"),
    };
    (0..last.len()).map(element).collect()
}
