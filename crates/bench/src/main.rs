//! Measures the plugins side by side with plain Bevy and with particle libraries.
//!
//! `cargo run --release -p rubble_bench` prints each case beside its peer, and fails if any is past its limit. An
//! argument (`frames`, `particles`, `births`, `cuts`, `saves` or `cliffs`) picks one table. The first two need Linux and a Vulkan driver.

mod births;
mod cliffs;
mod cutting;
mod effects;
mod frames;
mod saving;
mod scenes;
mod shapes;
mod tables;

use std::{
    collections::HashMap,
    env,
    process::{Command, ExitCode},
};

use tables::{Case, TABLES, Table};

const THINGS: u32 = 100_000;

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        // Bevy's thread pools are set once a process, so each part gets its own.
        ["--part", "births"] => births::measure(),
        ["--part", "cuts"] => cutting::measure(),
        ["--part", "saves"] => saving::measure(),
        ["--part", "cliffs"] => {
            cliffs::measure();
            shapes::measure();
        }
        ["--part", scene] => frames::measure(scene),
        [] => return check(TABLES),
        [name] if let Some(table) = TABLES.iter().find(|table| table.name == name) => {
            return check(core::slice::from_ref(table));
        }
        _ => {
            eprintln!("usage: rubble_bench [frames | particles | births | cuts | saves | cliffs]");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}

/// Measures and prints `tables`.
fn check(tables: &[Table]) -> ExitCode {
    let mut outcome = ExitCode::SUCCESS;
    for table in tables {
        let figures = measure(table);
        println!("\n| {} | ns a thing | peer | ns a thing | ratio | limit |", table.name);
        println!("|---|--:|---|--:|--:|--:|");
        for &Case(name, peer, limit) in table.cases {
            let ratio = figures[name] / figures[peer];
            let mut verdict = "";
            if ratio > limit {
                verdict = " MISSED";
                outcome = ExitCode::FAILURE;
            }
            println!(
                "| {name} | {:.2} | {peer} | {:.2} | {ratio:.2} | {limit}{verdict} |",
                figures[name], figures[peer]
            );
        }
    }
    outcome
}

fn measure(table: &Table) -> HashMap<String, f64> {
    let mut parts = vec![table.name];
    if matches!(table.name, "frames" | "particles") {
        // Scenes cannot share a process, so their processes take turns.
        let names = table.cases.iter().flat_map(|&Case(name, peer, _)| [name, peer]);
        parts = names.map(|name| name.trim_end_matches(frames::IN_DRIVER)).collect();
        parts.sort();
        parts.dedup();
        parts = parts.repeat(3);
    }
    let mut samples = HashMap::<_, Vec<_>>::new();
    for (case, figure) in parts.into_iter().flat_map(run_part) {
        samples.entry(case).or_default().push(figure);
    }
    samples.into_iter().map(|(case, samples)| (case, median(samples))).collect()
}

fn run_part(part: &str) -> Vec<(String, f64)> {
    let output = Command::new(env::current_exe().unwrap()).args(["--part", part]).output().unwrap();
    assert!(output.status.success(), "{part} failed: {}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8_lossy(&output.stdout);
    let figures = text.lines().filter_map(|line| line.split_once('\t'));
    figures.map(|(name, figure)| (name.into(), figure.parse().unwrap())).collect()
}

/// Runs a case once, and gives its nanoseconds for each thing.
type Timer<'a> = &'a mut dyn FnMut() -> f64;

/// Takes turns among `cases` so that they meet the same conditions, and prints each one's median.
fn report(rounds: usize, cases: &mut [(&str, Timer)]) {
    let mut samples = vec![Vec::new(); cases.len()];
    for _ in 0..rounds {
        for ((_, case), samples) in cases.iter_mut().zip(&mut samples) {
            samples.push(case());
        }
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
