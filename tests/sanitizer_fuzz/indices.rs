//! Kernels whose indices are digits made of ids, as in `y * width + x`, which the compiler tries to prove apart.
//!
//! Each runs with several sizes and arguments that may or may not fit, and must race exactly where two work-items meet.

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use jocl_rs::jit::{self, Argument, Filter, Kernel, Launch, LaunchOptions, MemoryView, NdRange, Safety, Watch};
use libtest_mimic::Failed;
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

const LAUNCHES: usize = 16;
const ELEMENTS: i64 = 8000;
/// Where index 0 lies, so that negative ones fit too.
const MIDDLE: i64 = 1000;

#[derive(Clone)]
enum Expression {
    Constant(i64),
    /// `a`, `b` or `c`.
    Parameter(usize),
    /// Such as `global_id`, with its dimension.
    Query(&'static str, usize),
    /// `i`, of the statement's loop.
    Counter,
    Binary(Box<Expression>, char, Box<Expression>),
}
use Expression::*;

fn binary(left: Expression, operator: char, right: Expression) -> Expression {
    Binary(left.into(), operator, right.into())
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Load,
    Store,
    Update,
}

struct Statement {
    /// An id, `<` or `==`, and a bound.
    guards: Vec<(Expression, &'static str, Expression)>,
    /// The first and the last value of the counter, and its step.
    counter: (Expression, Expression, i64),
    index: Expression,
    action: Action,
}

/// A work-item, at one iteration.
#[derive(Clone, Copy)]
struct Point<'a> {
    range: &'a NdRange,
    parameters: [i32; 3],
    /// From the launch's offset.
    place: [usize; 2],
    counter: i64,
}

impl Expression {
    fn at(&self, point: Point) -> i64 {
        match *self {
            Constant(value) => value,
            Parameter(index) => point.parameters[index].into(),
            Counter => point.counter,
            Query(what, dimension) => {
                let (place, global) = (point.place[dimension], point.range.global[dimension]);
                let local = point.range.local.unwrap()[dimension];
                (match what {
                    "global_id" => place + point.range.offset[dimension],
                    "local_id" => place % local,
                    "group_id" => place / local,
                    "global_size" => global,
                    "local_size" => local,
                    _ => global / local,
                }) as i64
            }
            Binary(ref left, operator, ref right) => match (left.at(point), operator, right.at(point)) {
                (left, '+', right) => left + right,
                (left, '-', right) => left - right,
                (left, '*', right) => left * right,
                (left, '&', right) => left & right,
                (left, _, right) => left / right,
            },
        }
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Constant(value) => write!(out, "{value}"),
            Parameter(index) => write!(out, "{}", ["a", "b", "c"][*index]),
            Query(what, dimension) => write!(out, "(int)get_{what}({dimension})"),
            Counter => write!(out, "i"),
            Binary(left, operator, right) => write!(out, "({left} {operator} {right})"),
        }
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (guards, (first, last, step)) = (self.guards.iter(), &self.counter);
        let guard =
            guards.map(|(id, relation, bound)| format!("{id} {relation} {bound}")).chain(["1".into()]).join(" && ");
        let (element, test) = (format!("data[{MIDDLE} + {}]", self.index), if *step > 0 { "<=" } else { ">=" });
        write!(out, "if ({guard}) for (int i = {first}; i {test} {last}; i += {step}) ")?;
        match self.action {
            Action::Load => write!(out, "sum += {element};"),
            Action::Store => write!(out, "{element} = item;"),
            Action::Update => write!(out, "{element} ^= item;"),
        }
    }
}

fn random_size(random: &mut Rng) -> Expression {
    if random.u8(..3) == 0 { Constant(random.i64(1..9)) } else { Parameter(random.usize(..3)) }
}

/// The ids that tell work-items apart, each with the number of its values.
fn random_digits(random: &mut Rng, dimensions: usize, is_local: bool) -> Vec<[Expression; 2]> {
    let mut digits = Vec::new();
    for dimension in 0..dimensions {
        let digit = |id, count| [Query(id, dimension), Query(count, dimension)];
        let tile = binary(Query("group_id", dimension), '*', Query("local_size", dimension));
        match random.u8(..4) {
            _ if is_local => digits.push(digit("local_id", "local_size")),
            0 => digits.extend([digit("local_id", "local_size"), digit("group_id", "num_groups")]),
            1 => digits.push([binary(tile, '+', Query("local_id", dimension)), Query("global_size", dimension)]),
            _ => digits.push(digit("global_id", "global_size")),
        }
    }
    random.shuffle(&mut digits);
    digits
}

