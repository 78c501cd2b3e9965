//! The names of a function's parts. Each is a small number, which means something only with its function.

use cranelift_entity::{EntityRef, entity_impl};

/// An instruction or a constant. An instruction stands for its result, if it has one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

/// A basic block. A vector of work-items visits the smaller of two first.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "b");

impl Block {
    pub const ENTRY: Block = Block(0);

    /// The block with the next number, which need not exist.
    pub fn following(self) -> Block {
        Block(self.0 + 1)
    }

    /// From this block up to `end`, without that.
    pub fn up_to(self, end: Block) -> impl DoubleEndedIterator<Item = Block> + Clone {
        (self.index()..end.index()).map(Block::new)
    }
}

/// The blocks from `header` to `end`, which goes back to the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    pub header: Block,
    pub end: Block,
}

impl Loop {
    pub fn blocks(self) -> impl DoubleEndedIterator<Item = Block> + Clone {
        self.header.up_to(self.end.following())
    }

    pub fn contains(self, block: Block) -> bool {
        (self.header..=self.end).contains(&block)
    }

    /// The one block that leads to `end`.
    pub fn latch(self) -> Block {
        Block(self.end.0 - 1)
    }

    /// The loop's only block besides `end`, if it has just one.
    pub fn single_block(self) -> Option<Block> {
        (self.latch() == self.header).then_some(self.header)
    }
}
