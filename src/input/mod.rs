//! Reading what people type and save: files, TOML tables, names and fixed choices.

mod document;
mod name;
mod node;
mod word;

pub(crate) use document::{Document, SizeLimit};
pub(crate) use name::{fold, unknown};
pub(crate) use node::{Fields, Node};
pub(crate) use word::words;
pub(crate) use word::{Set, Word};
