//! Many runs: the fault search and sweeps.
