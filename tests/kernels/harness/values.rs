//! Evaluates formulas, and compares buffers with them.

use rhai::{Dynamic, Engine, Scope};

pub struct Script {
    engine: Engine,
    functions: String,
}

impl Script {
    pub fn new(functions: Vec<&str>) -> Script {
        let mut engine = Engine::new();
        engine.set_max_expr_depths(0, 0);
        Script { engine, functions: functions.join("\n") }
    }

    /// A formula gives element `i`, or an array of all of them.
    pub fn values(&self, formula: &str, count: usize) -> Result<Vec<Dynamic>, String> {
        let code = self.engine.compile(format!("{}\n{formula}", self.functions)).map_err(|error| error.to_string())?;
        let at = |index: usize| {
            self.engine
                .eval_ast_with_scope::<Dynamic>(Scope::new().push("i", index as i64), &code)
                .map_err(|error| error.to_string())
        };
        match at(0)?.into_array() {
            Ok(all) if all.len() == count => Ok(all),
            Ok(all) => Err(format!("{} values for {count} elements", all.len())),
            Err(_) => (0..count).map(at).collect(),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Element {
    Int { bytes: usize },
    Float,
    Double,
}

fn as_float(value: &Dynamic) -> f64 {
    value.as_float().unwrap_or_else(|_| as_int(value) as f64)
}

fn as_int(value: &Dynamic) -> i64 {
    value.as_int().or(value.as_bool().map(i64::from)).expect("a whole number")
}

impl Element {
    pub fn named(name: &str) -> Result<Element, String> {
        Ok(match name.trim_start_matches('u') {
            "char" => Element::Int { bytes: 1 },
            "short" => Element::Int { bytes: 2 },
            "int" => Element::Int { bytes: 4 },
            "long" => Element::Int { bytes: 8 },
            "float" => Element::Float,
            "double" => Element::Double,
            _ => return Err(format!("unknown type {name}")),
        })
    }

    pub fn bytes(self) -> usize {
        match self {
            Element::Int { bytes } => bytes,
            Element::Float => 4,
            Element::Double => 8,
        }
    }

    pub fn encode(self, value: &Dynamic) -> Vec<u8> {
        match self {
            Element::Int { bytes } => as_int(value).to_le_bytes()[..bytes].to_vec(),
            Element::Float => (as_float(value) as f32).to_le_bytes().to_vec(),
            Element::Double => as_float(value).to_le_bytes().to_vec(),
        }
    }

    fn decode(self, bytes: &[u8]) -> Dynamic {
        match self {
            Element::Int { .. } => bytes
                .iter()
                .rev()
                .fold(-i64::from(bytes[bytes.len() - 1] >> 7), |high, &byte| high << 8 | i64::from(byte))
                .into(),
            Element::Float => f64::from(f32::from_le_bytes(bytes.try_into().unwrap())).into(),
            Element::Double => f64::from_le_bytes(bytes.try_into().unwrap()).into(),
        }
    }
}

pub struct Expectation {
    pub buffer: String,
    element: Element,
    values: Vec<Dynamic>,
    tolerance: f64,
    sorted: bool,
}

impl Expectation {
    pub fn new(buffer: &str, element: Element, values: Vec<Dynamic>, options: &[&str]) -> Result<Expectation, String> {
        let tolerance = match options {
            [] | ["sorted"] => 0.0,
            ["within", tolerance] => tolerance.parse().map_err(|_| format!("{tolerance} is no number"))?,
            _ => return Err(format!("unknown options {options:?}")),
        };
        Ok(Expectation { buffer: buffer.to_owned(), element, values, tolerance, sorted: options == ["sorted"] })
    }

    pub fn check(&self, content: &[u8]) -> Result<(), String> {
        let mut found: Vec<Dynamic> =
            content.chunks(self.element.bytes()).map(|bytes| self.element.decode(bytes)).collect();
        if self.sorted {
            found.sort_by_key(as_int);
        }
        // `()` stands for any value.
        for (index, (found, expected)) in
            found.iter().zip(&self.values).enumerate().filter(|(_, (_, it))| !it.is_unit())
        {
            let expected = self.element.decode(&self.element.encode(expected));
            let agrees = match (found.as_float(), expected.as_float()) {
                (Ok(found), Ok(expected)) if expected.is_finite() => {
                    (found - expected).abs() <= self.tolerance * expected.abs().max(1.0)
                }
                (Ok(found), Ok(expected)) => found == expected || found.is_nan() && expected.is_nan(),
                _ => as_int(found) == as_int(&expected),
            };
            if !agrees {
                return Err(format!("{}[{index}] is {found}, not {expected}", self.buffer));
            }
        }
        Ok(())
    }
}
