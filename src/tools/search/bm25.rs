//! BM25, the usual formula for how well a text matches a term. It ranks both pages and sentences.
//!
//! A text's score is the sum, over the terms that were asked, of `rarity * presence`.

/// How soon more of the same term stops counting.
const SATURATION: f64 = 1.2;
/// How much a long text is marked down for having more chances to match.
const LENGTH_PENALTY: f64 = 0.6;

/// A term that few of `all` texts are `holding` says more about them.
pub fn rarity(holding: usize, all: usize) -> f64 {
    let (holding, all) = (holding as f64, all as f64);
    (1.0 + (all - holding + 0.5) / (holding + 0.5)).ln()
}

/// What it is worth that a term occurs `count` times among `size` terms, where `usual_size` is the mean.
pub fn presence(count: usize, size: usize, usual_size: f64) -> f64 {
    let length = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * size as f64 / usual_size.max(1.0);
    count as f64 * (SATURATION + 1.0) / (count as f64 + SATURATION * length)
}
