//! Source text in which the generator has marked what may be taken out: `⟦fallback¦content⟧`, nested.
//!
//! A part may give way to its fallback, or to a part inside it that has the same fallback and so the same type. What
//! keeps a kernel finite and free of races is never a part of its own.

use std::ops::Range;

const OPEN: char = '⟦';
const DIVIDER: char = '¦';
const CLOSE: char = '⟧';

pub fn replaceable(fallback: &str, content: &str) -> String {
    format!("{OPEN}{fallback}{DIVIDER}{content}{CLOSE}")
}

/// Whole lines that may be left out.
pub fn optional(lines: &str) -> String {
    replaceable("", &format!("{lines}\n"))
}

/// The OpenCL C that `text` stands for, indented.
pub fn source(text: &str) -> String {
    let plain: String =
        text.split(OPEN).map(|piece| piece.split_once(DIVIDER).map_or(piece, |split| split.1)).collect();
    let mut depth = 0;
    let mut source = String::new();
    for line in plain.replace(CLOSE, "").lines() {
        depth -= usize::from(line.starts_with('}'));
        source += &format!("{}{line}\n", "    ".repeat(depth));
        depth += usize::from(line.ends_with('{'));
    }
    source
}

/// Shrinks `text`, outermost parts first, for as long as it `still_fails`.
pub fn reduce(mut text: String, still_fails: impl Fn(&str) -> bool) -> String {
    loop {
        let length = text.len();
        let mut position = 0;
        while let Some(part) = Part::first_in(&text, position..text.len()) {
            let mut candidates = part
                .replacements(&text)
                .map(|with| [&text[..part.whole.start], with, &text[part.whole.end..]].concat());
            let smaller = candidates.find(|candidate| still_fails(candidate));
            drop(candidates);
            match smaller {
                Some(smaller) => (text, position) = (smaller, part.whole.start),
                None => position = part.content.start,
            }
        }
        if text.len() == length {
            return text;
        }
    }
}

struct Part {
    whole: Range<usize>,
    content: Range<usize>,
}

impl Part {
    fn first_in(text: &str, within: Range<usize>) -> Option<Part> {
        let start = within.start + text[within].find(OPEN)?;
        let content = start + text[start..].find(DIVIDER)? + DIVIDER.len_utf8();
        let mut depth = 0;
        let length = text[start..].find(|letter| {
            depth += i32::from(letter == OPEN) - i32::from(letter == CLOSE);
            depth == 0
        })?;
        Some(Part { whole: start..start + length + CLOSE.len_utf8(), content: content..start + length })
    }

    fn fallback<'a>(&self, text: &'a str) -> &'a str {
        &text[self.whole.start + OPEN.len_utf8()..self.content.start - DIVIDER.len_utf8()]
    }

    fn replacements<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let fallback = self.fallback(text);
        let children = std::iter::successors(Part::first_in(text, self.content.clone()), move |child| {
            Part::first_in(text, child.whole.end..self.content.end)
        });
        let alike = children.filter(move |child| child.fallback(text) == fallback).map(|child| &text[child.whole]);
        std::iter::once(fallback).chain(alike)
    }
}
