//! Random expressions. None has a side effect, and each has exactly the type that was asked for.

use crate::function::Generator;
use crate::reducible::replaceable;
use crate::statement::NESTING;
use crate::types::{INT, Type, UINT};

impl Generator<'_> {
    pub fn expression(&mut self, ty: Type, depth: u32) -> String {
        let text = match depth.checked_sub(1) {
            None => self.leaf(ty),
            Some(depth) => match self.rng.u8(..12) {
                0 => self.leaf(ty),
                1..3 => self.load(ty, depth),
                3 => self.conversion(ty, depth),
                4 => {
                    let condition = self.condition(depth);
                    format!("{condition} ? {} : {}", self.expression(ty, depth), self.expression(ty, depth))
                }
                5..7 if ty.is_vector() => self.vector_operation(ty, depth),
                _ if ty.is_real() => self.real_operation(ty, depth),
                _ => self.integer_operation(ty, depth),
            },
        };
        replaceable(&format!("({ty})1"), &format!("({ty})({text})"))
    }

    pub fn condition(&mut self, depth: u32) -> String {
        let relation = self.pick(&["<", "<", ">", ">=", "==", "!="]);
        let text = match self.rng.u8(..10) {
            0 => self.uniform_condition(),
            1 => format!("{} {relation} {}", self.pick(&["x", "id", "lid", "y"]), self.pick(&["n", "0", "3", "16"])),
            5 => format!("{} {relation} {}", self.spaced(), self.uniform()),
            6 if self.one_in(2) => format!("{} {relation} {}", self.spaced(), self.spaced()),
            2..4 => format!("({} & {}) != 0", self.expression(UINT, depth), self.pick(&[1, 2, 3, 15])),
            4 if depth > 0 => {
                let operator = self.pick(&["&&", "||"]);
                format!("{} {operator} {}", self.condition(depth - 1), self.condition(depth - 1))
            }
            _ => {
                let ty = self.any_type();
                let test = if ty.is_vector() { self.pick(&["any", "all"]) } else { "" };
                format!("{test}({} {relation} {})", self.expression(ty, depth), self.expression(ty, 0))
            }
        };
        replaceable("(n > 0)", &format!("({text})"))
    }

    /// An `int` that is the same throughout a work-group. Some are so in fact, but not provably.
    pub fn uniform(&mut self) -> String {
        let counter = self.rng.usize(..NESTING);
        let text = match self.rng.u8(..9) {
            0 if self.case.range.local.is_some() => format!("get_group_id({})", self.rng.u8(..3)),
            1 => format!("k{counter}"),
            2 => format!("in32[({} & 255) + n]", self.uniform()),
            3 => format!("(uint){} {} (uint){}", self.uniform(), self.pick(&["+", "*", "^"]), self.uniform()),
            4 => "in32[min((uint)id + 9, 9u)]".to_owned(),
            _ => self.pick(&["n", "u0", "u1", "3", "get_global_size(0)"]).to_owned(),
        };
        replaceable("(int)2", &format!("(int)({text})"))
    }

    /// An integer that is evenly spaced across lanes, but for an edge or a wrap.
    fn spaced(&mut self) -> String {
        let start = self.pick(&["0", "5", "-20", "0x7fffffe0", "n", "i0"]);
        let line = format!("({})({start} + {} * (uint)x)", self.pick(&["int", "uint"]), self.pick(&[1, 1, 3, -1]));
        let uniform = self.uniform();
        match self.rng.u8(..10) {
            0 => format!("{}((int){line}, {uniform})", self.pick(&["min", "max"])),
            1 => format!("{}((uint){line}, (uint){uniform})", self.pick(&["min", "max"])),
            2 => format!("({line} {} {})", self.pick(&["/", "%"]), self.pick(&["n", "(n + 40)", "(-n - 1)", "77"])),
            3 => format!("({line} {})", self.pick(&[">> 6", "& 63", "& ~127", "& 0x10ff"])),
            4 => format!("(x == n ? {uniform} : {line})"),
            _ => line,
        }
    }

    pub fn uniform_condition(&mut self) -> String {
        format!("({} & {}) != 0", self.uniform(), self.pick(&[1, 2, 6]))
    }

    /// An index into an input. One that is in bounds leaves room for the widest vector and for `p`'s offset.
    pub fn index(&mut self, depth: u32) -> String {
        let (small, counter) = (self.rng.u8(..9), self.rng.usize(..NESTING));
        if self.dares() {
            return match self.rng.u8(..4) {
                0 => format!("x + {}", self.case.input_length() - self.rng.usize(..40)),
                1 => format!("(int)id - {small}"),
                2 => format!("id * {}", self.pick(&["37", "n", "0x10000001"])),
                _ => self.expression(INT, depth),
            };
        }
        let text = match self.rng.u8(..16) {
            0 | 1 => format!("x + {small}"),
            2 => format!("id + i{counter}"),
            3 => "y * n % 2000 + x".to_owned(),
            4 => format!("id * {} + {small}", self.rng.u8(2..5)),
            5 => format!("clamp((int)x + i{counter} - {small}, 0, n)"),
            6 => format!("(x + {small}) % n"),
            7 => format!("(uchar)(x + {})", 256 - self.rng.u32(..40)),
            8 => format!("{} - id", self.case.items() + 300),
            9 => self.pick(&["x / 2", "x ^ 1", "lid", "min((int)x, n)", "x & 7"]).to_owned(),
            10 | 11 => format!("{} & 1023", self.uniform()),
            12 | 13 => self.wrapped_id_or_counter(1024),
            _ => format!("{} % 3001", self.expression(UINT, depth)),
        };
        replaceable("(id)", &format!("({text})"))
    }

    /// An index into a small array.
    pub fn index_below(&mut self, length: usize) -> String {
        if self.dares() {
            return format!("{} % {}", self.expression(INT, 0), length + 3);
        }
        match self.rng.u8(..6) {
            4 if length > 1 => self.wrapped_id_or_counter(length),
            0 => self.rng.usize(..length).to_string(),
            1 => format!("(uint){} % {length}", self.uniform()),
            2 => format!("i{} % {length}", self.rng.usize(..NESTING)),
            3 => format!("(lid + {}) % {length}", self.rng.u8(..3)),
            _ => format!("{} % {length}", self.expression(UINT, 0)),
        }
    }

    /// An integer in memory that no other work-item touches.
    pub fn own_place(&mut self) -> String {
        match self.rng.u8(..if self.in_helper { 5 } else { 9 }) {
            0..3 => format!("a[{}]", self.index_below(self.array_length)),
            3 => format!("s[{}].{}", self.index_below(2), self.pick(&["c", "l", "v.y"])),
            4 => format!("s[{}].n[{} % 3]", self.index_below(2), self.expression(UINT, 0)),
            5 if self.dares() => format!("dense[id + ({} ? 0 : {})]", self.condition(0), self.case.items()),
            5 => "dense[id]".to_owned(),
            6 => format!("triples[3 * id + {}]", self.pick(&["0", "2", "n % 3", "uint_0 % 3"])),
            7 => format!("quads[4 * id + {}]", self.rng.u8(..4)),
            _ => format!("scattered[id * 7919 % {}]", self.case.items()),
        }
    }

    pub fn any_type(&mut self) -> Type {
        self.types[self.rng.usize(..self.types.len())]
    }

    pub fn variable(&mut self, ty: Type) -> String {
        format!("{ty}_{}", self.rng.u8(..2))
    }

    fn leaf(&mut self, ty: Type) -> String {
        let scalar = match self.rng.u8(..10) {
            0..6 if self.types.contains(&ty) => return self.variable(ty),
            0..3 => self.variable(INT),
            3..7 if ty.is_real() => self.pick(&["0.5f", "-1.25f", "3.1f", "0.0f"]).to_owned(),
            3..7 => self.pick(&["0", "1", "2", "7", "-1", "255", "0x7fffffff", "0x9e3779b97f4a7c15UL"]).to_owned(),
            7 => self.uniform(),
            8 => self.spaced(),
            _ => self.pick(&["x", "y", "id", "lid", "i0", "i1"]).to_owned(),
        };
        format!("({})({scalar})", ty.element)
    }

    fn load(&mut self, ty: Type, depth: u32) -> String {
        let input = if self.in_helper { "in32" } else { ty.input() };
        if ty.is_vector() {
            return format!("convert_{ty}(vload{}(0, {input} + ({})))", ty.width, self.index(depth));
        }
        match self.rng.u8(..8) {
            0..2 => self.own_place(),
            2 => format!("p[{}]", self.index(depth)),
            3..6 if self.has_barriers => format!("tile[{}]", self.index_below(self.group_size)),
            _ => format!("{input}[{}]", self.index(depth)),
        }
    }

    fn conversion(&mut self, ty: Type, depth: u32) -> String {
        let from = self.any_type();
        let mut value = self.expression(from, depth);
        if from.is_vector() {
            value = format!("({value}).s{}", self.rng.usize(..from.width));
        }
        let saturates = !ty.is_real() && if from.is_real() { !self.dares() } else { self.one_in(4) };
        // Runtimes disagree about saturating a NaN.
        let value = if saturates && from.is_real() { format!("fmax({value}, ({})-1e30)", from.element) } else { value };
        format!("convert_{}{}({value})", ty.element, if saturates { "_sat" } else { "" })
    }

    fn vector_operation(&mut self, ty: Type, depth: u32) -> String {
        match self.rng.u8(..3) {
            0 => {
                let parts: Vec<_> = (0..ty.width).map(|_| self.expression(Type::scalar(ty.element), 0)).collect();
                format!("literal({ty}, ({}))", parts.join(", "))
            }
            1 => {
                let swizzle: String = (0..ty.width).map(|_| self.rng.usize(..ty.width).to_string()).collect();
                format!("swizzle({}, s{swizzle})", self.expression(ty, depth))
            }
            _ => {
                let [a, b, c] = [depth, 0, 0].map(|depth| self.expression(ty, depth));
                format!("select({}, {c}, {a} < {b})", self.expression(ty, 0))
            }
        }
    }

    /// Only what is correctly rounded, unless the kernel need not agree with another runtime.
    fn real_operation(&mut self, ty: Type, depth: u32) -> String {
        let (a, b) = (self.expression(ty, depth), self.expression(ty, depth));
        if self.dares() {
            return format!("{}({a}) / {b}", self.pick(&["sqrt", "exp", "log", "sin"]));
        }
        match self.rng.u8(..10) {
            0 => format!("{}({a})", self.pick(&["fabs", "floor", "rint", "trunc", "-"])),
            // Adding zero settles the sign of zero, which fmin leaves open.
            1 => format!("{}({a}, {b}) + 0", self.pick(&["fmin", "fmax"])),
            2 => format!("fma({a}, {b}, {})", self.expression(ty, 0)),
            3 if ty.element == "double" => format!("{a} / {b}"),
            _ => format!("{a} {} {b}", self.pick(&["+", "-", "*"])),
        }
    }

    fn integer_operation(&mut self, ty: Type, depth: u32) -> String {
        let (a, b) = (self.expression(ty, depth), self.expression(ty, depth));
        if self.dares() {
            return format!("{a} {} {b}", self.pick(&["+", "*", "/", "%", "<<"]));
        }
        let wraps = if ty.is_vector() { String::new() } else { format!("({})", ty.wrapping()) };
        match self.rng.u8(..12) {
            0..4 if self.one_in(5) => format!("shift_left({wraps}{a}, {b})"),
            0..4 => format!("{wraps}{a} {} {b}", self.pick(&["+", "+", "-", "*"])),
            4..6 if self.one_in(5) => format!("shift_right({a}, {b})"),
            4..6 => format!("{a} {} {b}", self.pick(&["^", "^", "&", "|"])),
            6..8 => format!("{a} {} {}", self.pick(&["/", "%"]), self.divisor(ty, &b)),
            8 => format!("{}({a})", self.pick(&["~", "clz", "popcount"])),
            9 if ty == INT => format!("(short){a} * (char){b} + i0"),
            _ => {
                let functions = ["min", "max", "add_sat", "sub_sat", "mul_hi", "rotate", "hadd", "abs_diff"];
                format!("{}({a}, {b})", self.pick(&functions))
            }
        }
    }

    /// Neither 0 nor -1.
    fn divisor(&mut self, ty: Type, value: &str) -> String {
        let element = ty.element;
        match self.rng.u8(..5) {
            0 => format!("({element}){}", self.pick(&[2, 3, 7, 16, 100])),
            1 => format!("({element})n"),
            2 => format!("max(({element}){}, ({element})1)", self.uniform()),
            3 if ty.is_signed() => format!("min({value}, ({ty})-2)"),
            _ => format!("max({value}, ({ty})1)"),
        }
    }
}
