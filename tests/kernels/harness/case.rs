//! Reads the launches that a file's `//!` lines state.

use crate::values::{Element, Expectation, Script};
use jocl_rs::jit::{NdRange, Safety};
use std::collections::HashMap;

pub struct Case {
    pub line: usize,
    pub kernel: String,
    pub range: NdRange,
    pub safety: Safety,
    pub one_lane: bool,
    pub inputs: HashMap<String, Input>,
    pub expectations: Vec<Expectation>,
    /// A part of each line of the report.
    pub report: Vec<String>,
    pub fails: bool,
    pub printed: String,
}

#[derive(Clone)]
pub enum Input {
    Value(Vec<u8>),
    Buffer { element: Element, bytes: Vec<u8>, read_only: bool, is_unset: bool },
    Same(String),
    Local(usize),
    Null,
}

impl Case {
    pub fn all_in(source: &str) -> Result<Vec<Case>, String> {
        let directives =
            (1..).zip(source.lines()).filter_map(|(line, text)| Some((line, text.strip_prefix("//!")?.trim())));
        let (functions, directives): (Vec<_>, Vec<_>) = directives.partition(|(_, text)| text.starts_with("fn "));
        let script = Script::new(functions.into_iter().map(|(_, text)| text).collect());

        let mut cases: Vec<Case> = Vec::new();
        for (line, text) in directives {
            let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
            let read = match (word, cases.last_mut()) {
                ("options", None) => Ok(()),
                ("launch", earlier) => {
                    let inputs = earlier.map(|it| it.inputs.clone()).unwrap_or_default();
                    Case::new(line, rest, inputs).map(|case| cases.push(case))
                }
                (_, Some(case)) => case.add(word, rest, &script),
                (_, None) => Err("a launch must come first".to_owned()),
            };
            read.map_err(|error| format!("line {line}: {error}"))?;
        }
        let is_idle = |case: &Case| case.expectations.is_empty() && case.report.is_empty() && case.printed.is_empty();
        if cases.is_empty() || cases.iter().any(is_idle) {
            Err("a launch that expects nothing".to_owned())
        } else {
            Ok(cases)
        }
    }

    fn new(line: usize, text: &str, inputs: HashMap<String, Input>) -> Result<Case, String> {
        let mut words = text.split_whitespace();
        let mut case = Case {
            line,
            kernel: words.next().ok_or("no kernel")?.to_owned(),
            range: NdRange { dimensions: 1, offset: [0; 3], global: [1; 3], local: None },
            safety: Safety::Guard,
            one_lane: false,
            inputs,
            expectations: Vec::new(),
            report: Vec::new(),
            fails: false,
            printed: String::new(),
        };
        for word in words {
            let (key, value) = word.split_once('=').unwrap_or((word, ""));
            let sizes = |rest: usize| {
                let given = value.split(',').map(number).collect::<Result<Vec<_>, _>>()?;
                Ok::<_, String>(std::array::from_fn(|dimension| given.get(dimension).copied().unwrap_or(rest)))
            };
            match key {
                "global" => (case.range.global, case.range.dimensions) = (sizes(1)?, value.split(',').count() as u32),
                "local" => case.range.local = Some(sizes(1)?),
                "offset" => case.range.offset = sizes(0)?,
                "strict" => case.safety = Safety::Strict,
                "sanitize" => case.safety = Safety::Sanitize,
                "unchecked" => case.safety = Safety::Off,
                "one-lane" => case.one_lane = true,
                _ => return Err(format!("unknown option {word}")),
            }
        }
        Ok(case)
    }

    fn add(&mut self, word: &str, rest: &str, script: &Script) -> Result<(), String> {
        let (head, formula) = rest.split_once(" = ").unwrap_or((rest, "0"));
        match (word, &head.split_whitespace().collect::<Vec<_>>()[..]) {
            ("arg", [name, description @ ..]) => {
                drop(self.inputs.insert((*name).to_owned(), input(description, formula, script)?))
            }
            ("expect", [name, options @ ..]) => {
                let Some(Input::Buffer { element, bytes, .. }) = self.inputs.get(*name) else {
                    return Err(format!("no buffer {name}"));
                };
                let values = script.values(formula, bytes.len() / element.bytes())?;
                self.expectations.push(Expectation::new(name, *element, values, options)?);
            }
            ("report", _) => self.report.push(rest.to_owned()),
            ("fails", []) => self.fails = true,
            ("prints", _) => self.printed += &format!("{rest}\n"),
            _ => return Err(format!("unknown directive {word}")),
        }
        Ok(())
    }
}

fn number(text: &str) -> Result<usize, String> {
    text.parse().map_err(|_| format!("{text} is no number"))
}

fn input(description: &[&str], formula: &str, script: &Script) -> Result<Input, String> {
    let encoded = |ty: &str| {
        let (name, count) = ty.trim_end_matches(']').split_once('[').unwrap_or((ty, "1"));
        let element = Element::named(name)?;
        Ok::<_, String>((
            element,
            script.values(formula, number(count)?)?.iter().flat_map(|it| element.encode(it)).collect(),
        ))
    };
    Ok(match *description {
        ["null"] => Input::Null,
        ["local", bytes] => Input::Local(number(bytes)?),
        ["same", name] => Input::Same(name.to_owned()),
        ["value", ty] => Input::Value(encoded(ty)?.1),
        [ty] if !ty.ends_with(']') => Input::Value(encoded(ty)?.1),
        [ty] | [ty, "read-only" | "unset"] => {
            let (element, bytes) = encoded(ty)?;
            let [read_only, is_unset] = ["read-only", "unset"].map(|word| description.contains(&word));
            Input::Buffer { element, bytes, read_only, is_unset }
        }
        _ => return Err(format!("unknown argument {description:?}")),
    })
}
