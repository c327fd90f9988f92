//! The store behind real HTTP, and the grading of real clients.
