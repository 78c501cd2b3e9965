//! Loops of hundreds of simple iterations, as a loop vectorizer likes them, and indices that wrap inside an array.
//!
//! A compiler that takes such an index for a consecutive one leaves the array, so every array here is reported whole.

use crate::case::Theme;
use crate::function::Generator;
use crate::reducible::optional;
use crate::statement::NESTING;
use crate::types::UINT;

const MAX_SHELF_ELEMENTS: usize = 4096;
/// No loop's counter gets this far.
const MAX_ITERATIONS: usize = 480;

/// The private `ring`, the constant `table`, and a work-item's own part of the local `shelf`.
#[derive(Clone, Copy)]
pub struct Tables {
    element: &'static str,
    length: usize,
    pub has_shelf: bool,
    is_alone_in_group: bool,
}

impl Tables {
    pub fn new(generator: &mut Generator) -> Tables {
        let lengths: &[usize] = if generator.case.theme == Theme::Repeated { &[8] } else { &[8, 8, 12, 16, 64, 256] };
        let length = generator.pick(lengths);
        let fits = generator.case.range.local.is_some() && generator.group_size * length <= MAX_SHELF_ELEMENTS;
        Tables {
            element: generator.pick(&["uint", "uint", "uint", "uchar", "ushort", "ulong"]),
            length,
            has_shelf: fits && generator.one_in(2),
            is_alone_in_group: generator.group_size == 1,
        }
    }

    pub fn declarations(self, generator: &mut Generator) -> String {
        let Tables { element, length, .. } = self;
        let values: Vec<_> = (0..length).map(|_| generator.rng.u8(..).to_string()).collect();
        let mut text = optional(&format!("constant {element} table[{length}] = {{{}}};", values.join(", ")));
        text += &optional(&format!("{element} ring[{length}] = {{3, 1}};"));
        if self.has_shelf {
            let fill = format!("for (uint j = 0; j < {length}; j++) {} = j + n;", self.shelf("j"));
            text += &optional(&format!("local {element} shelf[{}];\n{fill}", generator.group_size * length));
        }
        text
    }

    pub fn digests(self) -> String {
        let digest =
            |it: String| optional(&format!("for (uint j = 0; j < {}; j++) digest = digest * 31 + {it};", self.length));
        ["ring[j]".to_owned()].into_iter().chain(self.has_shelf.then(|| self.shelf("j"))).map(digest).collect()
    }

    fn shelf(self, index: &str) -> String {
        match self.is_alone_in_group {
            true => format!("shelf[{index}]"),
            false => format!("shelf[lid * {} + ({index})]", self.length),
        }
    }
}

