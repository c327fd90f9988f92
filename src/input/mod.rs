//! Reading what people type and save: files, TOML tables, names and fixed choices.

mod document;
mod name;
mod node;
mod word;

pub use document::{Document, SizeLimit};
pub use name::{fold, unknown};
pub use node::{Fields, Node};
pub(crate) use word::words;
pub use word::{Set, Word};
