//! The time and the peak memory of a whole command.

use std::fmt;
use std::path::Path;
use std::process::Command;

use crate::measure::{median, milliseconds};
use crate::support::number_after;

#[derive(Clone, Copy)]
pub struct Cost {
    pub milliseconds: f64,
    pub megabytes: f64,
}

impl Cost {
    pub fn of(program: &Path, arguments: &[&str], folder: &Path) -> Self {
        let mut command = Command::new("time");
        command.args(["-f", "peak %M"]).arg(program).args(arguments).current_dir(folder);
        let mut errors = Vec::new();
        let milliseconds = milliseconds(|| {
            let finished = command.output().unwrap();
            assert!(finished.status.success(), "{}", String::from_utf8_lossy(&finished.stderr));
            errors = finished.stderr;
        });
        Self { milliseconds, megabytes: number_after("peak ", &errors) / 1e3 }
    }

    /// The commands are run by turns, so that a busy moment hits all alike.
    pub fn medians<const N: usize>(rounds: usize, commands: [&dyn Fn() -> Self; N]) -> [Self; N] {
        let samples: Vec<_> = (0..rounds).map(|_| commands.map(|command| command())).collect();
        std::array::from_fn(|index| Self {
            milliseconds: median(samples.iter().map(|round| round[index].milliseconds).collect()),
            megabytes: median(samples.iter().map(|round| round[index].megabytes).collect()),
        })
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.0} ms and {:.0} MB", self.milliseconds, self.megabytes)
    }
}
