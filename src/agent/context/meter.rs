//! Measures how full the window is: the server's count for the last request, plus our estimate for
//! the messages since then.

#[derive(Debug, Default)]
pub struct Meter {
    /// The server's count for the last request, and our estimate for the same one.
    last: Option<(usize, usize)>,
    /// The size of a request that the server refused. The real window is smaller than this.
    ceiling: Option<usize>,
    /// Whether a summary has failed during this question.
    pub summary_failed: bool,
}

impl Meter {
    pub fn counted(&mut self, count: usize, estimate: usize) {
        // Some servers do not count the cached prefix. Ignore such a count.
        if count >= estimate / 3 && estimate > 0 {
            self.last = Some((count, estimate));
        }
    }

    /// The server has refused a request of `tokens` as too long.
    pub fn refused(&mut self, tokens: usize) {
        self.ceiling = Some(tokens);
    }

    /// The window to plan for, given the one that the model claims.
    pub fn window(&self, claimed: usize) -> usize {
        // One refusal should not leave a window too small to work in.
        claimed.min(self.ceiling.map_or(usize::MAX, |ceiling| ceiling.max(4096)))
    }

    /// Corrects our `estimate` of a request with the server's last count.
    pub fn tokens(&self, estimate: usize) -> usize {
        match self.last {
            Some((count, then)) if estimate >= then => count.saturating_add(estimate - then),
            Some((count, then)) => estimate.saturating_mul(count) / then,
            None => estimate,
        }
    }
}
