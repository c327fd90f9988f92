//! Means over 1,000 runs of aws-arch-backoff-simulator, the program behind "Exponential Backoff And Jitter".

/// Each strategy, its flags for contention.toml, its requests, and when it ends in milliseconds.
pub const CONTENTION: [(&str, &str, f64, f64); 5] = [
    ("no backoff", "--set client.backoff=none", 2_423.0, 2_027.0),
    ("exponential", "--set client.jitter=none", 1_854.0, 63_292.0),
    ("equal jitter", "--set client.jitter=equal", 812.0, 6_597.0),
    ("full jitter", "--set client.jitter=full", 796.0, 4_914.0),
    ("decorrelated", "--set client.jitter=decorrelated --set client.delay=5ms", 1_002.0, 4_574.0),
];
