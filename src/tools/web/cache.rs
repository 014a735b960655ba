//! Keeps the last few pages, so that the next part of a page needs no second download.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use url::Url;

use crate::tools::search::Page;

const MAX_PAGES: usize = 8;
/// A conversation may last for hours, and the news changes.
const MAX_AGE: Duration = Duration::from_secs(10 * 60);

#[derive(Default)]
pub struct PageCache(Mutex<VecDeque<(Url, Instant, Page)>>);

impl PageCache {
    pub fn get(&self, url: &Url) -> Option<Page> {
        let pages = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (.., page) = pages
            .iter()
            .find(|(address, time, _)| address == url && time.elapsed() < MAX_AGE)?;
        Some(page.clone())
    }

    pub fn insert(&self, url: &Url, page: &Page) {
        let mut pages = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        pages.push_front((url.clone(), Instant::now(), page.clone()));
        pages.truncate(MAX_PAGES);
    }
}
