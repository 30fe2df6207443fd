//! Measures the plugins side by side with plain Bevy and with particle libraries.
//!
//! `cargo run --release -p rubble_bench` prints each case beside its peer and its target. An argument
//! (`steps`, `bulk`, `shapes`, `cliffs`, `cutting`, `saving` or `frames`) picks one table. `frames` needs Linux and a Vulkan driver.

mod bulk;
mod cliffs;
mod cutting;
mod effects;
mod frames;
mod saving;
mod scenes;
mod shapes;
mod steps;

use std::{collections::HashMap, env, process::Command};

const THINGS: u32 = 100_000;

/// What is measured, what it is compared with, and the target for their ratio.
type Row = (&'static str, &'static str, &'static str);

const STEPS: &[Row] = &[
    ("rocks", "plain loop", "at most 0.7"),
    ("flying chunks", "plain loop with gravity", "at most 0.7"),
    ("flying chunks", "bevy_firework", "at most 0.1"),
    ("touching a rock's memory", "plain loop", "none"),
    ("touching a chunk's memory", "plain loop with gravity", "none"),
    ("5,000: rocks", "5,000: plain loop", "none"),
    ("5,000: flying chunks", "5,000: plain loop with gravity", "none"),
    ("resting chunks", "plain loop with gravity", "under 0.03"),
    ("1M rocks", "rocks", "at most 2"),
    ("1M flying chunks", "flying chunks", "at most 2"),
    ("1M rocks, two threads", "1M rocks", "under 1"),
    ("1M flying chunks, two threads", "1M flying chunks", "under 1"),
];

const BULK: &[Row] = &[
    ("prewarm", "spawn_batch of rocks", "at most 1.5"),
    ("launch from one victim", "spawn_batch of chunks", "at most 1.5"),
    ("launch from 25,000 victims", "despawn of victims and spawn_batch", "at most 1.5"),
    ("clear rocks", "despawn of rocks", "at most 1.5"),
    ("cull rocks", "despawn of rocks", "at most 1.5"),
    ("clear chunks", "despawn of chunks", "at most 1.5"),
    ("expire chunks", "despawn of chunks", "at most 1.5"),
    ("evict chunks", "despawn of chunks", "at most 1.5"),
    ("1,000 blasts", "one blast", "at most 5"),
];

const SHAPES: &[Row] = &[
    ("a full budget of 1M", "a full budget of 10,000", "at most 3"),
    ("short lives among 1M", "short lives among 10,000", "at most 3"),
    ("fading among 1M", "fading among 10,000", "at most 3"),
    ("1,000 fields", "one field", "at most 5"),
    ("1,000 fields with refill", "one field with refill", "at most 5"),
    ("4 views", "one field", "at most 2"),
    ("100 views", "one field", "at most 4"),
    ("a persistent field", "one field", "at most 2"),
    ("a persistent field with a zone", "one field with a zone", "none"),
    ("a persistent field with a zone", "one field", "at most 4"),
    ("one field with a zone", "one field", "at most 3"),
    ("3 fields with a zone", "3 fields", "at most 3"),
    ("3 fields with a zone", "one field with a zone", "at most 3"),
    ("100 fields with a zone", "one field with a zone", "at most 5"),
    ("a whole step of 40 persistent rocks", "a whole step of 40 rocks", "under 20,000 ns"),
    ("1,000 throws from one point", "1,000 throws apart", "at most 3"),
    ("small blasts and a huge one", "small blasts", "at most 3"),
    ("small blasts and a far one", "small blasts", "at most 3"),
    ("victims with one parent", "victims with none", "at most 2"),
];

const SAVING: &[Row] = &[
    ("save", "Bevy's save", "at most 1.5"),
    ("load", "Bevy's load", "at most 1.5"),
    ("bytes", "Bevy's bytes", "at most 1.5"),
];

const CLIFFS: &[Row] = &[
    ("two tile edits far apart", "one tile edit", "at most 3"),
    ("a magnet among resting chunks", "resting chunks alone", "at most 2 ns more"),
    (
        "a moving box beside resting chunks",
        "a still box beside resting chunks",
        "at most 2 ns more",
    ),
    ("chunks among 10,000 boxes", "chunks among tiles", "at most 2"),
    ("rocks that orbit", "rocks that do not", "at most 2"),
    ("a RockQuery's index, for each rock", "rocks that do not", "under 40 ns"),
    ("a short cast", "rocks that do not", "under 1,000 ns"),
    ("a thin 3D belt", "as many 3D rocks all round", "at most 10"),
    ("200 small zones", "two small zones", "at most 5"),
    ("a belt in a view 20 times as wide", "a belt", "at most 3"),
    ("shards of 105 pictures in turn", "shards of 90 pictures in turn", "at most 3"),
    ("a first cut of 1,000 pixels", "a first cut of 100 pixels", "at most 3"),
    ("chunks too large for a tunnel", "chunks that fit a tunnel", "at most 3"),
    ("chunks at 1e9 units/s", "chunks that fit a tunnel", "under 1,000,000 ns"),
    ("250,000 blasts on 10,000 victims", "250,000 blasts on one victim", "at most 3"),
];

const CUTTING: &[Row] = &[
    ("16 pieces from 10,000 triangles", "16 pieces from 1,000 triangles", "under 40,000,000 ns"),
    ("16 pieces from 100,000 triangles", "16 pieces from 10,000 triangles", "under 300,000,000 ns"),
    ("a mesh of art that is cut already", "a plain stone", "at most 2"),
    ("a skinned model of 7,000 triangles", "16 pieces from 10,000 triangles", "under 5,000,000 ns"),
];

/// `frames.rs` builds each scene from the words in its name.
const FRAMES: &[Row] = &[
    ("direct rocks", "bevy_enoki", "at most 2"),
    ("direct chunks", "bevy_enoki", "at most 2"),
    ("direct effect", "bevy_enoki's effect", "at most 2.5"),
    ("direct explosions", "bevy_enoki's explosions", "at most 2.5"),
    ("direct explosions with no shadows", "bevy_enoki's explosions", "at most 2.5"),
    ("direct 3D effect", "direct effect", "at most 1.3"),
    ("direct sorted 3D effect", "direct sorted effect", "at most 2"),
    ("direct effect of 1,000 emitters", "direct effect of small throws", "at most 1.2"),
    ("effect", "bevy_enoki's effect", "none"),
    ("20,000 chunks in a horde", "20,000 sprite chunks in a horde", "at most 1"),
    (
        "20,000 chunks of 4 images in a horde",
        "20,000 sprite chunks of 4 images in a horde",
        "at most 1",
    ),
    ("5,000 3D chunks that fade", "5,000 3D chunks", "at most 3"),
    (
        "5,000 3D chunks that fade, with 500 materials",
        "5,000 3D chunks, with 500 materials",
        "at most 3",
    ),
    ("rocks", "bevy_enoki", "at most 4"),
    ("chunks", "bevy_enoki", "at most 4"),
    ("resting chunks", "bevy_enoki", "at most 1"),
    ("direct rocks with depth", "direct rocks", "at most 1.25"),
    ("direct chunks with depth", "direct chunks", "at most 1.25"),
    ("direct rocks of 100 images", "direct rocks", "at most 2"),
    ("direct chunks with shadows", "direct chunks", "none"),
    ("rocks", "sprite rocks", "none"),
    ("chunks", "sprite chunks", "none"),
    ("1M remains", "bevy_enoki", "none"),
    ("20,000 3D rocks", "20,000 3D meshes by hand", "at most 1.2"),
];

fn main() {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        // Bevy's thread pools are set once a process, so each part gets its own.
        ["--part", "steps"] => steps::one_thread(),
        ["--part", "threads"] => steps::two_threads(),
        ["--part", "bulk"] => bulk::measure(),
        ["--part", "shapes"] => shapes::measure(),
        ["--part", "saving"] => saving::measure(),
        ["--part", "cliffs"] => cliffs::measure(),
        ["--part", "cutting"] => cutting::measure(),
        ["--part", scene] => frames::measure(scene),
        [] => ["steps", "bulk", "shapes", "cliffs", "cutting", "saving", "frames"]
            .into_iter()
            .for_each(table),
        [name @ ("steps" | "bulk" | "shapes" | "cliffs" | "cutting" | "saving" | "frames")] => {
            table(name)
        }
        _ => {
            eprintln!(
                "usage: rubble_bench [steps | bulk | shapes | cliffs | cutting | saving | frames]"
            );
            std::process::exit(2);
        }
    }
}

