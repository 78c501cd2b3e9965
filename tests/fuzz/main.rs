//! Differential fuzzing: a random kernel must leave the same bytes as it does when g++ compiles it. One that relies on
//! what only we define must leave the same on any number of lanes as on one.
//!
//! docs/development.md lists the `FUZZ_` variables.

mod case;
mod child;
mod compare;
mod device;
mod expression;
mod function;
mod long_loop;
mod memory;
mod opencl_3;
mod peer;
mod reducible;
mod reference;
mod statement;
mod tally;
mod types;

use case::Case;
use libtest_mimic::{Arguments, Failed, Trial};
use std::env;
use std::process::ExitCode;

const QUICK_BATCH: u64 = 240;

fn main() -> ExitCode {
    if child::is_this_process() {
        child::serve();
        return ExitCode::SUCCESS;
    }
    let seeds = (number("FUZZ_SEED").unwrap_or(0)..).take(number("FUZZ_COUNT").unwrap_or(QUICK_BATCH) as usize);
    let trials = seeds.map(|seed| Trial::test(format!("seed_{seed}"), move || try_seed(seed))).collect();
    let mut arguments = Arguments::from_args();
    arguments.test_threads = number("FUZZ_JOBS").map(|jobs| jobs as usize).or(arguments.test_threads);
    let conclusion = libtest_mimic::run(&arguments, trials);
    child::end_all();
    tally::print();
    conclusion.exit_code()
}

fn number(variable: &str) -> Option<u64> {
    env::var(variable).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{variable} is not a number")))
}

fn try_seed(seed: u64) -> Result<(), Failed> {
    let case = Case::new(seed);
    let mut text = function::program(&case);
    let lanes = env::var("FUZZ_LANES").map_or(case.lanes.to_owned(), |lanes| lanes + ",1");
    let answer = child::ask(seed, &text, &lanes);
    tally::add_seed(seed, &answer.kinds, answer.failure.as_deref());
    let Some(mut failure) = answer.failure else { return Ok(()) };
    let failure_of = |text: &str, lanes: &str| child::ask(seed, text, lanes).failure;
    if env::var_os("FUZZ_REDUCE").is_some() {
        let still_fails =
            |text: &str, lanes: &str| failure_of(text, lanes).is_some_and(|other| kind_of(&other) == kind_of(&failure));
        // Reducing takes hundreds of runs, so keep only a lane count that shows the failure.
        let lanes = [""].into_iter().chain(lanes.split(',')).find(|lanes| still_fails(&text, lanes)).unwrap_or(&lanes);
        text = reducible::reduce(text, |smaller| still_fails(smaller, lanes));
        failure = failure_of(&text, lanes).unwrap_or(failure);
    }
    Err(format!("{failure}\n{case:?}\n{}", reducible::source(&text)).into())
}

/// A failure starts with its kind, which reducing must keep.
fn kind_of(failure: &str) -> &str {
    failure.split(':').next().unwrap_or_default()
}
