//! Holds the worked example of `docs/compiler.md` to the compiler's real output.
//!
//! A code block's label is its language, its stage, and perhaps `speculating`. `…` stands for what is left out, and
//! spacing doesn't count.

use libtest_mimic::Failed;

const PAGE: &str = include_str!("../../../docs/compiler.md");

/// `print` takes the text of a file test.
pub fn check_worked_example(print: fn(&str) -> Result<String, Failed>) -> Result<(), Failed> {
    let mut blocks = PAGE.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let (_, kernel) = blocks.next().ok_or("the page has no kernel")?;
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    for (label, shown) in blocks {
        let stage = label.split(' ').nth(1).ok_or_else(|| format!("the block `{label}` names no stage"))?;
        let speculation = if label.ends_with("speculating") { "//! speculation always" } else { "" };
        let printed = print(&format!("{kernel}//! stage {stage}\n//! lanes 8\n{speculation}"))?;
        let all = words(&printed);
        let mut rest = &all[..];
        for piece in shown.split('…').map(words) {
            (_, rest) = rest.split_once(&piece).ok_or_else(|| format!("`{piece}` is not in:\n{printed}"))?;
        }
    }
    Ok(())
}