fn table(name: &str) {
    let (rows, mut parts, rounds) = match name {
        "steps" => (STEPS, vec!["steps", "threads"], 1),
        "bulk" => (BULK, vec!["bulk"], 1),
        "shapes" => (SHAPES, vec!["shapes"], 1),
        "cliffs" => (CLIFFS, vec!["cliffs"], 1),
        "cutting" => (CUTTING, vec!["cutting"], 1),
        "saving" => (SAVING, vec!["saving"], 1),
        // Scenes cannot share a process, so their processes take turns.
        _ => (FRAMES, FRAMES.iter().flat_map(|row| [row.0, row.1]).collect(), 5),
    };
    parts.sort();
    parts.dedup();
    let mut samples = HashMap::<_, Vec<_>>::new();
    for (case, figure) in parts.repeat(rounds).into_iter().flat_map(run_part) {
        samples.entry(case).or_default().push(figure);
    }
    println!(
        "\n| {name} | ns a thing | against | ns a thing | ratio | target |\n|---|--:|---|--:|--:|---|"
    );
    for (what, against, target) in rows {
        let [ours, theirs] = [what, against].map(|case| median(samples[*case].clone()));
        println!(
            "| {what} | {ours:.2} | {against} | {theirs:.2} | {:.3} | {target} |",
            ours / theirs
        );
    }
}

fn run_part(part: &str) -> Vec<(String, f64)> {
    let output = Command::new(env::current_exe().unwrap()).args(["--part", part]).output().unwrap();
    assert!(output.status.success(), "{part} failed: {}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8_lossy(&output.stdout);
    let figures = text.lines().filter_map(|line| line.split_once('\t'));
    figures.map(|(name, figure)| (name.into(), figure.parse().unwrap())).collect()
}

/// Takes turns among `cases` so that they meet the same conditions, and prints each one's median.
fn report(rounds: usize, cases: &mut [(&str, &mut dyn FnMut() -> f64)]) {
    let mut samples = vec![Vec::new(); cases.len()];
    for _ in 0..rounds {
        cases.iter_mut().zip(&mut samples).for_each(|((_, case), samples)| samples.push(case()));
    }
    for ((name, _), samples) in cases.iter().zip(samples) {
        println!("{name}\t{}", median(samples));
    }
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The nanoseconds that `work` takes for each of `things`.
fn time(things: u32, work: impl FnOnce()) -> f64 {
    let start = std::time::Instant::now();
    work();
    start.elapsed().as_nanos() as f64 / f64::from(things)
}
