//! Captures warnings and errors, apart for each test's thread.

use std::{cell::RefCell, io, sync::Once};

use bevy::log::{Level, tracing_subscriber};

thread_local!(static LINES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

struct Sink;

impl io::Write for Sink {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        LINES.with_borrow_mut(|lines| lines.push(String::from_utf8_lossy(line).into()));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn capture() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        tracing_subscriber::fmt()
            .with_max_level(Level::WARN)
            .with_ansi(false)
            .without_time()
            .with_writer(|| Sink)
            .init();
    });
}

/// The warnings and errors that this thread has logged since the last call.
pub fn logged() -> Vec<String> {
    LINES.take()
}

/// Asserts that nothing was logged.
#[track_caller]
pub fn assert_quiet() {
    assert_eq!(logged(), [""; 0]);
}

/// Asserts that just one line was logged, and that it holds `text`.
#[track_caller]
pub fn assert_logged_once(text: impl ToString) {
    let (lines, text) = (logged(), text.to_string());
    assert!(lines.len() == 1 && lines[0].contains(&text), "wanted {text:?} once, got {lines:#?}");
}
