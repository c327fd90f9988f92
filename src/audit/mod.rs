//! Sorting an agent's tools by whether they are safe to retry.
