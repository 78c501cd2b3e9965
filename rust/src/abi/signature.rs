//! What a kernel's declaration tells its callers.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelSignature {
    pub name: String,
    /// The [declared](KernelSignature::declared_parameters) ones, and then a buffer for each of `variables`.
    pub parameters: Vec<Parameter>,
    /// The program's variables that the kernel may reach, by their indices.
    pub variables: Vec<usize>,
    pub required_group_size: Option<[usize; 3]>,
    /// The text of `CL_KERNEL_ATTRIBUTES`.
    pub attributes: String,
    /// Bytes of the `__local` variables that the kernel and its callees declare.
    pub local_bytes: u64,
    /// Bytes of one work-item's private variables, before optimisation.
    pub private_bytes: u64,
    /// A pointer of the private address space's type may point to global or local memory too.
    pub has_generic_pointers: bool,
    /// It may take a pointer from memory, or make one of an integer.
    pub follows_pointers: bool,
    /// The local size need not divide the global size.
    pub allows_partial_groups: bool,
}

impl KernelSignature {
    /// Those that the application gives arguments for.
    pub fn declared_parameters(&self) -> &[Parameter] {
        &self.parameters[..self.parameters.len() - self.variables.len()]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    /// As `CL_KERNEL_ARG_TYPE_NAME` spells it, such as `float4*`.
    pub type_name: String,
    pub kind: ParameterKind,
    pub is_const: bool,
    pub is_restrict: bool,
    pub is_volatile: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    /// A scalar, vector or struct of `size` bytes, passed by value.
    Value {
        size: usize,
    },
    Global,
    Constant,
    Local,
    Image {
        shape: ImageShape,
        access: ImageAccess,
    },
    Sampler,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageShape {
    D1,
    D1Buffer,
    D1Array,
    D2,
    D2Array,
    D3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageAccess {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}
