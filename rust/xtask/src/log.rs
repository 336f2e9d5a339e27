//! Runs a program and judges it by its log too, because Godot exits with 0 after script errors.

use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use xshell::Cmd;

use crate::bench;

/// A program that prints nothing for this many seconds has hung.
const SILENCE_LIMIT: u32 = 300;
/// `harness/error_log.gd` prints these round the errors that a test provokes.
const EXPECTED_BEGIN: &str = "<expected errors>";
const EXPECTED_END: &str = "</expected errors>";

#[derive(Debug, PartialEq)]
enum Verdict {
    Show,
    Hide,
    Fault,
}

#[derive(Default)]
struct Judge {
    errors_expected: bool,
}

impl Judge {
    fn judge(&mut self, line: &str) -> Verdict {
        let holds = |signs: &[&str]| signs.iter().any(|sign| line.contains(sign));
        if line == EXPECTED_BEGIN || line == EXPECTED_END {
            self.errors_expected = line == EXPECTED_BEGIN;
            Verdict::Hide
        } else if holds(&[
            "SCRIPT ERROR:",
            "[panic",
            "panicked at",
            "handle_crash",
            " leaked",
        ]) {
            Verdict::Fault
        } else if self.errors_expected || holds(&["Could not set V-Sync mode", "set_use_vsync"]) {
            // Software OpenGL has no V-Sync setting, and Godot warns of it at every start.
            Verdict::Hide
        } else if holds(&["ERROR:", "WARNING:"]) {
            Verdict::Fault
        } else {
            Verdict::Show
        }
    }
}

/// Shows the log as it comes and returns it, unless it holds an error, warning, panic or leak.
pub fn run(command: Cmd) -> Result<Vec<String>> {
    let name = command.to_string();
    let (reader, writer) = io::pipe()?;
    let mut child = Command::from(command)
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()
        .with_context(|| format!("cannot start `{name}`"))?;
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(reader)
            .lines()
            .try_for_each(|line| sender.send(line))
    });

    let (mut judge, mut log, mut faults) = (Judge::default(), Vec::new(), Vec::new());
    // Counted second by second, so that time spent suspended does not count.
    let mut silence = 0;
    loop {
        let line = match lines.recv_timeout(Duration::from_secs(1)) {
            Ok(line) => line?,
            Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) if silence < SILENCE_LIMIT => {
                silence += 1;
                continue;
            }
            Err(RecvTimeoutError::Timeout) => {
                child.kill()?;
                child.wait()?;
                bail!("`{name}` printed nothing for {SILENCE_LIMIT} seconds");
            }
        };
        silence = 0;
        match judge.judge(&line) {
            Verdict::Hide => continue,
            Verdict::Fault => faults.push(line.clone()),
            Verdict::Show => {}
        }
        println!("{}", bench::format_row(&line).as_ref().unwrap_or(&line));
        log.push(line);
    }

    let status = child.wait()?;
    ensure!(status.success(), "`{name}` ended with {status}");
    ensure!(
        !judge.errors_expected,
        "`{name}` ended while a test waited for errors"
    );
    if let Some(first) = faults.first() {
        bail!(
            "{} lines of the log of `{name}` tell of faults, first:\n{first}",
            faults.len()
        );
    }
    Ok(log)
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Fault, Hide, Show};
    use super::*;

    #[test]
    fn only_plain_errors_can_be_expected() {
        let mut judge = Judge::default();
        for (line, verdict) in [
            ("ok test_walls.gd::test_fence", Show),
            ("ERROR: spawn: type is null", Fault),
            (EXPECTED_BEGIN, Hide),
            ("ERROR: spawn: type is null", Hide),
            ("SCRIPT ERROR: Invalid call.", Fault),
            ("ERROR: [panic src/lib.rs:3] overflow", Fault),
            (EXPECTED_END, Hide),
            ("WARNING: 2 RIDs of type \"CanvasItem\" were leaked.", Fault),
            ("WARNING: anything", Fault),
        ] {
            assert_eq!(judge.judge(line), verdict, "{line}");
        }
    }
}
