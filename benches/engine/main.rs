//! The engine beside a bare event loop.

fn main() {}
