//! How full the window is. The server counts what was sent, and we estimate what came since.

#[derive(Debug, Default)]
pub struct Meter {
    /// The server's count for the last request, and our estimate for the same one.
    last: Option<(usize, usize)>,
    /// A window that the server has shown to be the real one, by refusing more.
    ceiling: Option<usize>,
    /// A summary that failed is not asked for again in the same question.
    pub summary_failed: bool,
}

impl Meter {
    pub fn counted(&mut self, count: usize, estimate: usize) {
        // Some servers leave the cached prefix out, and such a count says nothing of the whole.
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

    /// The tokens of a request that we estimate at `estimate`.
    pub fn tokens(&self, estimate: usize) -> usize {
        match self.last {
            Some((count, then)) if estimate >= then => count.saturating_add(estimate - then),
            Some((count, then)) => estimate.saturating_mul(count) / then,
            None => estimate,
        }
    }
}
