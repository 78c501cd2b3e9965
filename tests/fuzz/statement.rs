//! Random statements. Every loop is bounded, and no result depends on the order of the work-items.

use crate::case::Theme;
use crate::function::Generator;
use crate::memory::CELLS;
use crate::reducible::optional;
use crate::types::{INT, LONG, Type, UINT};
use std::ops::Range;

/// How deeply blocks nest.
pub const NESTING: usize = 4;
/// The first kinds of atomic update.
pub const UPDATES: [&str; 6] = ["add", "sub", "min", "max", "or", "xor"];
const BARRIER: &str = "barrier(CLK_LOCAL_MEM_FENCE);";

/// Where a statement stands.
#[derive(Clone, Default)]
pub struct Flow {
    depth: usize,
    /// Either all work-items of a group get here, or none.
    converged: bool,
    /// For the innermost loop, whether its work-items must leave it together.
    loop_is_converged: Option<bool>,
    /// The labels that a `goto` may name.
    labels: Range<usize>,
}

impl Flow {
    pub fn converged() -> Flow {
        Flow { converged: true, ..Flow::default() }
    }

    pub fn divergent() -> Flow {
        Flow::default()
    }

    fn inside(&self, uniformly: bool) -> Flow {
        Flow { depth: self.depth + 1, converged: self.converged && uniformly, ..self.clone() }
    }

    fn inside_loop(&self, converged: bool) -> Flow {
        Flow { loop_is_converged: Some(converged), ..self.inside(converged) }
    }
}

