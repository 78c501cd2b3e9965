//! Differential fuzzing of the sanitizer: on a clean kernel and on its mutants, its verdict must be the reference's.
//! Each seed also tries a kernel of [`indices`].
//!
//! `FUZZ_SEED` and `FUZZ_COUNT` choose the seeds.

mod indices;
mod program;
mod reference;

use fastrand::Rng;
use jocl_rs::jit::{self, Argument, ByteSet, Kernel, Launch, LaunchOptions, MemoryView, NdRange, Safety};
use jocl_rs::jit::{Watch, WatchedBuffer};
use libtest_mimic::{Arguments, Failed, Trial};
use program::Program;
use std::sync::Arc;

const QUICK_BATCH: u64 = 60;

fn main() {
    let number = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect("a number"));
    let seeds = (number("FUZZ_SEED").unwrap_or(0)..).take(number("FUZZ_COUNT").unwrap_or(QUICK_BATCH) as usize);
    let trials = seeds.map(|seed| Trial::test(format!("seed_{seed}"), move || try_seed(seed))).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn try_seed(seed: u64) -> Result<(), Failed> {
    let random = &mut Rng::with_seed(seed);
    let mut program = Program::new(random);
    let clean = reference::check(&program);
    assert!(clean.races.is_empty() && !clean.uses_unset_value, "the generator's fault");
    compare(&program, random)?;
    for _ in 0..2 {
        program.mutate(random);
        compare(&program, random)?;
    }
    indices::try_kernel(random)
}

fn compare(program: &Program, random: &mut Rng) -> Result<(), Failed> {
    let (expected, report) = (reference::check(program), sanitize(program, random)?);
    let (races, misuses): (Vec<&str>, Vec<&str>) = report.lines().partition(|line| line.contains("data race"));
    let statements = |race: &&str| {
        let lines =
            race.split("line ").skip(1).map(|rest| rest.split(' ').next().unwrap().parse::<usize>().unwrap() - 2);
        (lines.clone().min().unwrap(), lines.max().unwrap())
    };
    let may_be_named = |pair| expected.races.contains(&pair) || expected.bystanders.contains(&pair);
    let agrees = match expected.races.is_empty() {
        true => races.is_empty() && misuses.is_empty() != expected.uses_unset_value,
        false => !races.is_empty() && races.iter().map(statements).all(may_be_named),
    };
    let (races, unset) = (&expected.races, expected.uses_unset_value);
    if agrees {
        Ok(())
    } else {
        Err(format!("expected {races:?}, {unset}, got:\n{report}\n{}", program.source()).into())
    }
}

/// On any number of lanes, and on two threads.
fn sanitize(program: &Program, random: &mut Rng) -> Result<String, Failed> {
    let kernel = Kernel::new(&jit::Program::build(program.source().as_bytes(), b"-w")?.program.kernels()[0]);
    let rows = 1 + usize::from(program.has_rows);
    let local = [program.group_items / rows, rows, 1];
    let range =
        NdRange { dimensions: 2, offset: [0; 3], global: [program.groups * local[0], rows, 1], local: Some(local) };
    let mut buffers = [(); 2].map(|()| vec![0u64; range.items()]);
    let views = buffers.each_mut().map(|it| MemoryView {
        address: it.as_mut_ptr() as usize,
        size: 8 * it.len(),
        read_only: false,
    });
    let unset = |view: &MemoryView| {
        let set = Some(Arc::new(ByteSet::new(view.size).ok()?));
        Some(WatchedBuffer { set, offset: 0, was_never_written: true, footprint: None })
    };
    let watch = Arc::new(Watch { buffers: views.iter().map(unset).collect(), ..Watch::default() });
    let lanes = random.choice([None, None, Some(1), Some(4), Some(32)]).flatten();
    let options = LaunchOptions { safety: Safety::Sanitize, lanes, watch: Some(&watch), ..LaunchOptions::default() };
    // SAFETY: `buffers` outlives the launch.
    let launch = &unsafe { Launch::new(&kernel, &range, &views.map(Argument::Buffer), &options) }?;
    let split = random.u64(..=launch.units());
    std::thread::scope(|scope| {
        scope.spawn(|| launch.run(0..split));
        launch.run(split..launch.units());
    });
    Ok(launch.finish().report.unwrap_or_default())
}
