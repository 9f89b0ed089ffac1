//! Numbers as people read them.

use std::time::Duration;

/// A count such as `1.5M`.
pub fn rounded(count: f64) -> String {
    scaled(count, 1000.0, &["", "k", "M", "G"])
}

/// A size such as `1.5 MiB`.
pub fn bytes(count: usize) -> String {
    scaled(count as f64, 1024.0, &[" B", " KiB", " MiB", " GiB"])
}

/// A time such as `1.5 ms`.
pub fn time(time: Duration) -> String {
    scaled(time.as_nanos() as f64, 1000.0, &[" ns", " µs", " ms", " s"])
}

/// `value` in the largest of `units`, each `step` times the one before, that it reaches.
fn scaled(mut value: f64, step: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value >= step && unit + 1 < units.len() {
        value /= step;
        unit += 1;
    }
    format!("{value:.*}{}", usize::from(unit > 0), units[unit])
}

/// A count with commas between its thousands.
pub fn grouped(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}
