//! The variables of a program, which keep their values from one launch to the next.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProgramVariable {
    pub name: String,
    pub bytes: usize,
    /// It is a constant that points to a variable, or that one points to.
    pub is_read_only: bool,
    /// Its first bytes. The rest start as zeros.
    pub content: Vec<u8>,
    pub relocations: Vec<Relocation>,
}

/// The eight bytes `at` an offset in a variable's content are to have the address of the variable `target` added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub at: usize,
    pub target: usize,
}
