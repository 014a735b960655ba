//! How a result is written: plain digits, with no grouping, and no more of them than help.

use super::number::{Arithmetic, LARGEST_EXACT, Number};

/// What does not come out even is shown to this many digits.
const SIGNIFICANT: i64 = 12;
/// A decimal that ends within this many places is shown in full.
const MOST_PLACES: i64 = 15;

/// The digits of `number`. If it would take more than `longest`, they have an exponent, as `4.02387260077e2567`.
pub fn of(number: &Number, longest: usize, math: &Arithmetic) -> Result<String, String> {
    let Some((top, bottom)) = number.parts() else { return Ok(of_float(number.nearest())) };
    let top = top.trim_start_matches('-');
    // The power of ten of the first digit.
    let magnitude = top.len() as i64 - bottom.len() as i64 - i64::from(top < bottom.trim_end_matches('0'));
    if magnitude.unsigned_abs() >= longest as u64 {
        let leading = |digits| format!("0.{digits}").parse().unwrap_or(f64::NAN);
        let ratio: f64 = leading(top) / leading(bottom);
        let sign = if number.is_negative() { "-" } else { "" };
        return Ok(format!("{sign}{}e{magnitude}", of_float(if ratio < 1.0 { ratio * 10.0 } else { ratio })));
    }
    let places = match bottom.parse::<i64>() {
        Ok(1) => 0,
        Ok(bottom) if 10_i64.pow(MOST_PLACES as u32) % bottom == 0 => MOST_PLACES,
        // A large amount keeps its cents.
        _ => (SIGNIFICANT - 1 - magnitude).max(2),
    };
    Ok(if places == 0 { with_point(number, 0) } else { with_point(&math.scaled(number, places)?, places) })
}

/// The whole number `scaled`, with a point before its last `places` digits.
fn with_point(scaled: &Number, places: i64) -> String {
    let digits = scaled.parts().map_or("0", |(top, _)| top.trim_start_matches('-'));
    let padded = format!("{digits:0>width$}", width = places as usize + 1);
    let (whole, fraction) = padded.split_at(padded.len() - places as usize);
    let sign = if scaled.is_negative() { "-" } else { "" };
    format!("{sign}{whole}.{}", fraction.trim_end_matches('0')).trim_end_matches('.').into()
}

fn of_float(x: f64) -> String {
    let is_whole = x.abs() <= LARGEST_EXACT && x.fract() == 0.0;
    let digits = if is_whole { 16 } else { (x.abs().log10() as i64 + 3).clamp(SIGNIFICANT, 15) as usize };
    let rounded: f64 = format!("{x:.*e}", digits - 1).parse().unwrap_or(x);
    // Adding zero turns -0 into 0.
    (rounded + 0.0).to_string()
}
