//! The types of the generated variables and expressions.

use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type {
    pub element: &'static str,
    pub width: usize,
}

pub const INT: Type = Type::scalar("int");
pub const UINT: Type = Type::scalar("uint");
pub const LONG: Type = Type::scalar("long");

/// A kernel uses `int`, `uint` and a few of these. No vector is signed, so their arithmetic may wrap.
pub const OTHERS: [Type; 17] = [
    Type::scalar("char"),
    Type::scalar("uchar"),
    Type::scalar("short"),
    Type::scalar("ushort"),
    LONG,
    Type::scalar("ulong"),
    Type::scalar("float"),
    Type::scalar("float"),
    Type::scalar("double"),
    Type { element: "uchar", width: 4 },
    Type { element: "ushort", width: 8 },
    Type { element: "uint", width: 3 },
    Type { element: "uint", width: 4 },
    Type { element: "ulong", width: 2 },
    Type { element: "float", width: 3 },
    Type { element: "float", width: 4 },
    Type { element: "double", width: 2 },
];

impl Type {
    pub const fn scalar(element: &'static str) -> Type {
        Type { element, width: 1 }
    }

    pub fn is_real(self) -> bool {
        matches!(self.element, "float" | "double")
    }

    pub fn is_signed(self) -> bool {
        !self.element.starts_with('u')
    }

    pub fn is_vector(self) -> bool {
        self.width > 1
    }

    /// The unsigned type in which a scalar's arithmetic wraps without a promotion to `int`.
    pub fn wrapping(self) -> &'static str {
        if self.element.ends_with("long") { "ulong" } else { "uint" }
    }

    /// The input buffer with elements of this size and kind.
    pub fn input(self) -> &'static str {
        match self.element.trim_start_matches('u') {
            "char" => "in8",
            "short" => "in16",
            "int" => "in32",
            "long" => "in64",
            "float" => "inf",
            _ => "ind",
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_vector() { write!(out, "{}{}", self.element, self.width) } else { write!(out, "{}", self.element) }
    }
}