impl Generator<'_> {
    pub fn statement(&mut self, flow: &Flow) -> String {
        self.budget = self.budget.saturating_sub(1);
        let nests = flow.depth < NESTING && self.budget > 0;
        let shares = !self.in_helper;
        let long_loop_odds = if self.case.theme == Theme::Loops { 2 } else { 6 };
        let text = match self.rng.u8(..32) {
            // Deeper down it would run too often.
            _ if self.tables.is_some() && flow.depth < 2 && self.one_in(long_loop_odds) => self.long_loop(),
            _ if self.case.is_opencl_3 && shares && self.one_in(3) => self.opencl_3_statement(flow.converged),
            0..5 if nests => self.branch(flow),
            5..9 if nests => self.divergent_loop(flow),
            9..11 if nests && flow.converged => self.converged_loop(flow),
            11 if nests => self.switch(flow),
            12..15 if nests && self.has_jumps => self.maze(flow),
            15..19 if flow.depth > 0 => self.exit(flow),
            15..21 if flow.converged && self.has_barriers => self.exchange(),
            21 if flow.converged => format!("u{} = {};", self.rng.u8(..2), self.uniform()),
            22..24 if shares => self.shared_update(),
            24 if self.helpers > 0 => self.call(),
            25..28 => self.store(),
            28 => self.sweep(),
            29 if flow.depth < 2 => self.pointer_walk(flow.converged && self.has_barriers),
            _ => self.assignment(),
        };
        optional(&text)
    }

    fn block(&mut self, flow: &Flow) -> String {
        let length = if self.budget == 0 { 1 } else { self.rng.usize(1..4) };
        (0..length).map(|_| self.statement(flow)).collect()
    }

    fn branch(&mut self, flow: &Flow) -> String {
        let uniform = self.one_in(3);
        let condition = if uniform { self.uniform_condition() } else { self.condition(1) };
        let inner = flow.inside(uniform);
        let then = self.block(&inner);
        let otherwise = if self.one_in(2) { format!(" else {{\n{}}}", self.block(&inner)) } else { String::new() };
        format!("if ({condition}) {{\n{then}}}{otherwise}")
    }

    fn divergent_loop(&mut self, flow: &Flow) -> String {
        let i = format!("i{}", flow.depth);
        let body = self.block(&flow.inside_loop(false));
        match self.rng.u8(..6) {
            0 => format!("for ({i} = 0; {i} < {}; {i}++) {{\n{body}}}", self.rng.u8(1..7)),
            1 => format!("for ({i} = 0; {i} < ({} & 7); {i}++) {{\n{body}}}", self.uniform()),
            2 => format!("for ({i} = lid % 4; {i} < n % 11; {i} += 2) {{\n{body}}}"),
            3 => format!("{i} = 0;\nwhile ({} && ++{i} < 7) {{\n{body}}}", self.condition(1)),
            4 => format!("{i} = 0;\ndo {{\n{body}}} while (++{i} < 6 && {});", self.condition(1)),
            _ => format!("for ({i} = {} & 7; {i} > 0; {i}--) {{\n{body}}}", self.expression(INT, 1)),
        }
    }

    fn converged_loop(&mut self, flow: &Flow) -> String {
        let k = format!("k{}", flow.depth);
        let (bound, body) = (self.uniform(), self.block(&flow.inside_loop(true)));
        format!("for ({k} = 0; {k} <= ({bound} & 3); {k}++) {{\n{body}}}")
    }

    /// A loop whose accesses are affine, and so has its checks hoisted.
    fn sweep(&mut self) -> String {
        let (ty, limit) = (self.pick(&["int", "int", "uint", "size_t", "long"]), self.pick(&["n", "n", "n % 5", "37"]));
        let head = match self.rng.u8(..6) {
            0 => format!("j = {limit}; j > 0; j--"),
            1 => format!("j = 1; j <= {limit}; j += 3"),
            2 => format!("j = 0; j != {limit}; j++"),
            3 => format!("j = lid % 3; j < {limit}; j++"),
            _ => format!("j = 0; j < {limit}; j++"),
        };
        let mut body = String::new();
        for _ in 0..self.rng.u8(1..4) {
            let moved = match self.dares() {
                true => self.pick(&["j * 97", "-j", "j * 0x4000001", "j * n * n"]),
                false => self.pick(&["j", "j", "2 * j", "60 - j", "j * (n % 7)"]),
            };
            let input = if self.in_helper { "in32" } else { self.pick(&["in32", "in8", "in64", "p"]) };
            let base = if self.one_in(4) { "id * (n % 5)".to_owned() } else { self.index(0) };
            let read = format!("{input}[{base} + ({moved})]");
            body += &optional(&match self.rng.u8(..8) {
                0 => format!("if ({}) uint_1 ^= {read};", self.condition(0)),
                1 => format!("if (({read} & 15) == 3) break;"),
                2 => format!("if (j < {}) a[j] ^= {read};", self.array_length + usize::from(self.dares())),
                3 if !self.in_helper => format!("dense[id] ^= {read};"),
                4 if !self.in_helper && limit == "n % 5" && head.contains("j++") => {
                    format!("quads[4 * id + j] = {read};")
                }
                5 => format!("uint_0 = uint_0 * 3 + {read};"),
                _ => format!("uint_0 += {read};"),
            });
        }
        format!("for ({ty} {head}) {{\n{body}}}")
    }

    fn switch(&mut self, flow: &Flow) -> String {
        let uniform = self.one_in(3);
        let selector = if uniform { self.uniform() } else { self.expression(INT, 1) };
        let inner = flow.inside(uniform);
        let mut cases = String::new();
        for label in ["case 0", "case 1:\ncase 5", "default", "case 2"] {
            if !self.one_in(4) {
                let end = self.pick(&["break;\n", "break;\n", ""]);
                cases += &format!("{label}:;\n{}{end}", self.statement(&inner));
            }
        }
        format!("switch ({selector} & 7) {{\n{cases}}}")
    }

    /// Labelled blocks that jump to each other and have several entries, so their loops are often irreducible.
    fn maze(&mut self, flow: &Flow) -> String {
        let labels = self.labels..self.labels + self.rng.usize(2..4);
        self.labels = labels.end;
        let inner = Flow { labels: labels.clone(), ..flow.inside(false) };
        let mut text = optional(&self.jump(&inner));
        for label in labels {
            text += &format!("label{label}:;\n{}{}", self.statement(&inner), optional(&self.jump(&inner)));
        }
        format!("{{\n{text}}}")
    }

    fn jump(&mut self, flow: &Flow) -> String {
        format!("if ({} && fuel-- > 0) goto label{};", self.condition(0), self.rng.usize(flow.labels.clone()))
    }

    fn exit(&mut self, flow: &Flow) -> String {
        let keyword = self.pick(&["break", "continue"]);
        match flow.loop_is_converged {
            _ if !flow.labels.is_empty() && self.one_in(2) => self.jump(flow),
            Some(true) if flow.converged => format!("if ({}) {keyword};", self.uniform_condition()),
            Some(false) if !self.one_in(5) => format!("if ({}) {keyword};", self.condition(1)),
            _ if self.in_helper => format!("if ({}) return {};", self.condition(1), self.expression(INT, 1)),
            _ if !self.has_barriers || self.dares() => {
                format!("if ({} && id % 3 == 1) {{\ndense[id] = int_0;\nreturn;\n}}", self.condition(1))
            }
            _ => self.assignment(),
        }
    }

    /// Changes `tile` between two barriers.
    fn exchange(&mut self) -> String {
        let (size, value) = (self.group_size, self.expression(INT, 2));
        let (slot, stride) = (self.index_below(size), format!("(({} & 7) + 1)", self.uniform()));
        let update = match self.rng.u8(..7) {
            0 => return "barrier(CLK_GLOBAL_MEM_FENCE);".to_owned(),
            1 | 2 => "tile[lid] = held;".to_owned(),
            3 => format!("if ({}) tile[{} - lid] = held;", self.condition(0), size - 1),
            4 => format!("if (lid == n % {size}) tile[{slot}] = held;"),
            5 => format!("if (lid < {stride} && lid + {stride} < {size}) tile[lid] ^= tile[lid + {stride}];"),
            _ => format!("atomic_{}(&tile[{slot}], held);", self.pick(&["add", "min", "max", "xor"])),
        };
        format!("{{\nint held = {value};\n{BARRIER}\n{update}\n{BARRIER}\n}}")
    }

    /// Each kind of update has cells of its own, and commutes with itself.
    pub fn cell_for(&mut self, kind: usize) -> String {
        match self.rng.u8(..3) {
            0 => format!("{}", kind * CELLS),
            1 => format!("{} + ({} & 7)", kind * CELLS, self.uniform()),
            _ => format!("{} + {} % {CELLS}", kind * CELLS, self.expression(UINT, 0)),
        }
    }

    fn shared_update(&mut self) -> String {
        let kind = self.rng.usize(..8);
        let (cell, value) = (self.cell_for(kind), self.expression(INT, 1));
        match UPDATES.get(kind) {
            Some(operation) if self.one_in(2) => {
                format!("atom_{operation}(&wide[{cell}], {});", self.expression(LONG, 1))
            }
            Some(operation) => format!("atomic_{operation}(&cells[{cell}], {value});"),
            // Whoever draws which ticket, their sum is the same.
            None if kind == 6 => format!("atom_add(&wide[{}], (long)atomic_inc(&cells[{cell}]));", kind * CELLS),
            None => match self.rng.u8(..3) {
                0 => format!("flags[{}] = n;", self.index_below(CELLS)),
                1 => format!("int_1 = atomic_xchg(&dense[id], {value});"),
                _ => format!(
                    "for (int old = 0, seen; (seen = atomic_cmpxchg(&cells[{cell}], old, old ^ {value})) != old;) old = seen;"
                ),
            },
        }
    }

    /// Two loops that advance a pointer, by amounts that the work-items mostly share.
    fn pointer_walk(&mut self, may_synchronize: bool) -> String {
        let start = self.pick(&["(int)id % 512 + n", "(uint)lid * n % 512", "(int)x + 3 * n", "(in32[lid] & 255)"]);
        let [inner, outer] = [(); 2].map(|()| {
            let step = match self.dares() {
                true => self.pick(&["-n * 97", "n * 0x4000001", "(long)n << 56"]),
                false => self.pick(&["1", "1", "3", "n % 7", "-(n & 3)", "lid % 3"]),
            };
            optional(&match self.rng.u8(..8) {
                0 => format!("if ({}) q += {step};", self.condition(0)),
                1 => format!("if ({}) {{\nuint_1 ^= *q;\nq -= {step};\n}}", self.uniform_condition()),
                2 => format!("q += {step};\nuint_1 += *q;\n").repeat(self.rng.usize(2..9)),
                _ => format!("q += {step};"),
            })
        });
        let bound = self.pick(&["n % 9", "n % 9", "(n & 3) + 4", "lid % 5"]);
        let barrier = if may_synchronize && self.one_in(2) { optional(BARRIER) } else { String::new() };
        let row = format!("for (int j = 0; j < {bound}; j++) {{\nuint_0 = uint_0 * 3 + *q;\n{inner}}}");
        let rows = format!("for (int r = 0; r < n % 3 + 1; r++) {{\n{row}\n{barrier}{outer}}}");
        format!("{{\nglobal const int *q = in32 + 700 + ({start});\n{rows}\nuint_1 ^= *q;\n}}")
    }

    fn call(&mut self) -> String {
        let (helper, seed) = (self.rng.usize(..self.helpers), self.expression(INT, 1));
        let out =
            if self.one_in(2) { "int_1".to_owned() } else { format!("a[{}]", self.index_below(self.array_length)) };
        format!("int_0 = helper{helper}(in32, n, {seed}, &{out});")
    }

    fn store(&mut self) -> String {
        let value = self.expression(UINT, 2);
        match self.rng.u8(..12) {
            0 => format!("*({} ? &int_0 : &a[1]) = {value};", self.condition(0)),
            1 => {
                let other = if self.in_helper { "in32 + n" } else { "other32" };
                format!("p = {} ? {other} : in32 + {value} % 64;", self.condition(0))
            }
            // An out-of-bounds read through a stored pointer may land in any other buffer, wherever that lies.
            6 if !self.in_helper && self.case.portable => {
                format!("{{\nglobal const int *both[] = {{in32, other32}};\np = both[{value} & 1];\n}}")
            }
            2 => format!("s[{}] = s[{}];", self.index_below(2), self.index_below(2)),
            3 if !self.in_helper => format!("vstore4(literal(uint4, ({value}, uint_0, uint_1, id)), id, quads);"),
            4 if !self.in_helper => format!("add_to_zx(quads, id, {value});"),
            5 => format!("if (uint_1 != 0) uint_0 = {value} / uint_1;"),
            _ => format!("{} {} {value};", self.own_place(), self.pick(&["=", "=", "^="])),
        }
    }

    fn assignment(&mut self) -> String {
        let ty = self.any_type();
        let variable = self.variable(ty);
        if ty.is_vector() && self.one_in(3) {
            let component = self.rng.usize(..ty.width);
            return format!("{variable}.s{component} = {};", self.expression(Type::scalar(ty.element), 2));
        }
        // Accumulating keeps earlier values alive to the end.
        let accumulate = if ty.is_signed() && !ty.is_real() { "^=" } else { "+=" };
        format!("{variable} {} {};", self.pick(&["=", accumulate, accumulate]), self.expression(ty, 2))
    }
}
