//! The statistics of a report: a confidence interval for a score, and a test for a difference.

/// Wilson's 95% interval for a `share` of `tasks`. It stays valid near 0 and 1.
pub fn interval(share: f64, tasks: usize) -> [f64; 2] {
    let (z, n) = (1.959_964_f64, tasks.max(1) as f64);
    let middle = share + z * z / (2.0 * n);
    let spread = z * (share * (1.0 - share) / n + z * z / (4.0 * n * n)).sqrt();
    [middle - spread, middle + spread].map(|end| (end / (1.0 + z * z / n)).clamp(0.0, 1.0))
}

/// The probability that two equally good agents get a result at least this uneven.
pub fn sign_test(wins: usize, losses: usize) -> f64 {
    let n = wins + losses;
    // Use logarithms, because 0.5 to the power of a few thousand is zero in an f64.
    let mut term = n as f64 * 0.5_f64.ln();
    let mut tail = 0.0;
    for k in 0..=wins.min(losses) {
        tail += term.exp();
        term += ((n - k) as f64 / (k + 1) as f64).ln();
    }
    (2.0 * tail).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_textbook() {
        let rounded = |ends: [f64; 2]| ends.map(|end| (end * 1000.0).round() as u32);
        assert_eq!(rounded(interval(0.5, 24)), [314, 686]);
        assert_eq!(rounded(interval(1.0, 24)), [862, 1000]);
        assert_eq!(rounded([sign_test(6, 0), sign_test(2, 8)]), [31, 109]);
        assert_eq!(sign_test(0, 0), 1.0);
    }
}
