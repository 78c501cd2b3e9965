//! The frame of a generated program: its functions, their variables, and the results that a work-item reports.
//!
//! Every variable is declared and set at the top of its function, so any statement may use any of them, and a `goto`
//! passes no declaration. The names are fixed:
//!
//! | Name | What |
//! | --- | --- |
//! | `x`, `y`, `id`, `lid` | Global ids, and the work-item's number in the range and in its group |
//! | `int_0`, `float4_1`, ... | Two variables of each type in use |
//! | `u0`, `u1`, `k0`, ... | Variables and loop counters that are the same throughout a work-group |
//! | `i0`, ... | The counters of other loops, which outlive them |
//! | `a`, `s`, `p` | A private array, an array of structs, and a pointer into either of two inputs |
//! | `tile` | Local memory, written only between two barriers that enclose nothing else |
//! | `ring`, `shelf`, `table` | The private, local and constant arrays of [long loops](crate::long_loop) |
//! | `canary`, `local_canary` | Neighbours of the private and local arrays. A work-item that finds one changed sets `alarm` |
//! | `h` | A `half`, in OpenCL C 3.0 |
//! | `fuel` | How many jumps are left |

use crate::case::{Case, THOROUGH_SEEDS, Theme, pick};
use crate::long_loop::Tables;
use crate::memory::declarations;
use crate::reducible::optional;
use crate::statement::{Flow, NESTING};
use crate::types::{INT, OTHERS, Type, UINT};
use fastrand::Rng;

/// The macros stand for what C++ can't spell as OpenCL C does, so that the reference can define its own.
const PRELUDE: &str = "\
#ifndef REFERENCE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#if __OPENCL_C_VERSION__ >= 300
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#pragma OPENCL FP_CONTRACT OFF
#define literal(type, components) (type) components
#define swizzle(vector, name) (vector).name
#define shift_left(a, by) ((a) << (by))
#define shift_right(a, by) ((a) >> (by))
#define add_to_zx(quads, at, value) ((global uint4 *)quads)[at].zx += (value)
#endif
typedef struct { char c; int n[3]; ulong l; short2 v; } Item;
";
/// Not a constant, or the compiler would read it from one and make no array.
const CANARY: &str = "~(uint)n";

pub struct Generator<'a> {
    pub case: &'a Case,
    pub rng: Rng,
    pub types: Vec<Type>,
    pub array_length: usize,
    pub group_size: usize,
    /// The helper functions so far, which the current function may call.
    pub helpers: usize,
    /// A helper sees no memory but `in32` and its own.
    pub in_helper: bool,
    pub has_barriers: bool,
    pub has_jumps: bool,
    /// Present once a kernel with long loops has begun.
    pub tables: Option<Tables>,
    /// Whether `id` counts along the last dimension first.
    is_column_major: bool,
    pub labels: usize,
    /// The statements that the current function may still get.
    pub budget: usize,
}

/// The program of `case`, with its reducible parts marked.
pub fn program(case: &Case) -> String {
    let mut rng = Rng::with_seed(case.seed ^ 0x5eed << 32);
    let mut types = vec![INT, UINT];
    for _ in 0..rng.usize(..4) {
        types.extend(Some(pick(&mut rng, &OTHERS)).filter(|ty| !types.contains(ty)));
    }
    let mut generator = Generator {
        case,
        types,
        array_length: pick(&mut rng, &[2, 5, 16, 70]),
        group_size: case.range.local.map_or(1, |local| local.iter().product()),
        helpers: 0,
        in_helper: true,
        has_barriers: false,
        has_jumps: rng.u8(..4) == 0,
        is_column_major: rng.u8(..3) == 0,
        tables: None,
        labels: 0,
        budget: 0,
        rng,
    };
    let helpers = if case.theme == Theme::Mixed { generator.pick(&[0, 0, 1, 2]) } else { 0 };
    let helpers: String = (0..helpers).map(|_| generator.helper()).collect();
    format!("{PRELUDE}{helpers}{}", generator.kernel())
}