fn random_statements(random: &mut Rng, dimensions: usize, is_local: bool) -> Vec<Statement> {
    let (mut guards, mut place) = (Vec::new(), Constant(0));
    for [id, count] in random_digits(random, dimensions, is_local) {
        let stride = if random.bool() { count } else { random_size(random) };
        match random.u8(..8) {
            0 | 1 => guards.push((id.clone(), "<", stride.clone())),
            2 => guards.push((id.clone(), "<", random_size(random))),
            3 if random.bool() => {
                guards.push((id, "==", random_size(random)));
                continue;
            }
            _ => {}
        }
        place = binary(binary(place, '*', stride), if random.u8(..8) == 0 { '-' } else { '+' }, id);
    }
    let (row, plane) = (random_size(random), binary(random_size(random), '*', Parameter(2)));
    let has_rows = random.bool();
    let mut statement = |action| {
        let (first, end) = (Constant(random.i64(0..2)), if random.bool() { row.clone() } else { random_size(random) });
        let last = binary(end, '-', Constant(random.i64(1..3)));
        let counter = if random.bool() { (first, last, random.i64(1..3)) } else { (last, first, -1) };
        let beside = match random.u8(..8) {
            0 => binary(Counter, '*', plane.clone()),
            1 => plane.clone(),
            2 if has_rows => binary(Counter, '&', Constant(random.i64(1..7))),
            3 if has_rows => binary(Counter, '+', Constant(random.i64(-1..2))),
            4 if random.u8(..4) == 0 => binary(Query("local_id", 0), '/', Constant(random.i64(2..9))),
            _ if has_rows => Counter,
            _ => Constant(0),
        };
        let own = if has_rows { binary(place.clone(), '*', row.clone()) } else { place.clone() };
        let guards = guards.iter().filter(|_| random.u8(..10) > 0).cloned().collect();
        Statement { guards, counter, index: binary(own, '+', beside), action }
    };
    let others = [Action::Load, Action::Store, Action::Update].map(&mut statement);
    let first = statement(Action::Store);
    // Loads come first, so that no store makes one needless.
    others.into_iter().filter(|_| random.u8(..3) == 0).chain([first]).collect()
}

/// `None` if an index is out of bounds.
fn has_race(statements: &[Statement], is_local: bool, range: &NdRange, parameters: [i32; 3]) -> Option<bool> {
    let (mut touches, local) = (HashMap::<_, Vec<_>>::new(), range.local.unwrap());
    for (x, y, statement) in iproduct!(0..range.global[0], 0..range.global[1], statements) {
        let point = Point { range, parameters, place: [x, y], counter: 0 };
        let passes = |(id, relation, bound): &(Expression, _, Expression)| {
            id.at(point).cmp(&bound.at(point)) as i8 == if *relation == "<" { -1 } else { 0 }
        };
        let (first, last, step) = &statement.counter;
        let counters = (0..).map(|it| first.at(point) + it * step).take_while(|it| (last.at(point) - it) * step >= 0);
        for counter in counters.filter(|_| statement.guards.iter().all(passes)) {
            let index = MIDDLE + statement.index.at(Point { counter, ..point });
            let group = is_local.then_some([x / local[0], y / local[1]]);
            touches
                .entry(((0..ELEMENTS).contains(&index).then_some(index)?, group))
                .or_default()
                .push(([x, y], statement.action));
        }
    }
    let races = |all: &Vec<([usize; 2], Action)>| {
        all.iter().any(|&(_, action)| action != Action::Load) && !all.iter().map(|(item, _)| item).all_equal()
    };
    Some(touches.values().any(races))
}

pub fn try_kernel(random: &mut Rng) -> Result<(), Failed> {
    let (dimensions, is_local) = (random.usize(1..3), random.u8(..4) == 0);
    let statements = random_statements(random, dimensions, is_local);
    let source = format!(
        "kernel void k({} int* data, global int* sums, int a, int b, int c) {{\n\
         int item = get_global_id(1) * 64 + get_global_id(0), sum = 0;\n{}\nsums[item] = sum;\n}}",
        if is_local { "local" } else { "global" },
        statements.iter().join("\n")
    );
    let kernel = Kernel::new(&jit::Program::build(source.as_bytes(), b"-w")?.program.kernels()[0]);
    let watch =
        Arc::new(Watch { filter: Filter { ignores_uninitialised: true, ..Filter::default() }, ..Watch::default() });
    let options = LaunchOptions { safety: Safety::Sanitize, watch: Some(&watch), ..LaunchOptions::default() };
    let local = [random.choice([1, 2, 3, 4, 8, 16]).unwrap(), if dimensions == 2 { random.usize(1..5) } else { 1 }, 1];
    for _ in 0..LAUNCHES {
        let global = [0, 1, 2].map(|it| local[it] * if it < dimensions { random.usize(1..4) } else { 1 });
        let range = NdRange { dimensions: 2, offset: [random.usize(..8) / 6, 0, 0], global, local: Some(local) };
        let sizes = [global[0], global[1], local[0], local[1], global[0] * global[1], 3];
        let parameters =
            [(); 3].map(|()| random.choice(sizes).unwrap() as i32 + random.choice([-2, -1, 0, 0, 0, 1]).unwrap());
        let Some(expected) = has_race(&statements, is_local, &range, parameters) else { continue };

        let mut buffers = [(); 2].map(|()| vec![0i32; ELEMENTS as usize]);
        let [data, sums] = buffers.each_mut().map(|it| {
            Argument::Buffer(MemoryView { address: it.as_mut_ptr() as usize, size: 4 * it.len(), read_only: false })
        });
        let values = parameters.map(i32::to_ne_bytes);
        let data = if is_local { Argument::Local { size: 4 * ELEMENTS as usize } } else { data };
        let arguments = [data, sums].into_iter().chain(values.iter().map(|it| Argument::Value(it))).collect_vec();
        // SAFETY: `buffers` outlives the launch.
        let launch = unsafe { Launch::new(&kernel, &range, &arguments, &options) }?;
        launch.run(0..launch.units());
        let report = launch.finish().report;
        if report.as_ref().map(|it| it.contains("data race")) != expected.then_some(true) {
            return Err(
                format!("expected a race: {expected}, got {report:?}\n{range:?}, {parameters:?}\n{source}").into()
            );
        }
    }
    Ok(())
}
