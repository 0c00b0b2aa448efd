//! Reading and writing times and other quantities.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

/// Reads `40ns`, `1.5 us`, `1.5 µs` or `2 min`. Unlike a `Duration`, it keeps parts of a
/// nanosecond.
pub fn parse_ns(text: &str) -> Result<f64> {
    let trimmed = text.trim();
    let number = trimmed.trim_end_matches(char::is_alphabetic);
    let (power, factor) = match &trimmed[number.len()..] {
        "ps" => (-3, 1.0),
        "ns" => (0, 1.0),
        // The micro sign and the Greek letter look alike.
        "us" | "\u{b5}s" | "\u{3bc}s" => (3, 1.0),
        "ms" => (6, 1.0),
        "s" => (9, 1.0),
        "m" | "min" => (9, 60.0),
        "h" => (9, 3600.0),
        _ => bail!("`{text}` needs a number and a unit: ns, us, µs, ms, s, min or h"),
    };
    // Scaling in decimal gives `1.1 us` and `1100 ns` the very same value.
    let ns = format!("{}e{power}", number.trim_end()).parse::<f64>().ok();
    let ns = ns.with_context(|| format!("`{text}` is not a time such as `1.5 us`"))? * factor;
    ensure!(ns.is_finite() && ns >= 0.0, "`{text}` is negative or too large");
    Ok(ns)
}

pub fn parse_duration(text: &str) -> Result<Duration> {
    let duration = Duration::try_from_secs_f64(parse_ns(text)? / 1e9)?;
    ensure!(!duration.is_zero(), "it must be more than zero");
    Ok(duration)
}

/// Reads `5%` as 0.05. A bare number could mean either, so it is refused.
pub fn parse_percent(text: &str) -> Result<f64> {
    let number = text.trim().strip_suffix('%').and_then(|n| n.trim().parse::<f64>().ok());
    let percent = number.context("write it as a percentage, such as `5%`")?;
    ensure!(percent.is_finite() && percent >= 0.0, "it must be 0% or more");
    Ok(percent / 100.0)
}

/// Four significant digits, which is all that Divan gives.
pub fn digits(value: f64) -> String {
    let decimals = [999.95, 99.995, 9.9995].iter().filter(|&&edge| value.abs() < edge).count();
    format!("{value:.decimals$}")
}

pub fn time(ns: f64) -> String {
    let scales = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (scale, unit) = scales.into_iter().find(|(scale, _)| ns >= *scale).unwrap_or((1.0, "ns"));
    format!("{} {unit}", digits(ns / scale))
}

pub fn ratio(value: f64) -> String {
    format!("{}×", digits(value))
}

/// A count for one iteration, which need not be whole. One that is not 0 never shows as 0.
pub fn count(value: f64) -> String {
    let leading_zeros = if value == 0.0 { 0.0 } else { -value.abs().log10().ceil() };
    let scale = 10f64.powf(2.0 + leading_zeros.clamp(0.0, 7.0));
    // Adding zero turns a negative zero positive.
    ((value * scale).round() / scale + 0.0).to_string()
}

/// `1.500 kB` for 1500 and `B`.
pub fn with_prefix(value: f64, unit: &str) -> String {
    let scales = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    match scales.into_iter().find(|(scale, _)| value >= *scale) {
        Some((scale, prefix)) => format!("{} {prefix}{unit}", digits(value / scale)),
        None => format!("{} {unit}", count(value)),
    }
}

pub fn bytes(value: f64) -> String {
    with_prefix(value, "B")
}

/// `5%` for 0.05.
pub fn percent(share: f64) -> String {
    format!("{}%", count(share * 100.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_time_agree() {
        for text in ["1100ns", "1100 ns", "1.1us", " 1.1 µs ", "1.1\u{a0}\u{3bc}s", "0.0011 ms"] {
            assert_eq!(parse_ns(text).unwrap(), 1100.0, "{text}");
        }
        assert_eq!(parse_ns("0.5 ns").unwrap(), 0.5);
        assert_eq!(parse_duration("2min").unwrap(), Duration::from_secs(120));
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["", "40", "ns", "NaN ns", "inf s", "-1 ns", "1,5 us", "4 MS", "1 2 ns"] {
            assert!(parse_ns(text).is_err(), "{text}");
        }
        for text in ["5", "0.05", "NaN%", "-1%", "%"] {
            assert!(parse_percent(text).is_err(), "{text}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::model::seeded(1000))]
        #[test]
        fn a_shown_time_reads_back_to_four_digits(power in 0.0..11.0) {
            let ns = 10f64.powf(power);
            assert!((parse_ns(&time(ns)).unwrap() / ns - 1.0).abs() < 6e-4);
        }
    }
}
