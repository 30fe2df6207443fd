//! No code: its manifest turns on features.
//!
//! Cargo builds a crate again, with all that depends on it, for each set of features that it is asked
//! for. With these on in every build, adding `pbr` or avian builds only what is new.
