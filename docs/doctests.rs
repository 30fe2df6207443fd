//! Compiles the code in the manual. The plugins are in `crates`.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("rockfield.md")]
#[doc = include_str!("places.md")]
#[doc = include_str!("rocks_in_play.md")]
#[doc = include_str!("blasts.md")]
#[doc = include_str!("cutting.md")]
#[doc = include_str!("emitters.md")]
#[doc = include_str!("particles.md")]
#[doc = include_str!("terrain.md")]
#[doc = include_str!("looks.md")]
#[doc = include_str!("presets.md")]
#[doc = include_str!("saving.md")]
#[doc = include_str!("integrations.md")]
#[cfg_attr(feature = "pbr", doc = include_str!("three_d.md"), doc = include_str!("cookbook.md"))]
struct Manual;