impl Generator<'_> {
    /// `j` counts the iterations, and the narrow `c` wraps on the way.
    pub fn long_loop(&mut self) -> String {
        let ty = self.pick(&["uint", "uint", "uint", "int", "int", "size_t", "long", "ushort"]);
        let bound = match self.rng.u8(..8) {
            _ if self.case.theme == Theme::Repeated => self.pick(&["n", "n + 16", "(id & 15) + n"]).to_owned(),
            0 => format!("({} & 255) + 100", self.uniform()),
            1 => self.pick(&["(id & 63) + 150", "300", "n"]).to_owned(),
            _ => self.pick(&["n * 7 + 64", "n * 8", "n + 200"]).to_owned(),
        };
        let head = match self.rng.u8(..10) {
            0 => format!("j = {bound}; j > 0; j--"),
            1 => format!("j = n & 3; j < {bound}; j++"),
            2 => format!("j = 0; j < {bound}; j += {}", self.rng.u8(2..4)),
            3 => format!("j = 0; j != {bound}; j++"),
            _ => format!("j = 0; j < {bound}; j++"),
        };
        let narrow = format!("{} c = {};", self.pick(&["uchar", "char", "ushort"]), self.pick(&["0", "n", "-100"]));
        let body: String = (0..self.pick(&[1, 1, 1, 2, 3])).map(|_| optional(&self.iteration())).collect();
        format!("{{\n{narrow}\nfor ({ty} {head}, c++) {{\n{body}}}\n}}")
    }

    pub fn wrapped_id_or_counter(&mut self, length: usize) -> String {
        let counter = format!("i{}", self.rng.usize(..NESTING));
        let counter = self.pick(&["id", "lid", &counter, &counter]).to_owned();
        self.wrapped(&counter, length)
    }

    fn iteration(&mut self) -> String {
        let (stream, wrapping) = (self.stream(), self.wrapping_read());
        let total = self.variable(UINT);
        match self.rng.u8(..16) {
            0..5 => format!("{} {} {stream};", self.wrapping_place(), self.pick(&["+=", "+=", "^=", "|=", "="])),
            5..8 => format!("{total} {} (uint){wrapping} * {stream};", self.pick(&["+=", "^="])),
            8 => format!("{total} = {}({total}, (uint){wrapping} ^ {stream});", self.pick(&["min", "max"])),
            9 => format!("if ({stream} & 1) {} += {wrapping};", self.wrapping_place()),
            10 => format!("{} = {wrapping} + {stream};", self.wrapping_place()),
            11..14 if self.case.row_length() >= MAX_ITERATIONS => {
                let (row, shift) = (self.case.row_length(), self.pick(&["", "", " + 1", " + (n & 7)"]));
                format!("rows[id * {row} + j{shift}] {} {wrapping} ^ {stream};", self.pick(&["=", "+="]))
            }
            14 => format!("{total} += {stream} > 7 ? (uint){wrapping} : (uint)j;"),
            _ => format!("{total} += {wrapping} + {stream};"),
        }
    }

    /// A `uint` that is read at an affine index.
    fn stream(&mut self) -> String {
        let input = self.pick(&["in32", "in32", "in32", "in8", "in16", "in64"]);
        let index = match self.dares() {
            true => format!("{} + j", self.case.input_length() - self.rng.usize(..300)),
            false => self.pick(&["j", "j", "j", "j + n", "id + j", "id * 4 + j", "2 * j", "500 - j"]).to_owned(),
        };
        format!("(uint){input}[{index}]")
    }

    /// An unsigned integer in memory that no other work-item touches.
    fn wrapping_place(&mut self) -> String {
        let (tables, row) = (self.tables.expect("a kernel with long loops"), self.case.row_length());
        match self.rng.u8(..5) {
            0 => format!("rows[id * {row} + ({})]", self.loop_index(row)),
            1 | 2 if tables.has_shelf => tables.shelf(&self.wrapped("j", tables.length)),
            _ => format!("ring[{}]", self.loop_index(tables.length)),
        }
    }

    fn wrapping_read(&mut self) -> String {
        match self.rng.u8(..8) {
            0..3 => format!("table[{}]", self.loop_index(self.tables.expect("a kernel with long loops").length)),
            3 => format!("(uint){}[{}]", self.pick(&["in8", "in32", "p"]), self.loop_index(1024)),
            4 => format!("(uint)(ind[{}] > 0)", self.loop_index(1024)),
            _ => self.wrapping_place(),
        }
    }

    fn loop_index(&mut self, length: usize) -> String {
        // A row that is left would be another work-item's.
        if length != self.case.row_length() && self.dares() {
            return self.wrapped("j", 2 * length);
        }
        match self.rng.u8(..8) {
            0 if length >= 256 => self.pick(&["(uchar)c", "(char)c + 128", "255 - (uchar)c"]).to_owned(),
            1 => self.wrapped("(uchar)c", length),
            _ => self.wrapped("j", length),
        }
    }

    /// An index below `length`, at least 2, that goes round a window as `counter`, which is not negative, goes up.
    fn wrapped(&mut self, counter: &str, length: usize) -> String {
        let window = self.pick(&[2, 4, 4, 4, 8, 16, 256, 256]);
        let window = if window <= length { window } else { 1 << (length / 2).clamp(2, 4).ilog2() };
        let (mask, step) = (window - 1, self.pick(&["1", "3", "n", "250"]));
        let turning = match self.rng.u8(..16) {
            0..8 if window == 256 => match self.rng.u8(..4) {
                0 => format!("(uchar){counter}"),
                1 => format!("(uchar)({counter} + {step})"),
                2 => format!("((char)({counter} + {step}) + 128)"),
                _ => format!("((short)({counter} + 32700) >> 8 & 255)"),
            },
            0..4 => format!("({counter} & {mask})"),
            4..8 => format!("{counter} % {window}"),
            8 => format!("(({counter} + {step}) & {mask})"),
            9 => format!("(({counter} ^ {step}) & {mask})"),
            10 => format!("({mask} - ({counter} & {mask}))"),
            11 => format!("({}{counter} & {mask})", self.pick(&["~", "-"])),
            12 => format!("(({counter} {}) & {mask})", self.pick(&["* 2", "* 3", ">> 1"])),
            13 => format!("{counter} % {}", self.pick(&[mask.to_string(), format!("(n % {window} + 1)")])),
            // Sign extension from the window's own width.
            14 => format!("(((int)((uint){counter} << {0}) >> {0}) + {1})", 32 - window.ilog2(), window / 2),
            _ => format!("(ushort)({counter} + 65500) % {window}"),
        };
        let chooser = if self.one_in(2) { self.pick(&["n", "id"]).to_owned() } else { self.uniform() };
        let windows = length / window;
        match self.rng.u8(..8) {
            0 => turning,
            1 => format!("{} + {turning}", self.rng.usize(..=length - window)),
            2 => format!("(uint){chooser} % {} + {turning}", length - window + 1),
            3 => format!("((uint){chooser} % {windows} * {window}) {} {turning}", self.pick(&["|", "^"])),
            _ => format!("((uint){chooser} & {}) * {window} + {turning}", (1 << windows.ilog2()) - 1),
        }
    }
}
