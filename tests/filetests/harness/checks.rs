//! The `CHECK` lines. They have the names that LLVM's FileCheck gives them, and the `filecheck` crate's patterns.

use filecheck::{CheckerBuilder, NO_VARIABLES};
use libtest_mimic::Failed;

const DIRECTIVES: [(&str, &str); 5] =
    [("", "check"), ("-SAME", "sameln"), ("-NEXT", "nextln"), ("-DAG", "unordered"), ("-NOT", "not")];

pub fn check(source: &str, text: &str) -> Result<(), Failed> {
    let mut builder = CheckerBuilder::new();
    builder.text("regex: V=v\\d+\nregex: B=b\\d+")?;
    let mut expects_a_match = false;
    for (_, line) in source.lines().filter_map(|line| line.split_once("// CHECK")) {
        let (suffix, pattern) = line.split_once(": ").ok_or_else(|| format!("CHECK{line} has no pattern"))?;
        let (_, directive) = DIRECTIVES.iter().find(|it| it.0 == suffix).ok_or_else(|| format!("no CHECK{suffix}"))?;
        builder.directive(&format!("{directive}: {pattern}"))?;
        expects_a_match |= suffix != "-NOT";
    }
    if !expects_a_match {
        return Err("a file test must expect a match, or it would pass on any code".into());
    }
    match builder.finish().explain(text, NO_VARIABLES)? {
        (true, _) => Ok(()),
        (false, explanation) => Err(explanation.into()),
    }
}
