//! Differential fuzzing: random kernels must give the same bytes on any number of lanes as on one.
//!
//! | Variable | Meaning |
//! | --- | --- |
//! | `FUZZ_SEED`, `FUZZ_COUNT` | The first seed, and how many to run |
//! | `FUZZ_LANES` | The lane counts to compare with one lane, as in `8,auto` |
//! | `FUZZ_PEER` | Also compare portable kernels with the first platform of the system's ICD loader |
//! | `FUZZ_REDUCE` | Shrink each failing kernel before printing it |

mod case;
mod child;
mod compare;
mod expression;
mod function;
mod peer;
mod reducible;
mod statement;
mod types;

use case::Case;
use child::failure_of;
use libtest_mimic::{Arguments, Failed, Trial};
use std::env;
use std::process::ExitCode;

const ALL_LANES: &str = "4,8,16,32,auto";
const QUICK_BATCH: u64 = 60;

fn main() -> ExitCode {
    if child::is_this_process() {
        child::serve();
        return ExitCode::SUCCESS;
    }
    let seeds = (number("FUZZ_SEED", 0)..).take(number("FUZZ_COUNT", QUICK_BATCH) as usize);
    let trials = seeds.map(|seed| Trial::test(format!("seed_{seed}"), move || try_seed(seed))).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn number(variable: &str, default: u64) -> u64 {
    env::var(variable).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{variable} is not a number")))
}

fn try_seed(seed: u64) -> Result<(), Failed> {
    let case = Case::new(seed);
    let mut text = function::program(&case);
    let lanes = env::var("FUZZ_LANES").unwrap_or_else(|_| ALL_LANES.to_owned());
    let Some(mut failure) = failure_of(seed, &text, &lanes) else { return Ok(()) };
    if env::var_os("FUZZ_REDUCE").is_some() {
        let still_fails = |text: &str, lanes: &str| {
            failure_of(seed, text, lanes).is_some_and(|other| kind_of(&other) == kind_of(&failure))
        };
        // Reducing takes hundreds of runs, so keep only a lane count that shows the failure.
        let lanes = [""].into_iter().chain(lanes.split(',')).find(|lanes| still_fails(&text, lanes)).unwrap_or(&lanes);
        text = reducible::reduce(text, |smaller| still_fails(smaller, lanes));
        failure = failure_of(seed, &text, lanes).unwrap_or(failure);
    }
    Err(format!("{failure}\n{case:?}\n{}", reducible::source(&text)).into())
}

/// A failure starts with its kind, which reducing must keep.
fn kind_of(failure: &str) -> &str {
    failure.split(':').next().unwrap_or_default()
}