impl Generator<'_> {
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        pick(&mut self.rng, choices)
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    /// Whether to do, this time, something that only we define.
    pub fn dares(&mut self) -> bool {
        !self.case.portable && self.one_in(4)
    }

    fn helper(&mut self) -> String {
        self.budget = self.rng.usize(2..6);
        let name = format!("helper{}", self.helpers);
        let (variables, body, result) = (self.variables(), self.body(Flow::divergent()), self.expression(INT, 2));
        self.helpers += 1;
        let head = format!("int {name}(global const int *in32, int n, int seed, int *out) {{");
        let tail = optional("*out ^= int_1;");
        optional(&format!("{head}\n{}{variables}{body}{tail}return {result};\n}}", self.ids()))
    }

    fn kernel(&mut self) -> String {
        let theme = self.case.theme;
        self.in_helper = false;
        self.has_barriers = self.case.range.local.is_some() && self.one_in(if theme == Theme::Mixed { 2 } else { 5 });
        self.budget = match theme {
            Theme::Mixed if self.case.seed < THOROUGH_SEEDS || self.one_in(6) => self.rng.usize(4..22),
            Theme::Mixed => self.rng.usize(3..10),
            Theme::Loops => self.rng.usize(..3),
            Theme::Repeated => self.rng.usize(2..6),
        };
        let parameters: String = declarations().map(|declaration| format!("{declaration}, ")).collect();
        let mut start = self.ids() + &self.early_return() + &optional("int seed = in32[id];") + &self.variables();
        if self.has_barriers {
            let size = self.group_size;
            start += &optional(&format!("local int tile[{size}];\ntile[lid] = id;\nbarrier(CLK_LOCAL_MEM_FENCE);"));
        }
        let mut end = optional("ulong digest = 0;");
        if self.one_in(4) {
            end += &optional(&format!("for (int j = 0; j < {}; j++) digest = digest * 31 + a[j];", self.array_length));
        }
        if theme == Theme::Loops || self.one_in(4) {
            let tables = Tables::new(self);
            start += &tables.declarations(self);
            end += &tables.digests();
            self.tables = Some(tables);
        }
        if self.one_in(2) {
            let (declarations, checks) = self.canaries();
            start += &declarations;
            end += &checks;
        }
        let mut body = self.body(Flow::converged());
        if theme == Theme::Loops {
            body += &optional(&self.long_loop());
        }
        format!("kernel void fuzz({parameters}int n) {{\n{start}{body}{end}{}}}\n", self.results())
    }

    /// Only a test that comes before all else can make a filter. It draws on no random number of the other statements.
    fn early_return(&self) -> String {
        let mut rng = Rng::with_seed(self.case.seed.reverse_bits());
        let tests = [
            "in8[id] & 1",
            "id > 3 * n || in16[id + n] < 0",
            "in32[n] != 5 && in32[2 * id] > other32[id]",
            "!(inf[id] < 1)",
            "(n & 1) && in64[id] > in64[id + 1]",
        ];
        let has_one = self.case.seed >= THOROUGH_SEEDS && !self.has_barriers && rng.u8(..4) == 0;
        if has_one { optional(&format!("if ({}) return;", pick(&mut rng, &tests))) } else { String::new() }
    }

    /// Declares arrays behind the others that no statement names, and checks them. `*alarm` is a zero that the
    /// compiler can't know, which keeps them in memory.
    fn canaries(&self) -> (String, String) {
        let mut declarations = optional(&format!("uint canary[4] = {{{}}};", [CANARY; 4].join(", ")));
        let mut checks = optional(&format!("if (any(vload4(*alarm, canary) != {CANARY})) *alarm = 1;"));
        if self.has_barriers || self.tables.is_some_and(|tables| tables.has_shelf) {
            let size = self.group_size;
            declarations += &optional(&format!("local uint local_canary[{size}];\nlocal_canary[lid] = {CANARY};"));
            checks += &optional(&format!("if (local_canary[lid + *alarm] != {CANARY}) *alarm = 1;"));
        }
        (declarations, checks)
    }

    fn body(&mut self, flow: Flow) -> String {
        let mut body = String::new();
        while self.budget > 0 {
            body += &self.statement(&flow);
        }
        body
    }

    fn ids(&mut self) -> String {
        let range = self.case.range;
        let index_type = self.pick(&["int", "int", "uint", "size_t"]);
        let mut id = String::new();
        let mut axes: Vec<usize> = (0..range.dimensions as usize).rev().collect();
        if self.is_column_major {
            axes.reverse();
        }
        for axis in axes {
            let outer = if id.is_empty() { id } else { format!("({id}) * get_global_size({axis}) + ") };
            id = format!("{outer}get_global_id({axis}) - {}UL", range.offset[axis]);
        }
        let lid = "(get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0)";
        [
            format!("{index_type} x = get_global_id(0);"),
            format!("{index_type} y = get_global_id(1);"),
            format!("{index_type} id = {id};"),
            format!("int lid = {};", if range.local.is_some() { lid } else { "id % 5" }),
        ]
        .map(|line| optional(&line))
        .concat()
    }

    fn variables(&mut self) -> String {
        let mut lines = vec!["int u0 = n;".to_owned(), "int u1 = in32[n];".to_owned(), "int fuel = 9;".to_owned()];
        lines.extend((0..NESTING).flat_map(|depth| [format!("int i{depth} = 0;"), format!("int k{depth} = 0;")]));
        for ty in self.types.clone() {
            for number in 0..2 {
                let first = self.pick(&["seed", "seed >> 3", "id", "x", "n", "3"]);
                lines.push(format!("{ty} {ty}_{number} = ({ty})(({})({first}));", ty.element));
            }
        }
        lines.push(format!("int a[{}] = {{n, 7}};", self.array_length));
        lines.push("Item s[2] = {{1, {2, n, 4}, 5, (short2)(6)}, {0}};".to_owned());
        lines.push("global const int *p = in32;".to_owned());
        lines.extend(self.case.is_opencl_3.then(|| "half h = (half)(float)n;".to_owned()));
        lines.iter().map(|line| optional(line)).collect()
    }

    /// Not every variable is reported, since a dead value takes other paths through the compiler.
    fn results(&mut self) -> String {
        let last = self.array_length - 1;
        let mut words =
            ["i0", "i1", "u0", "a[0]", "a[1]", "s[0].n[1]", "s[1].l + s[1].c", "*p"].map(String::from).to_vec();
        words.push(format!("a[{last}]"));
        words.extend(self.case.is_opencl_3.then(|| "isnan((float)h) ? 1 : as_ulong((double)(float)h)".to_owned()));
        for ty in &self.types {
            for number in 0..2 {
                let components = (0..ty.width).map(|lane| {
                    let value =
                        format!("{ty}_{number}{}", if ty.is_vector() { format!(".s{lane}") } else { "".into() });
                    // A NaN's sign and payload are not defined.
                    let bits =
                        if ty.is_real() { format!("isnan({value}) ? 1 : as_ulong((double){value})") } else { value };
                    format!("(ulong)({bits}) * {}", 2 * lane + 1)
                });
                words.push(components.collect::<Vec<_>>().join(" + "));
            }
        }
        // A store for each word takes longer to compile than a short kernel, so most kernels report a digest.
        let (items, rows) = (self.case.items(), self.case.result_words());
        let shares = words.len() >= rows || self.case.seed >= THOROUGH_SEEDS && !self.one_in(4);
        let reports = words.iter().enumerate().filter(|_| !self.one_in(4)).map(|(row, word)| match shares {
            true => optional(&format!("digest = digest * 31 + ({word});")),
            false => optional(&format!("results[{} + id] = {word};", (row + 1) * items)),
        });
        reports.collect::<String>() + &optional("results[id] = digest;")
    }
}
